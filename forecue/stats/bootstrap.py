"""95% intervals from resampling whole groups, since the rows of one group are not independent."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from forecue.stats.intervals import Estimate

Reals = NDArray[np.float64]
Flags = NDArray[np.bool_]

_ROUNDS, _AT_ONCE = 20, 100  # 2,000 resamples, in rounds that bound the memory


def resample(groups: int, draws: int, rng: np.random.Generator) -> Iterator[Reals]:
    """Yield how often each group is drawn, [resamples, groups], starting with the sample itself."""
    yield np.ones((1, groups))
    for _ in range(_ROUNDS):
        yield rng.multinomial(draws, np.full(groups, 1 / groups), _AT_ONCE).astype(np.float64)


def percentile_interval(value: float, resampled: Reals) -> Estimate:
    """Resamples that all agree show no spread, so they give no interval."""
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist() if len(resampled) else (0, 0)
    if math.isclose(low, high, abs_tol=1e-12):
        return Estimate(value=value)
    return Estimate(value=value, low=min(low, value), high=max(high, value))
