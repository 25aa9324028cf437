"""F1, precision and calibration, with 95% intervals from a bootstrap over groups of sessions."""

from dataclasses import dataclass

import numpy as np

from forecue.models.anticipator.history import Integers
from forecue.stats.bootstrap import Flags, Reals, percentile_interval, resample
from forecue.stats.intervals import Estimate

_BINS = 10


@dataclass(frozen=True, slots=True)
class Bin:
    """The predictions whose probability lay between `low` and `high`."""

    low: float
    high: float
    count: int
    predicted: float  # their mean probability
    observed: float  # the share that came true


@dataclass(frozen=True, slots=True)
class Reliability:
    """How far the stated probabilities can be trusted."""

    precision: Estimate | None  # of predictions above τ; None if there were none
    coverage: Estimate  # the share of moments with a prediction above τ
    bins: tuple[Bin, ...]  # empty ones are left out
    error: float  # the mean gap between predicted and observed, weighted by count


class Measures:
    """Every measure uses the same resamples, so differences between models are paired."""

    def __init__(self, groups: int, seed: int) -> None:
        rounds = resample(groups, groups, np.random.default_rng(abs(seed)))
        self._times = np.vstack(list(rounds))  # [1 + resamples, groups]

    def ratio(self, groups: Integers, part: Flags | Integers, whole: Flags | Integers) -> Estimate:
        """Estimate the sum of `part` over the sum of `whole`. Each has a value per row."""
        size = self._times.shape[1]
        above, below = (self._times @ np.bincount(groups, each, size) for each in (part, whole))
        return _estimate(above, below)

    def mean(self, groups: Integers, values: Flags | Integers) -> Estimate:
        return self.ratio(groups, values, np.ones(len(values), bool))

    def macro_f1(self, groups: Integers, truth: Integers, guessed: Integers) -> Estimate:
        """Average F1 over the labels that occur as targets."""
        labels = int(max(truth.max(), guessed.max())) + 1

        def totals(label: Integers, counted: Flags | None = None) -> Reals:
            table = np.bincount(groups * labels + label, counted, self._times.shape[1] * labels)
            return self._times @ table.reshape(-1, labels)  # [1 + resamples, labels]

        targets = totals(truth)
        f1 = 2 * totals(truth, truth == guessed) / np.maximum(targets + totals(guessed), 1)
        return _estimate(f1.sum(1), (targets > 0).sum(1))

    def reliability(self, groups: Integers, stated: Reals, came: Flags, tau: float) -> Reliability:
        """Judge probabilities against what came. Both are [moments, predictions at each]."""
        sure = stated > tau
        precision = self.ratio(groups, (sure & came).sum(1), sure.sum(1)) if sure.any() else None
        bins = _bins(stated.ravel(), came.ravel())
        error = sum(b.count * abs(b.predicted - b.observed) for b in bins) / stated.size
        return Reliability(precision, self.mean(groups, sure.sum(1) > 0), bins, error)


def _estimate(above: Reals, below: Reals) -> Estimate:
    ratios = above[below > 0] / below[below > 0]
    return percentile_interval(float(ratios[0]), ratios)


def _bins(stated: Reals, came: Flags) -> tuple[Bin, ...]:
    place = np.minimum((stated * _BINS).astype(np.int64), _BINS - 1)
    counts, predicted, observed = (np.bincount(place, w).tolist() for w in (None, stated, came))
    return tuple(
        Bin(i / _BINS, (i + 1) / _BINS, n, predicted[i] / n, observed[i] / n)
        for i, n in enumerate(counts)
        if n
    )
