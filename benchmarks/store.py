"""Times the store's lists and an erasure with many sessions: python -m benchmarks.store [N]."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from forecue.packs.loading import load_bundled
from forecue.privacy import erasure as privacy
from forecue.procedure.events import (
    Attendance,
    Options,
    SessionEnded,
    SessionStarted,
    SpeechHeard,
)
from forecue.settings import Settings
from forecue.store.listings import Search
from forecue.store.log import EventLog
from forecue.store.rows import Head, Record

FIRST = datetime(2025, 1, 1, tzinfo=UTC)
SPEECH = [SpeechHeard(time_s=n, text=f"One milligram of adrenaline, {n}") for n in range(100)]


def fill(log, count):
    packs = [load_bundled(name) for name in ("anaphylaxis", "bradycardia", "cardiac-arrest")]
    for first in range(0, count, 100):
        records = []
        for n in range(first, min(first + 100, count)):
            learners = tuple(f"Learner {(7 * n + seat) % 1000}" for seat in range(4))
            start = SessionStarted(
                time_s=0,
                scenario=packs[n % 3],
                options=Options(),
                engine=1,
                model="none",
                started_at=FIRST + timedelta(hours=n),
                title=f"Drill {n}",
                attendance=Attendance(learners=learners, room=f"Room {n % 8}"),
            )
            events = start, *SPEECH, SessionEnded(time_s=100)
            records += (Record(f"{n:016x}", at, event) for at, event in enumerate(events))
        log.append(records, {record.session: Head() for record in records})


def report(name, work, times=7):
    walls, cpus = [], []
    for _ in range(times):
        wall, cpu = time.perf_counter(), cpu_s()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(cpu_s() - cpu)
    wall_ms, cpu_ms = (1000 * statistics.median(each) for each in (walls, cpus))
    print(f"{name:28} {wall_ms:8.1f} ms, of CPU {cpu_ms:8.1f} ms", flush=True)


def cpu_s():
    return time.process_time() + os.times().children_user + os.times().children_system


def python(home, *arguments):
    env = os.environ | {"FORECUE_HOME": home, "FORECUE_DATABASE": ""}
    return lambda: subprocess.run(
        [sys.executable, *arguments], env=env, capture_output=True, check=True
    )


def main(count):
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=home, database=f"sqlite:///{home}/forecue.db")
        listing = python(home, "-m", "forecue", "sessions", "list")
        with EventLog(settings.database_url) as log:
            report("import torch", python(home, "-c", "import torch"), 3)
            report("sessions list, empty", listing, 3)
            fill(log, count)
            print(f"{count:,} sessions, {Path(log.database.name).stat().st_size / 1e6:.0f} MB")
            report("sessions list", listing, 3)
            month = Search(since=FIRST, before=FIRST + timedelta(days=30), ended=True)
            report("first page", lambda: log.search(Search(), 50))
            report("last page", lambda: log.search(Search(), 50, max(count - 50, 0)))
            report("a learner", lambda: log.search(Search(learner="learner 7"), 50))
            report("a scenario", lambda: log.search(Search(scenario="bradycardia"), 50))
            report("a month", lambda: log.search(month, 50))
            report("words not found", lambda: log.search(Search(text="drill absent"), 50))
            report("known learners", log.learners)
            report("the tail of a log", lambda: log.read(f"{0:016x}", after=99))
            ids = (f"{n:016x}" for n in range(count))
            report("erase a session", lambda: privacy.erase_sessions(log, settings, [next(ids)]), 3)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
