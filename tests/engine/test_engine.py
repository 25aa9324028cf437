from types import SimpleNamespace

import pytest

from forecue.engine import engine as engine_module
from forecue.engine import session as session_module
from forecue.engine.engine import Engine, Submission
from forecue.engine.session import SessionFullError
from forecue.engine.stored import verify
from forecue.procedure.events import (
    ActionRecorded,
    ActionReported,
    ClockTicked,
    Decided,
    SessionEnded,
    SpeechHeard,
)
from forecue.store.database import ConflictError
from forecue.store.log import EventLog
from tests.engine.recordings import comparable, models, recordings

SHOCK = ActionReported(time_s=5, concept="shock")


@pytest.fixture
def log(tmp_path):
    with EventLog(f"sqlite:///{tmp_path / 'sessions.db'}") as opened:
        yield opened


@pytest.fixture
def engine(log):
    return Engine(log, models())


@pytest.fixture
def arrest():
    return recordings()["vf_five_shocks"]


def submit(engine, *messages, session="a"):
    return engine.submit(Submission(session, message) for message in messages)


def shocks(log):
    recorded = (event for event in log.read("a").events if isinstance(event, ActionRecorded))
    return [event.time_s for event in recorded if event.concept == "shock"]


def test_a_session_reloaded_before_each_input_is_the_same_session(log, arrest):
    for message in arrest.messages:
        submit(Engine(log, models()), message)
    assert comparable(log.read("a", check=True).events) == arrest.embedded()


def test_more_sessions_than_fit_in_memory_do_not_mix(engine, log, monkeypatch):
    monkeypatch.setattr(engine_module, "MAX_OPEN_SESSIONS", 2)
    for first in range(0, 100, 10):
        engine.submit(
            Submission(id_, message)
            for id_, recording in recordings().items()
            for message in recording.messages[first : first + 10]
        )
    for id_, recording in recordings().items():
        assert comparable(log.read(id_, check=True).events) == recording.embedded()


def test_a_duplicate_has_no_effect_in_its_commit_later_or_after_a_restart(engine, log, arrest):
    submit(engine, arrest.start)
    shock = Submission("a", SHOCK, "id-1")
    engine.submit([shock, shock])
    assert engine.submit([shock]) == Engine(log, models()).submit([shock]) == []
    engine.submit([Submission("a", SHOCK, "id-2")])
    assert shocks(log) == [5, 5]


def test_a_second_start_a_second_end_and_a_tick_backwards_add_nothing(engine, arrest):
    submit(engine, arrest.start, SHOCK)
    assert submit(engine, arrest.start, ClockTicked(time_s=4)) == []
    submit(engine, SessionEnded(time_s=9))
    assert submit(engine, SessionEnded(time_s=10), ClockTicked(time_s=11)) == []


def test_an_input_before_the_start_is_kept_and_counts_once_it_comes(engine, log, arrest):
    engine.submit([Submission("a", SHOCK, "early")])
    assert log.read("a").events == [SHOCK]
    Engine(log, models()).submit([Submission("a", arrest.start), Submission("a", SHOCK, "early")])
    assert shocks(log) == [5]
    assert verify(log, "a").rederived


def test_an_end_before_the_start_still_ends_the_session(engine, log, arrest):
    submit(engine, SHOCK, SessionEnded(time_s=9), arrest.start)
    assert [(each.ended, each.duration_s) for each in log.sessions()] == [(True, 9)]
    assert (shocks(log), verify(log, "a").rederived) == ([5], True)


def test_an_input_after_the_end_is_recorded_and_brings_no_advice(engine, log, arrest):
    submit(engine, arrest.start, SessionEnded(time_s=9))
    late = submit(engine, ActionReported(time_s=4, concept="vf"), SHOCK)
    assert {type(r.event) for r in late if isinstance(r.event, Decided)} == {ActionRecorded}
    assert shocks(log) == [5]


def test_ticks_change_no_decision(engine, log, arrest):
    ticked = [arrest.start]
    for message in arrest.inputs:
        ticked += [ClockTicked(time_s=max(0, message.time_s - 0.5)), message]
    decided = [r.event for r in submit(engine, *ticked) if isinstance(r.event, Decided)]
    assert decided == [event for event in arrest.embedded() if isinstance(event, Decided)]


def test_a_failure_part_way_leaves_memory_equal_to_the_log(log, arrest):
    calls_left = -1

    def fragile(scenario):
        nonlocal calls_left
        calls_left -= 1
        if not calls_left:
            raise MemoryError
        return models()(scenario)

    engine = Engine(log, fragile)
    submit(engine, *arrest.messages[:10])
    before, calls_left = log.read("a").head, 3
    with pytest.raises(MemoryError):
        submit(engine, *arrest.messages[10:])
    assert log.read("a").head == before
    submit(engine, *arrest.messages[10:])
    assert comparable(log.read("a", check=True).events) == arrest.embedded()


def test_an_engine_that_lost_a_race_goes_on_from_the_winner_s_log(engine, log, arrest):
    submit(engine, *arrest.messages[:10])
    submit(Engine(log, models()), *arrest.messages[10:20])
    with pytest.raises(ConflictError):
        submit(engine, *arrest.messages[20:])
    submit(engine, *arrest.messages[20:])
    assert comparable(log.read("a", check=True).events) == arrest.embedded()


def test_after_a_refresh_it_sees_what_others_wrote(engine, log, arrest):
    submit(engine, arrest.start)
    submit(Engine(log, models()), SHOCK)
    engine.refresh()
    submit(engine, SHOCK)
    assert shocks(log) == [5, 5]


def test_a_prediction_is_given_only_the_latest_steps_that_were_done(log, arrest, monkeypatch):
    monkeypatch.setattr(session_module, "WINDOW", 3)
    model, given = models()(arrest.start.scenario), []

    def within(history, k):
        given.append([step.start_s for step in history])
        return model.within(history, k)

    engine = Engine(
        log, lambda _: SimpleNamespace(digest=model.digest, labels=model.labels, within=within)
    )
    steps = [ActionReported(time_s=100 * n, concept="shock") for n in range(5)]
    absent = ActionReported(time_s=350, concept="vf", status="negated")
    submit(engine, arrest.start, *steps[:4], absent, steps[4])
    assert given[-1] == [200, 300, 400]


def test_a_full_session_takes_only_its_end(engine, log, arrest, monkeypatch):
    monkeypatch.setattr(session_module, "MAX_EVENTS", 2)
    submit(engine, arrest.start, SpeechHeard(time_s=1, text="hm"))
    with pytest.raises(SessionFullError):
        submit(engine, SHOCK)
    submit(engine, SessionEnded(time_s=9))
    assert (shocks(log), log.sessions()[0].ended) == ([], True)
