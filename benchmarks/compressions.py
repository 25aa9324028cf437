"""Heard compressions against EgoEMS's keysteps: ``python -m benchmarks.compressions FILE...``.

Each recording needs a ``keysteps.csv`` beside it, with session, action, start_s and end_s.
"""

import csv
import sys
from pathlib import Path

import numpy as np

from forecue.speech.audio import check_audio, read_audio
from forecue.speech.compressions import find_compressions


def bouts_in(blocks):
    times = [change.time_s for change in find_compressions(blocks)]
    return list(zip(times[::2], times[1::2], strict=True))


def keysteps(recording):
    with recording.with_name("keysteps.csv").open(encoding="utf-8") as file:
        return [
            (float(row["start_s"]), float(row["end_s"]))
            for row in csv.DictReader(file)
            if (row["session"], row["action"]) == (recording.stem, "chest_compressions")
        ]


def agreement(heard, true, length_s):
    times = np.arange(0, length_s, 0.1)
    one, other = (sum((a <= times) & (times < b) for a, b in each) for each in (heard, true))
    return float(np.mean(one == other))


def fraction(bouts):
    return sum(b - a for a, b in bouts) / (bouts[-1][1] - bouts[0][0]) if bouts else float("nan")


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        heard, true = bouts_in(read_audio(path)), keysteps(path)
        print(
            f"{path.stem}: agreement {agreement(heard, true, check_audio(path)):.1%}, "
            f"fraction {fraction(heard):.1%} against {fraction(true):.1%}"
        )
