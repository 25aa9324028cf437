"""Times the embedded engine on SQLite: one utterance, and a whole transcript.

Usage: python -m benchmarks.engine
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from forecue.engine.engine import Engine, Submission
from forecue.formats.recordings import read_recording
from forecue.models.anticipator.packs import PackModels
from forecue.packs.loading import load_bundled
from forecue.procedure.events import AdvisoryIssued, StartRequested
from forecue.store.log import EventLog
from tests.sessions import replay

SCRIPTS = sorted((Path(__file__).parent / "data/sessions").glob("*.vtt"))
START = StartRequested(scenario=load_bundled("bradycardia"))
GAP_S = 2  # a busy room


def transcript(minutes):
    """Return the held-out scripts' lines, over and over, one every two seconds."""
    lines = [line for path in SCRIPTS for line in read_recording(path)]
    return [
        lines[n % len(lines)].model_copy(update={"time_s": n * GAP_S, "end_s": None})
        for n in range(minutes * 60 // GAP_S)
    ]


def seconds(work, *arguments, **options):
    began = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - began, result


def utterances(engine):
    every, advising = [], []
    for path in SCRIPTS:
        engine.submit([Submission(path.stem, START)])
        for line in read_recording(path):
            taken, records = seconds(engine.submit, [Submission(path.stem, line)])
            every.append(taken)
            if any(isinstance(record.event, AdvisoryIssued) for record in records):
                advising.append(taken)
    for name, times in ("any utterance", every), ("one that gives an advisory", advising):
        median, p99 = 1000 * np.percentile(times, [50, 99])
        print(f"Text to commit, {name}: median {median:.1f} ms, p99 {p99:.1f} ms ({len(times)})")


def main():
    with TemporaryDirectory() as folder, EventLog(f"sqlite:///{folder}/timed.db") as log:
        engine = Engine(log, PackModels(Path(folder)))
        utterances(engine)
        for minutes in 10, 100, 1000:
            lines = transcript(minutes)
            taken, _ = seconds(replay, engine, START, lines)
            print(f"Replay of {minutes} minutes, {len(lines)} utterances: {taken:.2f} s")


if __name__ == "__main__":
    main()
