"""Times the debrief and the cohort page with many sessions: python -m benchmarks.debrief [N]."""

import os
import random
import sys
import tempfile
from datetime import timedelta

from benchmarks.store import FIRST, report
from forecue.debrief.results import rebuild
from forecue.engine.in_memory import run
from forecue.formats.columns import Columns
from forecue.formats.recordings import read_recording
from forecue.procedure.events import Attendance, Mark, SessionEnded, SessionGraded, StartRequested
from forecue.store.rows import Head, Record
from tests.console.browsing import chromium, serve
from tests.debrief.cases import VF, played
from tests.needs import ROOT

COURSES = {
    "cardiac-arrest": VF,
    "bradycardia": "5 bradycardia, 20 blood_pressure, 60 atropine, 200 pacing",
    "anaphylaxis": "5 wheeze, 20 anaphylaxis, 50 adrenaline, 90 fluids, 400 adrenaline",
    "opioid-overdose": "5 apnoea, 15 bag_mask, 60 naloxone, 200 naloxone",
    "hypoglycaemia": "5 unresponsive, 20 glucose_check, 22 hypoglycaemia, 70 glucose",
}


def fill(log, count):
    """Short sessions of four of 1,000 learners. Half are graded, and a fifth again blind."""
    logs, draw = [played(steps, pack).events for pack, steps in COURSES.items()], random.Random(0)
    for first in range(0, count, 100):
        records = []
        for n in range(first, min(first + 100, count)):
            start, *events = draw.choice(logs)
            team = Attendance(learners=[f"Learner {each}" for each in draw.sample(range(1000), 4)])
            about = {"started_at": FIRST + timedelta(hours=2 * n), "attendance": team}
            events += (
                SessionGraded(
                    time_s=events[-1].time_s,
                    rater=f"Rater {rater + 1}",
                    signed_at=FIRST,
                    marks=[Mark(score=draw.randrange(3)) for _ in start.scenario.checklist],
                    overall=draw.randint(1, 5),
                    blind=bool(rater),
                )
                for rater in range((n % 10 < 5) + (n % 10 < 2))
            )
            events = start.model_copy(update=about), *events
            records += (Record(f"{n:016x}", at, event) for at, event in enumerate(events))
        log.append(records, {record.session: Head() for record in records})


def spoken(console, session, times):
    """Store a scripted arrest of 13 minutes, played so many times in a row."""
    script = read_recording(ROOT / "tests/data/sessions/vf_five_shocks.vtt", Columns())
    speech = [event for event in script if not isinstance(event, SessionEnded)]
    inputs = [
        event.model_copy(update={"time_s": event.time_s + 780 * n, "end_s": None})
        for n in range(times)
        for event in speech
    ]
    scenario = played("").scenario
    events = run(StartRequested(scenario=scenario), inputs, console.runtime.model_for(scenario))
    console.log.append([Record(session, *each) for each in enumerate(events)], {session: Head()})


def measure(served):
    for path in ("/cohorts", "/cohorts?scenario=anaphylaxis", "/cohorts?learner=Learner+7"):
        report(path, lambda path=path: served.client.get(path).raise_for_status())
    with chromium() as browser:
        page = browser.new_page(base_url=served.url)
        for session in ("13-minutes", "3-hours"):
            path = f"/sessions/{session}"
            report(f"{session}, served", lambda p=path: served.client.get(p).raise_for_status())
            report(f"{session}, in Chromium", lambda path=path: page.goto(path), times=3)


def main(count):
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(FORECUE_HOME=home, FORECUE_DATABASE="", FORECUE_KAFKA="")
        with serve() as served:
            fill(served.console.log, count)
            spoken(served.console, "13-minutes", 1)
            spoken(served.console, "3-hours", 14)
            report(f"analysing {count:,}", lambda: rebuild(served.console.log), times=1)
            measure(served)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
