"""Deals rows into folds, keeping each group whole: a participant's sessions, a case's controls."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray


def dealing_order(
    groups: Sequence[str], seed: int | None = None, cases: Sequence[bool] = ()
) -> NDArray[np.int64]:
    """Return the place of each row's group: by name or, with a seed, shuffled.

    Given which rows are ``cases``, groups with the same share of them stand side by side, so that
    taking every n-th group keeps that share.
    """
    sizes, found = Counter(groups), Counter(compress(groups, cases))
    names = list(sizes)
    if seed is None:
        names.sort()
    else:
        random.Random(seed).shuffle(names)
    names.sort(key=lambda name: (-found[name] / sizes[name], -found[name]))
    place = {name: at for at, name in enumerate(names)}
    return np.array([place[name] for name in groups], np.int64)


def deal_folds(
    groups: Sequence[str], count: int, seed: int | None = None, cases: Sequence[bool] = ()
) -> NDArray[np.int64]:
    """Return each row's fold. The groups go to the folds in turn, in ``dealing_order``."""
    return dealing_order(groups, seed, cases) % count
