"""What the live pages are sent, and when it counts as current."""

import time
from dataclasses import replace
from uuid import uuid4

import pytest

from forecue.api.reporting import explained
from forecue.api.rooms.following import Follower
from forecue.console.boards import board, display
from forecue.console.jobs import Jobs
from forecue.console.room_status import STILL_S, room_status
from forecue.engine.board import alarms
from forecue.engine.engine import Submission
from forecue.engine.opening import open_engine
from forecue.errors import ForecueError
from forecue.procedure.events import (
    ActionReported,
    ClockTicked,
    CompressionsChanged,
    MicrophoneChanged,
)
from forecue.settings import Settings
from tests.console.rooms import open_room, request


def snapshot_after(*steps, until_s=0):
    """Each step is a concept and its time."""
    session = uuid4().hex
    actions = [ActionReported(concept=concept, time_s=time_s) for concept, time_s in steps]
    with open_engine(Settings()) as engine:
        messages = request(), *actions, ClockTicked(time_s=until_s)
        engine.submit(Submission(session, message) for message in messages)
        return Follower(engine.log, session).snapshot()


def test_the_display_has_at_most_two_advisories_and_what_is_due_comes_first():
    snapshot = snapshot_after(("no_pulse", 0), ("vf", 0), until_s=30)
    ready = snapshot.summary.advisories[0].model_copy(update={"concept": "pads", "kind": "prepare"})
    more = snapshot.summary.model_copy(update={"advisories": (ready, *snapshot.summary.advisories)})
    snapshot = replace(snapshot, summary=more)
    assert [each.kind for each in board(snapshot).advice] == ["due", "due", "prepare"]
    assert [each.kind for each in display(snapshot).advice] == ["due", "due"]


@pytest.mark.parametrize(
    ("concepts", "name"),
    [
        ([], "Not stated"),
        (["bradycardia"], "bradycardia"),
        (["bradycardia", "no_pulse"], "Not stated"),
        (["no_pulse", "vf", "asystole"], "asystole"),
        (["no_pulse", "vf", "rosc"], "ROSC"),
        (["no_pulse", "vf", "rosc", "no_pulse"], "Not stated"),
    ],
)
def test_a_rhythm_does_not_outlast_the_state_that_it_was_heard_in(concepts, name):
    snapshot = snapshot_after(*((concept, 100 * n) for n, concept in enumerate(concepts)))
    assert board(snapshot).rhythm.name == name


def test_timers_run_from_the_latest_cycle_and_the_latest_dose():
    def timers(*steps):
        return [
            (each.label, each.note, each.since_s) for each in board(snapshot_after(*steps)).timers
        ]

    first = ("no_pulse", 5), ("vf", 10), ("shock", 20), ("adrenaline", 50), ("adrenaline", 290)
    assert timers(*first[:2]) == [("CPR cycle", "no shock yet", 5)]
    assert timers(*first) == [
        ("CPR cycle", "after shock 1", 20),
        ("adrenaline", "since dose 2", 290),
    ]
    assert timers(*first, ("rosc", 300)) == [("adrenaline", "since dose 2", 290)]
    assert timers(*first, ("rosc", 300), ("no_pulse", 400))[0] == ("CPR cycle", "no shock yet", 400)


def test_a_pause_in_compressions_is_timed_while_the_room_is_heard():
    def hands_off(**changes):
        shown = board(replace(snapshot, state=replace(snapshot.state, **changes)))
        return [each.since_s for each in shown.timers if each.label == "Hands off"]

    snapshot = snapshot_after(("no_pulse", 5))
    stopped = CompressionsChanged(time_s=40, state="stopped")
    assert hands_off(compressions=stopped) == [40]
    assert hands_off(compressions=stopped, deaf=True) == hands_off() == []


def test_a_lasting_fault_stays_until_it_is_mended_and_a_passing_one_fades():
    states = "unplugged", "overrun", "overrun", "restored"
    changes = [MicrophoneChanged(time_s=n, state=state) for n, state in enumerate(states)]
    assert [each.kind for each in alarms(changes[:3], 5)] == ["unplugged", "overrun"]
    assert [each.kind for each in alarms(changes[:3], 500)] == ["unplugged"]
    assert alarms(changes, 500) == []


def test_advice_is_not_current_once_the_log_stands_still(served):
    rooms, elsewhere = served.console.rooms, snapshot_after()
    assert room_status(rooms, elsewhere).current
    assert not room_status(rooms, replace(elsewhere, still_s=STILL_S + 1)).current

    session = open_room(served)
    rooms.room(session).live.feed.events.append(ClockTicked(time_s=60))  # sent, and never stored
    unanswered = room_status(rooms, replace(rooms.snapshot(session), still_s=10))
    assert not unanswered.current
    assert "worker" in unanswered.alarms[0]


def test_a_tap_that_cannot_be_stored_is_asked_for_again(served, monkeypatch):
    def unreachable(*_):
        raise ForecueError("No broker answers.")

    def tap(concept):
        added = {"type": "action_corrected", "time_s": 0, "concept": concept, "to_s": 0}
        return served.client.post(f"/rooms/{session}/taps", json={"id": "a", "instruction": added})

    session = open_room(served)
    assert tap("no_such_thing").status_code == 400
    monkeypatch.setattr(served.console.rooms, "send", unreachable)
    assert tap("shock").status_code == 503


def test_an_unforeseen_fault_is_logged_without_its_text(caplog):
    assert "quokka" not in explained(KeyError("quokka")) + caplog.text
    assert "KeyError" in caplog.text


def test_stopping_the_console_stops_a_job_at_its_next_report():
    def endless(job):
        while True:
            job.report(1, 2)
            time.sleep(0.01)

    jobs = Jobs()
    jobs.run("key", endless)
    jobs.close()
    assert "was stopped" in jobs.get("key").error
