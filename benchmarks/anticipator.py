"""Times the anticipator on generated sessions: prediction, training and cross-validation.

Usage: python -m benchmarks.anticipator [predict] [train] [sessions] [labels]

With no names, all four run. Exits with 1 if a figure is over its limit.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from forecue.models.anticipator.training import train
from forecue.procedure.traces import Step, Trace
from forecue.replay.next_step.evaluation import evaluate_anticipation
from forecue.settings import Device


@dataclass(frozen=True)
class Figure:
    name: str
    wall: float
    cpu: float
    limit: float
    unit: str


def sessions(count: int, labels: int, steps: int, seed: int = 0) -> list[Trace]:
    """Walk a sparse random graph, as a procedure with a few choices at each step does."""
    rng = random.Random(seed)
    sequels = [[(a + 1) % labels, *rng.sample(range(labels), 2)] for a in range(labels)]
    traces = []
    for number in range(count):
        action, clock, done = rng.randrange(labels), 0.0, []
        for _ in range(steps):
            done.append(Step(f"action {action}", clock))
            action = rng.choices(sequels[action], [6, 3, 1])[0]
            clock += rng.expovariate(0.1)
        traces.append(Trace(f"session {number}", tuple(done)))
    return traces


def timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def predict(device: Device) -> Iterator[Figure]:
    for labels, lengths in (40, (0, 10, 100, 10_000)), (400, (100,)):
        model = train(sessions(400, labels, 45), device=device)
        for length in lengths:
            steps = sessions(1, labels, length + 300)[0].steps
            histories = [steps[start : start + length] for start in range(300)]
            runs = [timed(partial(model.within, history, 2)) for history in histories]
            wall, cpu = (1000 * statistics.median(each) for each in zip(*runs, strict=True))
            yield Figure(f"within 2, {labels} labels, after {length} steps", wall, cpu, 2, "ms")


def training(device: Device) -> Iterator[Figure]:
    train(sessions(2, 3, 3), device=device)  # the first fit imports the rest of torch
    for count in 64, 400:
        work = partial(train, sessions(count, 40, 45), device=device)
        yield Figure(f"train on {count} sessions, 40 labels", *timed(work), 20, "s")


def cross_validate(count: int, labels: int, steps: int, device: Device) -> Iterator[Figure]:
    work = partial(evaluate_anticipation, sessions(count, labels, steps), device=device)
    name = f"cross-validate {count} sessions of {steps} steps, {labels} labels"
    yield Figure(name, *timed(work), 600, "s")


BENCHMARKS: dict[str, Callable[[Device], Iterator[Figure]]] = {
    "predict": predict,
    "train": training,
    "sessions": partial(cross_validate, 1000, 40, 30),
    "labels": partial(cross_validate, 300, 400, 45),
}


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the anticipator.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - BENCHMARKS.keys():
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")
    over = False
    for name in arguments.names or BENCHMARKS:
        for f in BENCHMARKS[name](arguments.device):
            over |= f.wall > f.limit
            times = f"{f.wall:8.2f} {f.unit:<2} (CPU {f.cpu:.2f}, limit {f.limit:g})"
            print(f"{f.name:<56}{times}", flush=True)
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
