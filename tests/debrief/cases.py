"""Sessions for the tests of debriefs, grades and cohorts."""

from datetime import UTC, datetime

from forecue.debrief.analysis import analyse
from forecue.debrief.grading import Sheet, sign
from forecue.procedure.events import Attendance, MicrophoneChanged, SessionEnded
from forecue.store.rows import Head, Record
from tests.procedure.room import Room

VF = "10 no_pulse, 15 compressions, 40 vf, 50 shock, 52 compressions, 172 vf, 180 shock, "
VF += "182 compressions, 195 adrenaline, 300 rosc"


def played(steps, scenario="cardiac-arrest", guideline="aha", end=None, **options):
    """Play "10 vf, 20 ?shock, 30 -wheeze, 40 !paused": done, ordered, absent, a microphone."""
    room = Room(scenario, guideline, **options)
    for step in filter(None, steps.split(", ")):
        at, name = step.split()
        if name[0] == "!":
            room.apply(MicrophoneChanged(time_s=float(at), state=name[1:]))
        else:
            status = {"?": "ordered", "-": "negated"}.get(name[0], "done")
            room.report(name.lstrip("?-"), float(at), status)
    return ended(room, end)


def ended(room, end=None):
    return room.apply(SessionEnded(time_s=end or room.state.clock_s + 10))


def debriefed(*arguments, **options):
    return analyse("test", played(*arguments, **options).events)


def store(log, session, room, learners=(), day="2027-01-05", title=""):
    about = {
        "title": title,
        "attendance": Attendance(learners=tuple(learners)),
        "started_at": datetime.fromisoformat(f"{day}T12:00").astimezone(UTC),
    }
    events = [room.events[0].model_copy(update=about), *room.events[1:]]
    log.append([Record(session, n, e) for n, e in enumerate(events)], {session: Head()})
    return session


def grade(log, session, rater, overall=3, *, blind=False, change=None):
    """Sign the proposal, with the scores of ``change`` (by place) in the place of its own."""
    scores = [each.proposed for each in analyse(session, log.read(session).events).checklist]
    scores = [(change or {}).get(place, score) for place, score in enumerate(scores)]
    return sign(log, session, Sheet(rater, scores, overall, blind=blind))
