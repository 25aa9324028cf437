"""No room's backlog, long log or unpublished outputs make another room wait."""

import json
import random
from types import SimpleNamespace

import pytest

from forecue.agents import backlog as backlog_module
from forecue.agents import intake as intake_module
from forecue.agents import unpublished
from forecue.agents.backlog import Backlog
from forecue.agents.intake import TURN_MESSAGES, Intake
from forecue.agents.turn import Turn
from forecue.engine import engine as engine_module
from forecue.engine.engine import Engine
from forecue.engine.fitting import ModelPendingError
from forecue.procedure.events import AdvisoryIssued
from forecue.store import outbox
from forecue.streams.inputs import Envelope, encode
from forecue.streams.outputs import mark_stale
from tests.agents.rooms import Room
from tests.agents.turns import ARREST, START, accept, at, delivered, inputs, script
from tests.engine.recordings import comparable, models, recordings
from tests.sessions import stored_summary

SAID, LONG = {"text": "hm"}, {"text": "x" * 100}


@pytest.fixture
def turns_of(intake, monkeypatch):
    """Take a turn on a clock that moves 1 ms for each character heard. Returns whose were taken."""
    now_s, taken = [0], []

    def take(_, delivery):
        now_s[0] += len(json.loads(delivery.value)["text"]) / 1000
        taken.append(delivery.named)
        return True

    def turn(*arrived):
        taken.clear()
        intake.backlog.add(each for deliveries in arrived for each in deliveries)
        intake.take_turn()
        return "".join(taken)

    monkeypatch.setattr(Turn, "take", take)
    clock = SimpleNamespace(perf_counter=lambda: now_s[0])
    monkeypatch.setattr(intake_module, "time", clock)
    return turn


def test_a_room_that_speaks_is_answered_before_the_next_of_another_s_costly_messages(turns_of):
    assert turns_of(delivered("A", *[LONG] * 50)) == "AA"
    assert turns_of(delivered("b", *[SAID] * 5)) == "bbbbb"
    assert turns_of() == "AA"


def test_rooms_with_backlogs_get_equal_time_and_not_equal_numbers_of_messages(turns_of):
    taken = turns_of(delivered("A", *[LONG] * 50), delivered("b", *[SAID] * 2000))
    taken += "".join(turns_of() for _ in range(10))
    assert 40 < taken.count("b") / taken.count("A") < 60


def test_rooms_that_keep_speaking_do_not_starve_a_backlog(turns_of):
    turns_of(delivered("A", *[LONG] * 50))
    assert "A" in "".join(turns_of(delivered(f"b{n}", *[SAID] * 5)) for n in range(20))


def test_a_turn_ends_when_another_room_has_spoken(intake, monkeypatch):
    monkeypatch.setattr(intake_module, "SHORTEST_TURN_S", 0)
    intake.backlog.add(delivered("a", START, SAID, SAID))
    assert intake.take_turn(others_wait=lambda: True).inputs == 1


def test_a_turn_takes_only_so_many_messages(intake):
    intake.backlog.add(delivered("a", *[b"{broken"] * 2 * TURN_MESSAGES))
    assert 0 < len(intake.take_turn().rejected) <= TURN_MESSAGES


def test_a_room_s_two_topics_are_taken_in_the_order_that_kafka_received_them():
    backlog = Backlog()
    speech = [each for s in (1, 3) for each in delivered("a", SAID, after_s=s)]
    actions = [each for s in (2, 4) for each in delivered("a", SAID, after_s=s, topic="other")]
    backlog.add(actions + speech)
    first = backlog.first_of("a", 3)
    assert list(first) == [speech[0], actions[0], speech[1]]
    backlog.remove(("a", each) for each in first)
    assert (backlog.oldest(), len(backlog)) == (actions[1:], 1)


def test_only_a_room_that_is_working_through_old_messages_is_behind(monkeypatch):
    backlog = Backlog()
    backlog.add(delivered("old", SAID) + delivered("waiting", SAID))
    backlog.add(delivered("fresh", SAID, after_s=20_000))
    backlog.pause("waiting", 60)
    assert (backlog.behind(2), backlog.is_full) == ({"old"}, False)
    monkeypatch.setattr(backlog_module, "MAX_BYTES", 1000)
    assert backlog.is_full


def test_a_long_session_is_read_over_several_turns_while_others_go_on(intake, log, monkeypatch):
    arrest = recordings()["vf_five_shocks"]
    deliveries = script("long", arrest)
    accept(intake, deliveries[:40])
    monkeypatch.setattr(engine_module, "LOADED_AT_ONCE", 10)
    monkeypatch.setattr(intake_module, "SHORTEST_TURN_S", 60)
    monkeypatch.setattr(intake_module, "LONGEST_TURN_S", 60)
    successor = Intake(Engine(log, models()))
    successor.backlog.add(deliveries[40:] + delivered("b", START))
    assert {output.session for _, output in successor.take_turn().outputs} == {"b"}
    accept(successor, [])
    assert comparable(log.read("long", check=True).events) == arrest.embedded()


def test_a_session_that_was_read_back_follows_its_speech_a_little_at_a_time(intake, log):
    arrest = recordings()["vf_five_shocks"]
    deliveries = script("long", arrest)
    accept(intake, deliveries[:50])
    successor, recalled = Intake(Engine(log, models())), []
    successor.backlog.add(deliveries[50:51])
    while successor.backlog:
        recalled.append(successor.take_turn().inputs)
    assert recalled[0] == 0
    accept(successor, deliveries[51:])
    assert comparable(log.read("long").events) == arrest.embedded()


def test_a_room_waits_alone_while_its_pack_is_prepared(engine, log):
    def prepare(scenario):
        if scenario.id == "anaphylaxis":
            raise ModelPendingError

    group = delivered("a", START | {"scenario": "anaphylaxis"}, SAID) + delivered("b", START, SAID)
    assert accept(Intake(engine, prepare=prepare), group).waiting == {"a"}
    assert [len(inputs(log, id_)) for id_ in "ab"] == [0, 1]


def test_a_session_that_has_lost_an_event_is_rejected_and_not_tried_for_ever(intake, log):
    accept(intake, delivered("a", START, SAID, SAID))
    with log.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM events WHERE sequence = 1")
    [(_, rejected)] = accept(Intake(Engine(log, models())), delivered("a", SAID)).rejected
    assert rejected.code == "failed"


def test_many_outputs_go_out_in_parts_after_other_rooms_and_only_standing_advice_is_current(
    intake, engine, log, monkeypatch
):
    monkeypatch.setattr(unpublished, "MAX_OUTPUTS", 4)
    long = script("long", recordings()["vf_five_shocks"])[:30]
    accept(intake, long + delivered("b", START) + delivered("held", START, *ARREST))
    batches = []
    while (batch := unpublished.next_batch(engine, [3], held={"held"})).outputs:
        batches.append(mark_stale(list(batch.outputs.values()), at(0)))
        outbox.remove(log.database, batch.outputs)
    assert (batches[0][0].session, max(map(len, batches))) == ("b", 4)
    outputs = [output for batch in batches for output in batch][1:]
    assert [output.number for output in outputs] == list(range(len(outputs)))
    issued = [output for output in outputs if isinstance(output.event, AdvisoryIssued)]
    advisories = stored_summary(log, "long").advisories
    assert [output.stale for output in issued] == [a.until_s is not None for a in advisories]
    assert {output.stale for output in issued} == {True, False}
    assert outbox.counts(log.database, [3]).keys() == {"held"}


def test_two_senders_count_once_and_in_order_across_a_change_of_worker(intake, log):
    room, deliveries = Room("a", random.Random(0)), []
    while not room.has_ended:
        origin, id_, message = room.next_message()
        value = encode(message, Envelope(id=id_, origin=origin))
        deliveries += delivered("a", value, after_s=len(deliveries), topic=room.topics[origin])
    accept(intake, deliveries[:30])
    assert accept(Intake(Engine(log, models())), deliveries).rejected == []
    room.check(log.read("a", check=True).events)
