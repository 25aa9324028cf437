"""Samples traces from a scenario's expected course, so that a new pack needs no recordings."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from forecue.procedure.scenario import Stage
from forecue.procedure.traces import Step, Trace

USUAL_GAP_S = 9
MAX_STEPS = 400  # pauses count too
# Teams do things silently and out of turn. A model fitted to tidy traces would be overconfident.
UNHEARD = 0.0, 0.25  # each trace loses a share of its steps from this range
SWAPPED = 0.05


def sample_traces(course: Stage, count: int, seed: int) -> list[Trace]:
    random = Random(seed)
    return [Trace(f"sampled-{i}", _sample(course, random)) for i in range(count)]


def _sample(course: Stage, random: Random) -> tuple[Step, ...]:
    unheard, time_s = random.uniform(*UNHEARD), 0.0
    actions: list[str] = []
    times: list[float] = []
    for step in islice(_walk(course, random), MAX_STEPS):
        if not isinstance(step, str):
            time_s += step * random.uniform(0.8, 1.2)
            continue
        time_s += 1 + random.expovariate(1 / USUAL_GAP_S)
        if random.random() >= unheard:
            actions.insert(len(actions) - (bool(actions) and random.random() < SWAPPED), step)
            times.append(round(time_s, 1))
    return tuple(map(Step, actions, times))


def _walk(stage: Stage, random: Random) -> Iterator[str | float]:
    """Yield the stage's actions, and its pauses in seconds."""
    if random.random() >= stage.chance:
        return
    for _ in range(random.randint(*sorted(stage.times))):
        yield stage.wait_s
        count = 1 if stage.order == "one" else len(stage.steps)
        for step in stage.steps if stage.order == "fixed" else random.sample(stage.steps, count):
            yield from _walk(step, random) if isinstance(step, Stage) else [step]
