"""Generated sessions whose rules are known, so that a model's answers can be checked."""

import random

from forecue.models.anticipator.manifest import DEFAULT, IPG
from forecue.procedure.traces import Step, Trace

QUICK = DEFAULT.model_copy(update={"link_updates": 3, "updates": 40})
QUICK_IPG = IPG.model_copy(update={"link_updates": 3, "updates": 200})


def steps(*actions):
    return tuple(Step(action, 10.0 * i) for i, action in enumerate(actions))


def traces(sequences, prefix="s"):
    return [Trace(f"{prefix}{i:03}", steps(*actions)) for i, actions in enumerate(sequences)]


def resuscitations(count, seed=0):
    """The rhythm decides the treatment three steps later. Airway and access come in any order."""
    rng = random.Random(seed)
    courses = []
    for i in range(count):
        rhythm, treatment = [("vf", "shock"), ("asystole", "adrenaline")][i % 2]
        between = rng.sample(["airway", "access"], 2)
        courses.append(["check", rhythm, *between, "cpr", treatment, "handover"])
    return traces(courses)


def noise(count, length, labels, seed=0):
    rng = random.Random(seed)
    return traces([f"a{rng.randrange(labels)}" for _ in range(length)] for _ in range(count))
