"""Discrimination and calibration, with 95% intervals that keep match groups whole."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from forecue.stats import intervals
from forecue.stats.bootstrap import Flags, Reals, percentile_interval, resample
from forecue.stats.intervals import Estimate

_BINS, _FEWEST_IN_BIN = 10, 20


@dataclass(frozen=True, slots=True)
class Draws:
    """A measure on the sample and on each resample. All models get the same resamples."""

    by_fold: Reals  # [folds]
    resampled: Reals  # [resamples] of the mean over folds

    def __sub__(self, other: "Draws") -> "Draws":
        return Draws(self.by_fold - other.by_fold, self.resampled - other.resampled)

    def estimate(self) -> Estimate:
        return percentile_interval(float(self.by_fold.mean()), self.resampled)


@dataclass(frozen=True, slots=True)
class Discrimination:
    auroc: Draws
    auprc: Draws


@dataclass(frozen=True, slots=True)
class Calibration:
    brier: Estimate
    observed_over_expected: Estimate  # cases, over the sum of the stated probabilities
    slope: Estimate  # of the outcome on the stated probability; below 1 is overconfident
    error: float  # the mean gap in the curve
    curve: tuple[tuple[float, float], ...]  # stated and observed, in bins of equal size


def discrimination(
    logits: Mapping[str, Reals],
    cases: Flags,
    groups: Sequence[str],
    folds: Sequence[int],
    seed: int,
) -> dict[str, Discrimination]:
    """Average over the folds with both classes. Scores of two folds are never compared."""
    rng, in_fold, names = np.random.default_rng(seed), np.array(folds), np.array(groups)
    measured, resamplable = [], True
    for fold in np.unique(in_fold):
        if len(set(cases[rows := in_fold == fold])) == 2:
            resamplable &= len(set(names[rows])) > 1
            rounds = [
                [_areas(each[rows], cases[rows], weights) for each in logits.values()]
                for weights in _weights(names[rows], rng)
            ]
            measured.append(np.concatenate(rounds, axis=2))
    areas = np.ma.masked_invalid(measured)  # [folds, models, 2, 1 + resamples]

    def draws(of: np.ma.MaskedArray) -> Draws:
        resampled = of[:, 1:].mean(axis=0).compressed() if resamplable else np.zeros(0)
        return Draws(of[:, 0].compressed(), resampled)

    return {
        name: Discrimination(draws(areas[:, at, 0]), draws(areas[:, at, 1]))
        for at, name in enumerate(logits)
    }


def calibration(logits: Reals, cases: Flags, groups: Sequence[str]) -> Calibration:
    stated = expit(logits)
    centred = stated - stated.mean()

    def ratio(above: Reals | Flags, below: Reals, least: float = 0) -> Estimate:
        return intervals.mean(zip(groups, above.tolist(), below.tolist(), strict=True), least)

    count = min(max(len(stated) // _FEWEST_IN_BIN, 1), _BINS)
    # Equal scores share a bin, or the order of the rows would part their cases from their controls.
    place = np.searchsorted(np.quantile(stated, np.arange(1, count) / count), stated)
    bins = [place == each for each in np.unique(place)]
    curve = tuple((float(stated[rows].mean()), float(cases[rows].mean())) for rows in bins)
    gaps = [abs(said - seen) for said, seen in curve]
    return Calibration(
        ratio((stated - cases) ** 2, np.ones(len(stated))),
        ratio(cases, stated),
        ratio(centred * (cases - cases.mean()), centred**2, -np.inf)
        if stated.std() > 1e-6
        else Estimate(),
        float(np.average(gaps, weights=[rows.sum() for rows in bins])),
        curve,
    )


def _weights(groups: NDArray[np.str_], rng: np.random.Generator) -> Iterator[Reals]:
    """Yield how often each row is drawn, [resamples, rows], starting with the sample itself."""
    _, group_at = np.unique(groups, return_inverse=True)
    count = group_at.max() + 1
    # Drawing one fewer (Rao and Wu) keeps the intervals of small folds wide enough.
    return (times[:, group_at] for times in resample(count, max(count - 1, 1), rng))


def _areas(scores: Reals, cases: Flags, weights: Reals) -> Reals:
    """Return AUROC and average precision under each row of weights: [2, resamples]."""
    order = np.argsort(-scores)
    starts = np.flatnonzero(np.diff(scores[order], prepend=np.inf))  # of each run of ties
    hits, misses = (
        np.add.reduceat(weights[:, order] * side[order], starts, axis=1) for side in (cases, ~cases)
    )
    found, flagged = hits.cumsum(axis=1), (hits + misses).cumsum(axis=1)
    total = np.where(misses.any(axis=1) & hits.any(axis=1), found[:, -1], np.nan)
    auroc = (misses * (found - hits / 2)).sum(axis=1) / (total * misses.sum(axis=1))
    return np.stack([auroc, (hits * found / np.maximum(flagged, 1)).sum(axis=1) / total])
