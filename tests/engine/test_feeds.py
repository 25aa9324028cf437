"""One session through ``open_feed``, alike on the embedded engine and on Kafka."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import pytest

from forecue.engine.engine import Engine, Submission
from forecue.engine.listening import LiveSession
from forecue.engine.opening import open_feed, resume_feed
from forecue.engine.stored import verify
from forecue.errors import ForecueError
from forecue.packs.loading import load_bundled
from forecue.procedure.events import (
    ActionCorrected,
    ActionReported,
    AdvisoryAnswered,
    Attendance,
    SessionEnded,
    StartRequested,
)
from forecue.procedure.summary import summarise
from forecue.settings import Settings
from forecue.store.log import EventLog
from forecue.streams import Publisher
from tests.agents.workers import until
from tests.engine.recordings import models
from tests.sessions import stored_summary

VF = [ActionReported(time_s=1, concept=each) for each in ("no_pulse", "vf")]
SHOCK = ActionCorrected(time_s=10, concept="shock", to_s=8)


@pytest.fixture
def start():
    attendance = Attendance(learners=("Learner A",), room="Room 1")
    return StartRequested(scenario=load_bundled("cardiac-arrest"), attendance=attendance)


@pytest.fixture(params=["embedded", "kafka"])
def settings(request):
    if request.param == "kafka":
        request.getfixturevalue("worker")
    return Settings()


@pytest.fixture
def log():
    with EventLog(Settings().database_url) as opened:
        yield opened


def silent_listener():
    return SimpleNamespace(now_s=20, poll=lambda wait_s: time.sleep(wait_s) or [], stop=list)


def tap(settings, log, session, instruction, id_):
    """Send an instruction from outside the session, as the console does."""
    if settings.kafka:
        with Publisher() as publisher:
            publisher.send(session, instruction, id=id_)
    else:
        Engine(log, models()).submit_until_stored([Submission(session, instruction, id_)])


def test_corrections_and_answers_from_elsewhere_reach_a_live_session_once(settings, start, log):
    with open_feed(settings, start) as feed, ThreadPoolExecutor(2) as threads:
        feed.exchange([start, *VF])
        session = LiveSession(silent_listener(), feed)

        def advised():
            session.step(0.01)
            return [e for e in session.events if e.type == "advisory_issued"]

        advice = until(advised)[0]
        answer = AdvisoryAnswered(
            time_s=5, concept=advice.concept, kind=advice.kind, answer="accepted"
        )
        moved = ActionCorrected(time_s=12, concept="shock", from_s=8, to_s=6)
        for number, instruction in enumerate([answer, SHOCK, moved]):
            send = partial(tap, settings, log, feed.session, instruction)
            list(threads.map(send, [f"tap-{number}"] * 2))
        tap(settings, log, feed.session, SessionEnded(time_s=15), "end")
        until(lambda: session.step(0.01) and session.ended)
        session.end()
    summary = summarise(feed.session, session.events)
    assert summary == stored_summary(log, feed.session)
    assert summary.attendance == start.attendance
    assert [(a.time_s, a.corrected) for a in summary.done if a.concept == "shock"] == [(6, True)]
    assert summary.advisories[0].answer == "accepted"
    assert verify(log, feed.session).rederived


def test_a_resumed_feed_has_what_came_before_and_an_ended_one_is_refused(settings, start, log):
    with open_feed(settings, start) as first:
        first.exchange([start, *VF])
        until(lambda: len([*first.exchange(), *first.events]) > 5)
    with resume_feed(settings, first.session, start.scenario) as feed:
        feed.exchange([SessionEnded(time_s=9)])
        feed.finish()
    assert summarise(feed.session, feed.events) == stored_summary(log, first.session)
    with (
        pytest.raises(ForecueError, match="has ended"),
        resume_feed(settings, first.session, start.scenario),
    ):
        pass


def test_a_session_that_is_left_is_paused_and_stays_open(start, log):
    with open_feed(Settings(), start) as feed:
        session = LiveSession(silent_listener(), feed)
        session.begin(start)
        session.leave()
    summary = stored_summary(log, feed.session)
    assert (summary.ended, [each.state for each in summary.microphone]) == (False, ["paused"])


def test_an_embedded_feed_takes_in_what_another_process_writes(start, log):
    other = Engine(log, models())
    with open_feed(Settings(), start) as feed:
        feed.exchange([start, *VF])
        other.submit([Submission(feed.session, SHOCK)])
        assert SHOCK in until(feed.exchange)
        other.submit([Submission(feed.session, ActionReported(time_s=11, concept="pads"))])
        feed.exchange([SessionEnded(time_s=12)])
    assert feed.events == log.read(feed.session).events
    assert feed.events[-1].type == "session_ended"


def test_a_correction_that_came_before_the_start_takes_effect(start, log):
    Engine(log, models()).submit(Submission("a", each) for each in (SHOCK, start))
    assert [action.concept for action in stored_summary(log, "a").done] == ["shock"]
    assert verify(log, "a").rederived
