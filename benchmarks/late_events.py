"""What corrections and late events cost as a session grows, in CPU time.

Usage: python -m benchmarks.late_events
"""

import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from forecue.engine.in_memory import run
from forecue.models.anticipator.packs import PackModels
from forecue.packs.loading import load_bundled
from forecue.procedure.events import ActionCorrected, ActionReported, Input, StartRequested

START = StartRequested(scenario=load_bundled("cardiac-arrest"))
ARREST = "no_pulse", "compressions", "vf", "shock", "adrenaline", "rhythm_check", "amiodarone"
SIZES = 200, 2000


def actions(count: int) -> list[ActionReported]:
    return [ActionReported(time_s=10 * n, concept=ARREST[n % len(ARREST)]) for n in range(count)]


def with_corrections(count: int) -> list[Input]:
    moved = (
        ActionCorrected(time_s=10 * count, concept=a.concept, from_s=a.time_s, to_s=a.time_s + 1)
        for a in random.Random(0).sample(actions(count), count)
    )
    return [*actions(count), *moved]


def with_late_ones(count: int) -> list[Input]:
    late = random.Random(0).sample(actions(count), count)
    return [*actions(count), *(a.model_copy(update={"time_s": a.time_s + 5}) for a in late)]


def backwards(count: int) -> list[Input]:
    return [*reversed(actions(2 * count))]


def main() -> None:
    with TemporaryDirectory() as folder:
        model = PackModels(Path(folder))(START.scenario)
    run(START, actions(len(ARREST)), model)
    print(f"| Actions | CPU s for {SIZES[0]} | For {SIZES[1]} | Ratio |\n| --- | --- | --- | --- |")
    for load in with_corrections, with_late_ones, backwards:
        taken = []
        for inputs in map(load, SIZES):
            began_s = time.process_time()
            run(START, inputs, model)
            taken.append(time.process_time() - began_s)
        print(f"| {load.__name__} | {taken[0]:.2f} | {taken[1]:.2f} | {taken[1] / taken[0]:.1f} |")


if __name__ == "__main__":
    main()
