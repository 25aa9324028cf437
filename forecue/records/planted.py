"""Cohorts with one planted effect that only one part of a model can find.

They test a mechanism, and say nothing of accuracy on patients. In both, cases and controls have
the same lengths of history, and codes that are equally common and come in the same order.
"""

import random
from typing import Literal

from forecue.records.histories import Cohort, History, Member, Triple

Effect = Literal["timing", "graph"]

AGREEMENT = 0.9  # the share of patients whose sign fits their label, and so the best AUROC
MARKER = "SYN:marker"
RECENT, REMOTE = (10, 90), (400, 900)  # days before the index

_COMMON = [f"SYN:common-{number}" for number in range(20)]
_HUBS = 4  # on each side
_CONTROLS = 3


def planted_cohort(effect: Effect, cases: int = 300, seed: int = 0) -> tuple[Cohort, list[Triple]]:
    """Return a 1:3 cohort and its graph.

    ``timing``: everyone has one marker, which is recent in a case and remote in a control.
    ``graph``: everyone has a code that nobody else has. A case's causes a harmful node.
    """
    rng = random.Random(seed)
    size = cases * (1 + _CONTROLS)
    rare = [f"SYN:rare-{number}" for number in rng.sample(range(size), size)]
    triples = [Triple(code, "causes", f"SYN:neutral-{rng.randrange(_HUBS)}") for code in _COMMON]
    members = []
    for number in range(size):
        group, case = str(number // (1 + _CONTROLS)), number % (1 + _CONTROLS) == 0
        sign = case == (rng.random() < AGREEMENT)
        if effect == "timing":
            code, days = MARKER, rng.randint(*(RECENT if sign else REMOTE))
        else:
            code, days = rare[number], rng.randint(RECENT[0], REMOTE[1])
            hub = f"SYN:{'harmful' if sign else 'harmless'}-{rng.randrange(_HUBS)}"
            triples.append(Triple(code, "causes", hub))
        # The marker's place in the order is drawn apart from its date, so order tells nothing.
        later = rng.sample(range(1, days), rng.randint(1, 3))
        earlier = rng.sample(range(days + 1, 1500), rng.randint(1, 3))
        events = [(code, float(days)), *((rng.choice(_COMMON), float(d)) for d in later + earlier)]
        members.append(Member(History.of(f"planted-{number:05}", events), case, group))
    return Cohort(tuple(members), f"a planted effect of {effect}", synthetic=True), sorted(triples)
