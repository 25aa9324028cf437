"""Unrehearsed talk, from its words to the advice and the debrief, and the time that a line takes.

python -m benchmarks.talk [FOLDER]    by default corpus/test, whose errors nobody may read
"""

import re
import sys
import time
from dataclasses import asdict
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

import forecue
from forecue.formats.corpus import read_corpus
from forecue.replay.recognition.talk import score_talk

IN_A_YEAR = {"year": 1, "month": 12, "week": 52, "day": 365}


def set_by_the_instructor(patient):
    """A child's age and weight are given at the start, as the manual says that they should be."""
    age = re.match(r"([\d.]+) (year|month|week|day)", patient)
    weight = re.search(r"([\d.]+) ?kg", patient)
    years = float(age[1]) / IN_A_YEAR[age[2]] if age else 40
    return {"age": years, "weight": float(weight[1]) if weight else None} if years < 18 else {}


def run(session, database, times_s):
    options = {"guideline": session.guideline, **set_by_the_instructor(session.patient)}
    with forecue.open_session(session.scenario, database=database, **options) as room:
        for line in session.lines:
            began_s = time.perf_counter()
            room.hear(line.heard.text, at=line.heard.time_s, speaker=line.heard.speaker)
            times_s.append(time.perf_counter() - began_s)
    return room.summary()


def main(folder):
    times_s = []
    with TemporaryDirectory() as scratch:
        database = f"sqlite:///{scratch}/talk.db"
        scores = score_talk((each, run(each, database, times_s)) for each in read_corpus(folder))
    for name in ("all_concepts", "drugs_and_shocks"):
        score = getattr(scores, name)
        print(
            f"{name}: precision {score.precision:.3f}, recall {score.recall:.3f}, F1 {score.f1:.3f}"
        )
    for name, value in asdict(scores).items():
        if not isinstance(value, dict):
            print(f"{name}: {value}")
    cuts = quantiles(times_s, n=100)
    print(f"text to commit: p50 {1000 * cuts[49]:.1f} ms, p99 {1000 * cuts[98]:.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "corpus/test"))
