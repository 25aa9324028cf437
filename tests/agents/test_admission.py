"""Each message takes effect, is a repeat, or is rejected with its reason."""

import pytest

from forecue.agents import admission, rounds
from forecue.agents import intake as intake_module
from forecue.agents.intake import Intake
from forecue.engine.engine import Engine, Submission
from forecue.packs.loading import load_bundled
from forecue.procedure.events import ActionReported, SpeechHeard, StartRequested
from forecue.streams.inputs import CONSOLE
from tests.agents.turns import ARREST, START, accept, at, delivered, inputs
from tests.engine.patients import of_type
from tests.engine.recordings import models
from tests.sessions import stored_summary

END = {"type": "end"}
SHOCK = {"concept": "shock", "time_s": 10}
SAID = {"text": "hm", "time_s": 5}


def reasons(outcome):
    return [rejected.reason for _, rejected in outcome.rejected]


def places(outcome):
    return [delivery for delivery, _ in outcome.rejected]


def successor(log):
    return Intake(Engine(log, models()))


def team(*learners):
    return START | {"attendance": {"learners": learners}}


def test_two_senders_may_use_the_same_id(intake, log):
    given = {"id": "1", "origin": "manikin", "concept": "adrenaline", "time_s": 20}
    heard = {"id": "1", "origin": "microphone", "text": "No pulse. Asystole.", "time_s": 5}
    group = delivered("a", START, heard, given, {"type": "tick", "time_s": 60})
    outcome = accept(intake, group)
    events = [output.event for _, output in outcome.outputs]
    assert (reasons(outcome), len(inputs(log, "a"))) == ([], 3)
    assert of_type(events, "action_recorded", concept="adrenaline", time_s=20)
    advised = of_type(events, "advisory_issued", concept="adrenaline", kind="due")
    assert all(each.time_s < 20 for each in advised)


@pytest.mark.parametrize(
    "again",
    [
        b'{"time_s": 10.0, "status": "done", "type": "action", "concept": "shock", "id": "1"}',
        SHOCK | {"id": "1", "origin": "relay"},
    ],
)
def test_a_repeat_counts_once_however_it_is_spelled_and_after_a_restart(intake, log, again):
    accept(intake, delivered("a", START, SHOCK | {"id": "1"}))
    assert reasons(accept(successor(log), delivered("a", again))) == []
    assert len(inputs(log, "a")) == 1


def test_a_repeat_that_has_no_time_or_is_a_tap_sent_again_counts_once(intake, log):
    untimed = {"id": "1", "concept": "shock"}
    tap = {"id": "2", "type": "correction", "concept": "pads", "to_s": 1}
    accept(intake, delivered("a", START, untimed, tap | {"time_s": 2}))
    assert reasons(accept(intake, delivered("a", untimed, tap | {"time_s": 9}, after_s=9))) == []
    assert len(inputs(log, "a")) == 2


@pytest.mark.parametrize("sender", [{}, {"origin": "manikin"}])
@pytest.mark.parametrize("other", [SAID, SHOCK | {"time_s": 130}])
def test_a_sender_s_id_with_other_content_is_rejected(intake, log, sender, other):
    first, second = (each | sender | {"id": "1"} for each in (SHOCK, other))
    [(_, rejected)] = accept(intake, delivered("a", START, first, second, SAID)).rejected
    assert (rejected.reason[:3], rejected.input_id) == ("id:", "1")
    assert rejected.input_origin == sender.get("origin")
    assert len(inputs(log, "a")) == 2


def test_a_session_stored_with_bare_ids_counts_a_repeat_once_and_loses_nothing_else(intake, log):
    start = StartRequested(scenario=load_bundled("cardiac-arrest"))
    old = start, ActionReported(time_s=10, concept="shock"), SpeechHeard(time_s=11, text="hm")
    Engine(log, models()).submit(Submission("a", each, str(n)) for n, each in enumerate(old))
    repeats = START | {"id": "0"}, SHOCK | {"id": "1", "origin": "x"}, {"id": "2", "text": "hm"}
    others = SAID | {"id": "1"}, SAID | {"id": "1", "origin": "microphone"}
    group = delivered("a", *repeats, *others)
    assert places(accept(intake, group)) == [group[3]]
    assert [each.time_s for each in inputs(log, "a")] == [10, 11, 5]


@pytest.mark.parametrize(
    "start", [START, START | {"scenario": "none"}, b'{"type": "start", "scenario": "card']
)
@pytest.mark.parametrize("restarted", [False, True])
def test_a_new_session_under_an_ended_one_s_key_leaves_that_as_it_was(
    intake, log, start, restarted
):
    accept(intake, delivered("a", team("Ada"), *ARREST, END))
    before = log.read("a").head
    assert len(accept(intake, delivered("a", start, after_s=60)).rejected) == 1
    intake = successor(log) if restarted else intake
    outcome = accept(intake, delivered("a", SAID, SHOCK, END, after_s=61))
    assert ["earlier session" in each for each in reasons(outcome)] == [True] * 3
    assert log.read("a").head == before


def test_the_earlier_session_still_takes_its_own_late_inputs_and_the_console_s(intake, log):
    accept(intake, delivered("a", START, END) + delivered("a", START, after_s=60))
    late = delivered("a", SHOCK, after_s=30, topic="other")
    undone = {"type": "correction", "origin": CONSOLE, "concept": "shock", "from_s": 10}
    assert reasons(accept(intake, late + delivered("a", undone, after_s=90))) == []
    assert len(inputs(log, "a")) == 3


def test_a_script_that_is_run_again_with_the_same_ids_adds_nothing_to_the_first_run(intake, log):
    accept(intake, delivered("a", START | {"id": "0"}, SAID | {"id": "1"}, END | {"id": "2"}))
    again = START | {"id": "0"}, *(SHOCK | {"id": str(n)} for n in range(1, 6))
    assert len(accept(intake, delivered("a", *again, after_s=600)).rejected) == 5
    assert len(inputs(log, "a")) == 2


@pytest.mark.parametrize(
    ("second", "after_s", "kept"),
    [(team("Ada"), 9, 1), (START, 9, 1), (team("Bo"), 9, 0), (START, rounds.ABANDONED_S + 9, 0)],
)
def test_an_open_session_survives_a_stray_start_but_takes_no_other_team_s_speech(
    intake, log, second, after_s, kept
):
    group = delivered("a", team("Ada")) + delivered("a", second, SAID, after_s=after_s)
    assert len(accept(intake, group).rejected) == 2 - kept
    assert len(inputs(log, "a")) == kept


@pytest.mark.parametrize("bad", [{"scenario": "none"}, {"patient": "nobody"}, {"version": 2}])
def test_what_follows_a_rejected_start_is_rejected_until_a_good_one(intake, log, bad, monkeypatch):
    monkeypatch.setattr(intake_module, "RECORD_WAIT_S", 0)
    first = delivered("a", START | bad, SAID | {"id": "1"})
    assert "start was rejected" in reasons(accept(intake, first))[1]
    assert log.read("a").events == []
    second = delivered("a", START, SAID | {"id": "1"}, after_s=5)
    assert reasons(accept(intake, second)) == []
    assert places(accept(successor(log), first + second + delivered("a", SHOCK))) == first
    assert len(inputs(log, "a")) == 2


def test_many_inputs_wait_for_their_start_and_count_in_order_once_it_comes(
    intake, log, monkeypatch
):
    monkeypatch.setattr(intake_module, "START_WAIT_S", 1e9)
    monkeypatch.setattr(intake_module, "RECHECK_S", 0)
    early = delivered("a", *(SHOCK | {"time_s": n} for n in range(40)))
    assert accept(intake, early).waiting == {"a"}
    assert (len(inputs(log, "a")), log.unstarted()) == (admission.MAX_EARLY, ["a"])
    assert reasons(accept(intake, delivered("a", START, END))) == []
    assert [each.time_s for each in stored_summary(log, "a").done] == list(range(40))
    assert (len(intake.backlog), log.unstarted()) == (0, [])


def test_inputs_whose_start_never_comes_are_rejected_in_the_end(intake):
    group = delivered("a", {"text": "hm " * admission.MAX_EARLY_TEXT}, SAID, SAID)
    assert places(accept(intake, group)) == group[1:]


@pytest.mark.parametrize("wrong", [SAID, SHOCK, {"type": "tick"}, END])
@pytest.mark.parametrize("early", [False, True])
def test_milliseconds_sent_as_seconds_are_rejected_and_the_timers_go_on(
    intake, engine, wrong, early
):
    bad, good = delivered("a", wrong | {"time_s": 12000}), delivered("a", START, *ARREST)
    [reason] = reasons(accept(intake, bad + good if early else good + bad))
    assert reason.startswith("time_s:")
    assert rounds.tick(engine, [3], at(125)).outputs


def test_a_recording_s_clock_may_leap(intake):
    group = delivered("a", START | {"live": False}, SAID | {"time_s": 12000})
    assert reasons(accept(intake, group)) == []


def test_a_late_moment_of_a_recording_that_overtakes_its_start_waits_for_it(
    intake, log, monkeypatch
):
    monkeypatch.setattr(intake_module, "RECHECK_S", 0)
    just_now = {"after_s": 10_000}
    outcome = accept(intake, delivered("a", SHOCK | {"time_s": 1000}, **just_now))
    assert (reasons(outcome), outcome.waiting) == ([], {"a"})
    start = delivered("a", START | {"live": False}, topic="other", **just_now)
    assert reasons(accept(intake, start)) == []
    assert [each.time_s for each in inputs(log, "a")] == [1000]


def test_silence_is_timed_from_the_last_input_although_its_sender_s_clock_is_ahead(intake, log):
    accept(intake, delivered("a", START, *(each | {"time_s": 500} for each in ARREST)))
    outputs = rounds.tick(Engine(log, models()), [3], at(125)).outputs
    events = [output.event for _, output in outputs]
    assert of_type(events, "advisory_issued", concept="rhythm_check", kind="due", time_s=620)
    accept(successor(log), delivered("a", {"text": "hm"}, after_s=130))
    assert inputs(log, "a")[-1].time_s == 630


def test_long_after_its_end_a_session_takes_no_speech_and_never_a_second_end(intake, log):
    accept(intake, delivered("a", START, END))
    group = delivered("a", END, SAID) + delivered("a", {"text": "hm"}, after_s=3600)
    assert places(accept(intake, group)) == [group[0], group[2]]


def test_a_correction_or_an_answer_that_matches_nothing_is_rejected(intake, log):
    undo = {"type": "correction", "concept": "Defibrillation", "time_s": 20}
    answer = {"type": "answer", "concept": "atropine", "kind": "due", "answer": "dismissed"}
    group = delivered("a", START, SHOCK, undo | {"from_s": 9.5}, answer, undo | {"from_s": 10})
    outcome = accept(intake, group)
    assert places(outcome) == group[2:4]
    assert reasons(outcome)[0].endswith("The nearest is at 10.0.")
    assert stored_summary(log, "a").done == []


def test_a_rejected_message_that_kafka_delivers_again_is_rejected_again(intake, log):
    undo = {"type": "correction", "concept": "shock", "from_s": 10}
    group = delivered("a", START, undo, SHOCK)
    first = accept(intake, group).rejected
    assert accept(successor(log), group).rejected == first != []
    assert [each.concept for each in stored_summary(log, "a").done] == ["shock"]


def test_a_correction_waits_for_its_line_while_the_other_topic_is_still_being_read(intake, log):
    undo = {"type": "correction", "concept": "shock", "from_s": 10}
    intake.backlog.add(delivered("a", undo, after_s=20, topic="other"))
    assert intake.take_turn(catching_up=[3]).rejected == []
    assert reasons(accept(intake, delivered("a", START, SHOCK))) == []
    assert stored_summary(log, "a").done == []


def test_a_reason_that_quotes_what_no_database_can_hold_stalls_nothing(intake):
    assert len(accept(intake, delivered("a", START, {"text": "hm", "a\0b": 1})).rejected) == 1
