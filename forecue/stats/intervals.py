"""Means, shares and rates with 95% intervals that respect who the data came from.

Actions of one session, and sessions of one team, are not independent. Each function therefore
takes one pair per *cluster*, and its interval is as wide as the clusters differ.
"""

import math
from collections import defaultdict
from collections.abc import Iterable

from scipy.special import betaincinv, gammaincinv, ndtri, stdtrit

from forecue.procedure.values import Value

Tally = tuple[str, float, float]  # a cluster, a total, and the count that the total is over

_LOW, _HIGH = 0.025, 0.975


class Estimate(Value):
    """Without data there is no value, and with a single cluster there is no interval."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def mean(tallies: Iterable[Tally], least: float = -math.inf) -> Estimate:
    """Return total over count, with a cluster-robust t interval cut off at ``least``."""
    clusters = _clusters(tallies)
    if len(clusters) < 2:
        return _point(clusters)
    value, margin = _with_margin(clusters)
    return Estimate(value=value, low=max(value - margin, least), high=value + margin)


def share(tallies: Iterable[Tally]) -> Estimate:
    """Return a proportion, with the exact binomial interval of its effective sample size."""
    clusters = _clusters(tallies)
    if len(clusters) < 2:
        return _point(clusters)
    value, margin = _with_margin(clusters)
    size = sum(count for _, count in clusters)
    if value in (0, 1):  # nothing shows how alike a cluster's members are, so each counts once
        size = len(clusters)
    elif margin:
        size = min(size, value * (1 - value) * (float(ndtri(_HIGH)) / margin) ** 2)
    hits, misses = value * size, (1 - value) * size
    low = float(betaincinv(hits, misses + 1, _LOW)) if hits else 0
    high = float(betaincinv(hits + 1, misses, _HIGH)) if misses else 1
    return Estimate(value=value, low=low, high=high)


def rate(tallies: Iterable[Tally]) -> Estimate:
    """Return events per session. The interval is never narrower than the exact Poisson one."""
    clusters = _clusters(tallies)
    if len(clusters) < 2:
        return _point(clusters)
    value, margin = _with_margin(clusters)
    events, sessions = map(sum, zip(*clusters, strict=True))
    low = float(gammaincinv(events, _LOW)) / sessions if events else 0
    high = float(gammaincinv(events + 1, _HIGH)) / sessions
    return Estimate(
        value=value, low=max(min(low, value - margin), 0), high=max(high, value + margin)
    )


def _clusters(tallies: Iterable[Tally]) -> list[tuple[float, float]]:
    summed: dict[str, tuple[float, float]] = defaultdict(lambda: (0, 0))
    for cluster, total, count in tallies:
        summed[cluster] = summed[cluster][0] + total, summed[cluster][1] + count
    return [(total, count) for total, count in summed.values() if count]


def _point(clusters: list[tuple[float, float]]) -> Estimate:
    return Estimate(value=clusters[0][0] / clusters[0][1] if clusters else None)


def _with_margin(clusters: list[tuple[float, float]]) -> tuple[float, float]:
    n, size = len(clusters), sum(count for _, count in clusters)
    value = sum(total for total, _ in clusters) / size
    spread = sum((total - value * count) ** 2 for total, count in clusters) * n / (n - 1)
    return value, float(stdtrit(n - 1, _HIGH)) * math.sqrt(spread) / size
