import threading
from contextlib import suppress

import pytest

from forecue.agents import intake as intake_module
from forecue.agents import rounds
from forecue.agents.deliveries import Delivery
from forecue.agents.intake import Intake
from forecue.engine import session as session_module
from forecue.engine.engine import Engine
from forecue.engine.fitting import ModelPendingError
from forecue.privacy.erasure import erase_sessions
from forecue.procedure.events import AdvisoryIssued, ClockTicked
from forecue.settings import Settings
from forecue.store import live_rooms, outbox, patients
from forecue.store.database import ConflictError
from forecue.store.live_rooms import Room
from forecue.streams.inputs import MAX_BYTES, Envelope, encode
from tests.agents.turns import ARREST, BEGAN_S, START, accept, at, codes, delivered, inputs, script
from tests.agents.workers import until
from tests.engine.patients import ALLERGY, DIABETES, THREE_SHOCKS, counting, of_type
from tests.engine.recordings import comparable, models, recordings


def test_outputs_are_numbered_from_the_start_to_the_end_across_restarts(log):
    deliveries = script("a", recordings()["vf_five_shocks"])
    outputs = [
        output
        for part in (deliveries[:20], deliveries)  # the second worker gets the first 20 again
        for _, output in accept(Intake(Engine(log, models())), part).outputs
    ]
    assert [output.number for output in outputs] == list(range(len(outputs)))
    assert (outputs[0].event.type, outputs[-1].event.type) == ("session_opened", "session_ended")
    messages = outbox.pending(log.database, [3], ["a"]).values()
    assert [message.body for message in messages] == [
        output.model_dump_json() for output in outputs
    ]


def test_the_end_is_announced_after_the_timers_that_it_fires(intake):
    accept(intake, delivered("a", START, *ARREST))
    outputs = accept(intake, delivered("a", {"type": "end", "time_s": 600})).outputs
    assert len(outputs) > 1
    assert outputs[-1][1].event.type == "session_ended"


def test_an_exception_rejects_one_message_and_is_logged_without_speech(log, caplog):
    failing = set()

    def fragile(scenario):
        if scenario.id in failing:
            raise ValueError("Mrs Jones".upper())
        return models()(scenario)

    intake, other = Intake(Engine(log, fragile)), recordings()["hypo_floor"]
    accept(intake, delivered("a", START))
    failing.add("cardiac-arrest")
    group = delivered("a", {"text": "hm"}, ARREST[0], {"text": "well"}) + script("b", other)
    outcome = accept(intake, group)
    assert [(r.code, r.session, r.offset) for _, r in outcome.rejected] == [
        ("failed", "a", group[1].offset)
    ]
    assert [event.text for event in log.read("a", check=True).events[1:]] == ["hm", "well"]
    assert comparable(log.read("b").events) == other.embedded()
    assert "ValueError" in caplog.text
    assert "JONES" not in caplog.text + outcome.rejected[0][1].reason


def test_a_full_session_is_rejected_and_the_rest_of_its_group_commits(intake, log, monkeypatch):
    monkeypatch.setattr(session_module, "MAX_EVENTS", 2)
    group = delivered("a", START, {"text": "hm"}, {"text": "more"}) + delivered("b", START)
    assert codes(accept(intake, group)) == ["session_full"]
    assert {each.session for each in log.sessions()} == {"a", "b"}


def test_a_damaged_session_is_rejected_and_does_not_stall_the_others(intake, log):
    accept(intake, delivered("a", START))
    with log.database.writing() as connection:
        connection.exec_driver_sql("UPDATE events SET body = 'x'")
    restarted = Intake(Engine(log, models()))
    assert codes(accept(restarted, delivered("a", ARREST[0]) + delivered("b", START))) == ["failed"]
    rounds.tick(Engine(log, models()), [3], at(5))
    assert live_rooms.in_partitions(log.database, [3]) == {"b": Room(3)}


def test_reusing_a_session_s_id_is_rejected_but_a_start_delivered_twice_is_not(intake):
    start = delivered("a", START)
    assert codes(accept(intake, start + start)) == []
    assert codes(accept(intake, delivered("a", START))) == ["invalid"]


def test_a_session_waits_in_order_for_its_model_while_others_go_on(log, monkeypatch):
    monkeypatch.setattr(intake_module, "RECHECK_S", 0)
    pending = {"cardiac-arrest"}

    def slow(scenario):
        if scenario.id in pending:
            raise ModelPendingError
        return models()(scenario)

    intake, arrest = Intake(Engine(log, slow)), recordings()["vf_five_shocks"]
    deliveries = script("a", arrest)
    accept(intake, deliveries[:9] + script("b", recordings()["hypo_floor"]))
    outcome = accept(intake, deliveries[9:20])
    assert (outcome.waiting, intake.backlog.oldest()) == ({"a"}, deliveries[:1])
    assert [each.session for each in log.sessions()] == ["b"]
    pending.clear()
    assert accept(intake, deliveries[20:]).waiting == set()
    assert comparable(log.read("a").events) == arrest.embedded()


def test_an_input_without_a_time_is_timed_by_kafka_not_by_the_worker(intake, log):
    accept(intake, delivered("a", START) + delivered("a", {"text": "hm"}, after_s=12.5))
    accept(intake, delivered("a", {"text": "hm", "time_s": 90}, {"text": "hm"}, after_s=13))
    assert [event.time_s for event in inputs(log, "a")] == [12.5, 90, 90]


def test_the_next_worker_fires_a_silent_live_room_s_timers_at_their_own_times(intake, log):
    accept(intake, delivered("live", START, *ARREST))
    accept(intake, delivered("replay", START | {"live": False}, *ARREST))
    successor = Engine(log, models())
    assert rounds.tick(successor, [0], at(200)).outputs == []
    ticked = [o for s in range(0, 202, 3) for _, o in rounds.tick(successor, [3], at(s)).outputs]
    replayed = accept(intake, delivered("replay", {"type": "tick", "time_s": 200})).outputs
    assert {output.session for output in ticked} == {"live"}
    assert [output.event for output in ticked] == [output.event for _, output in replayed]
    assert any(isinstance(output.event, AdvisoryIssued) for output in ticked)
    logged = [event for event in inputs(log, "live") if isinstance(event, ClockTicked)]
    assert len(logged) <= len(ticked)


def test_ended_and_abandoned_rooms_are_no_longer_ticked(intake, engine, log):
    accept(intake, delivered("a", START, *ARREST) + delivered("b", START, {"type": "end"}))
    assert live_rooms.in_partitions(log.database, [3]) == {"a": Room(3)}
    assert rounds.tick(engine, [3], at(rounds.ABANDONED_S + 60)).outputs == []
    assert live_rooms.in_partitions(log.database, [3]) == {}


@pytest.fixture
def released():
    return threading.Event()


@pytest.fixture
def charted(log, released, monkeypatch):
    """An intake whose model gives no score until it is released."""
    monkeypatch.setattr(intake_module, "RECHECK_S", 0)
    score = counting(log.database)
    yield Intake(Engine(log, models(), lambda patient: released.wait(30) and score(patient)))
    released.set()


def types(outcome):
    return [output.event.type for _, output in outcome.outputs]


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0)])
def test_the_end_waits_for_the_first_score_wherever_it_comes(charted, log, released, order):
    patients.add(log.database, [DIABETES])
    bodies = START | {"patient": "p1"}, {"concept": "vf"}, {"type": "end"}
    first = accept(charted, delivered("a", *(bodies[n] for n in order)))
    assert "session_ended" not in types(first)
    assert ("advisory_issued" in types(first)) == (order[0] == 0)
    released.set()
    last = until(lambda: types(accept(charted, [])))
    assert ("risk_scored" in last, last[-1]) == (True, "session_ended")
    assert live_rooms.in_partitions(log.database, [3]) == {}


def test_the_next_worker_withdraws_advice_in_a_silent_room_for_a_new_allergy(charted, log):
    patients.add(log.database, [DIABETES])
    for id_, live in (("live", True), ("replay", False)):
        shocks = (encode(each, Envelope()) for each in THREE_SHOCKS)
        accept(charted, delivered(id_, START | {"patient": "p1", "live": live}, *shocks))
    patients.add(log.database, [ALLERGY])
    successor = Engine(log, models())
    assert rounds.follow_records(successor, [0], at(11)).outputs == []
    outputs = [output for _, output in rounds.follow_records(successor, [3], at(11)).outputs]
    closed = of_type([o.event for o in outputs], "advisory_closed", concept="amiodarone")
    assert {event.time_s for event in closed} == {360, 370}
    assert rounds.follow_records(successor, [3], at(12)).outputs == []


def test_no_chart_is_too_large_to_publish_and_no_allergy_is_lost_to_that(charted, log):
    others = [ALLERGY._replace(code=f"ALLERGY:{n}", name=f"{n:04}" * 500) for n in range(300)]
    patients.add(log.database, [ALLERGY, *others])
    [_, (_, output)] = accept(charted, delivered("a", START | {"patient": "p1"})).outputs
    assert len(output.model_dump_json()) < MAX_BYTES
    assert "amiodarone" in output.event.allergies


def test_a_start_waits_a_while_for_its_patient_s_record(charted, log, monkeypatch):
    group = [d for id_ in ("p1", "p2") for d in delivered(id_, START | {"patient": id_})]
    assert accept(charted, group).waiting == {"p1", "p2"}
    patients.add(log.database, [ALLERGY])
    monkeypatch.setattr(intake_module, "RECORD_WAIT_S", 0)
    outcome = accept(charted, [])
    assert types(outcome) == ["session_opened", "chart_read"]
    assert [(r.session, r.code, r.excerpt) for _, r in outcome.rejected] == [
        ("p2", "unknown_patient", "")
    ]


@pytest.mark.parametrize("restarted", [False, True])
def test_an_erased_session_s_messages_are_dropped_and_never_quoted(intake, log, restarted):
    keyless = Delivery("t", 3, 0, BEGAN_S, None, b'{"session": "a", "text": "hm", "time_s": -1}')
    group = [*delivered("a", START, *ARREST, b"{broken", START), keyless]
    assert len(accept(intake, group).rejected) == 3
    erase_sessions(log, Settings(), ["a"])
    group += delivered("a", {"text": "late"}) + delivered("b", START)
    intake = Intake(Engine(log, models())) if restarted else intake
    with suppress(ConflictError):  # as the worker does, which then tries again
        accept(intake, group)
    assert accept(intake, group).rejected == []
    assert [each.session for each in log.sessions()] == ["b"]
    assert outbox.counts(log.database, [3]).keys() == {"b"}


def test_a_correction_s_name_is_read_as_an_action_s_and_an_unknown_one_is_flagged(intake):
    added = {"type": "correction", "concept": "Epinephrine 1 mg", "time_s": 9, "to_s": 8}
    sent = {"concept": "asystole", "time_s": 1}, added, {"concept": "drug42", "time_s": 100}
    outputs = [output for _, output in accept(intake, delivered("a", START, *sent)).outputs]
    recorded = [(o.event.concept, o.unknown) for o in outputs if o.topic == "actions"]
    assert recorded == [("asystole", False), ("adrenaline", False), ("drug42", True)]
    assert not of_type(
        (o.event for o in outputs), "advisory_issued", concept="adrenaline", kind="due"
    )
