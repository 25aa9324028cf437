"""No room's backlog, long log or unpublished outputs make another room wait."""

from forecue.agents import backlog as backlog_module
from forecue.agents import intake as intake_module
from forecue.agents import unpublished
from forecue.agents.backlog import Backlog
from forecue.agents.intake import TURN_MESSAGES, Intake
from forecue.engine import engine as engine_module
from forecue.engine.engine import Engine
from forecue.engine.fitting import ModelPendingError
from forecue.procedure.events import AdvisoryIssued
from forecue.store import outbox
from forecue.streams.outputs import mark_stale
from tests.agents.turns import ARREST, START, accept, at, delivered, inputs, script
from tests.engine.recordings import comparable, models, recordings
from tests.sessions import stored_summary

SAID = {"text": "hm"}


def test_a_room_that_speaks_goes_before_the_others_backlogs_and_never_starves_them(
    intake, log, monkeypatch
):
    accept(intake, [each for id_ in "abc" for each in delivered(id_, START)])
    monkeypatch.setattr(intake_module, "TURN_MESSAGES", 4)
    monkeypatch.setattr(intake_module, "LONGEST_TURN_S", 60)
    intake.backlog.add(delivered("a", *[SAID] * 50) + delivered("b", *[SAID] * 50))
    taken = []
    for speaks in (False, False, True, True):
        intake.backlog.add(delivered("c", SAID) if speaks else [])
        intake.take_turn()
        taken.append([len(inputs(log, id_)) for id_ in "abc"])
    assert taken == [[2, 2, 0], [4, 4, 0], [4, 4, 1], [6, 5, 2]]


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
    planned = backlog.next_up(3)
    assert [delivery for _, delivery in planned] == [speech[0], actions[0], speech[1]]
    backlog.remove(planned)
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
