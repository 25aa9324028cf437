"""Intraclass correlation: the six forms of Shrout and Fleiss (1979), with 95% intervals.

Every form is a function of four mean squares. Its interval is the same function with the mean
square between subjects divided and multiplied by quantiles of F.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtri

from forecue.errors import ForecueError

FORMS = ("ICC(2,1)", "ICC(1,1)", "ICC(3,1)", "ICC(1,k)", "ICC(2,k)", "ICC(3,k)")

_UPPER_TAIL = 0.975
_ROUNDING_NOISE = 1e-28  # in a mean square of ratings that are scaled to at most 1


@dataclass(frozen=True, slots=True)
class Icc:
    """One form. Where a number does not exist it is None, and ``reason`` says why."""

    value: float | None
    low: float | None
    high: float | None
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class _MeanSquares:
    n: int  # subjects
    k: int  # raters
    between: float  # BMS
    within: float  # WMS
    raters: float  # JMS
    error: float  # EMS


def icc(ratings: Sequence[Sequence[float]]) -> dict[str, Icc]:
    """Return each form by name, ICC(2,1) first. A row is a subject and a column is a rater."""
    squares = _mean_squares(ratings)
    if squares.between == 0:
        same = (
            "every subject has the same mean rating" if squares.within else "all ratings are equal"
        )
        return dict.fromkeys(FORMS, Icc(None, None, None, f"no variance: {same}"))
    return {form: _estimate(squares, int(form[4]), of_mean=form[6] == "k") for form in FORMS}


def _mean_squares(ratings: Sequence[Sequence[float]]) -> _MeanSquares:
    widths = {len(row) for row in ratings}
    if len(ratings) < 2 or len(widths) > 1 or min(widths) < 2:
        raise ForecueError(
            "ICC needs at least 2 subjects, each rated by the same 2 or more raters."
        )
    table = np.array(ratings, dtype=float)  # [subjects, raters]
    if not np.isfinite(table).all():
        raise ForecueError("ICC needs a number for every rating. Leave out incomplete subjects.")
    n, k = table.shape
    table /= np.abs(table).max() or 1  # ICC has no unit, and squares of large ratings overflow
    table -= table.mean()
    subjects, raters = table.mean(axis=1, keepdims=True), table.mean(axis=0)
    squares = (
        k * np.square(subjects).sum() / (n - 1),
        np.square(table - subjects).sum() / (n * (k - 1)),
        n * np.square(raters).sum() / (k - 1),
        np.square(table - subjects - raters).sum() / ((n - 1) * (k - 1)),
    )
    noise = _ROUNDING_NOISE * table.size
    return _MeanSquares(n, k, *(float(square) if square > noise else 0.0 for square in squares))


def _estimate(squares: _MeanSquares, case: int, *, of_mean: bool) -> Icc:
    value = _ratio(squares, squares.between, case, of_mean)
    if value is None:
        return Icc(None, None, None, "no variance: the estimate of the total is not above zero")
    if value == 1:
        return Icc(1.0, 1.0, 1.0)
    subjects, freedom = squares.n - 1, _error_freedom(squares, case)
    down, up = fdtri([subjects, freedom], [freedom, subjects], _UPPER_TAIL).tolist()
    low = _ratio(squares, squares.between / down, case, of_mean)
    high = _ratio(squares, squares.between * up, case, of_mean)
    # Case 2's interval is an approximation, which fails when raters disagree on a few subjects.
    if high is None or high < value:
        return Icc(value, None, None, "no interval: too few subjects for so much disagreement")
    if low is None:
        return Icc(value, None, high, "no lower limit: too few subjects for so much disagreement")
    return Icc(value, low, high)


def _ratio(squares: _MeanSquares, between: float, case: int, of_mean: bool) -> float | None:
    """Return the subjects' share of the variance of one rating, or of the mean of k."""
    error = squares.within if case == 1 else squares.error
    bias = (squares.raters - squares.error) / squares.n if case == 2 else 0
    total = between + bias if of_mean else between + (squares.k - 1) * error + squares.k * bias
    if not total > 1e-12 * error or not math.isfinite(total):
        return None
    return (between - error) / total


def _error_freedom(squares: _MeanSquares, case: int) -> float:
    n, k = squares.n, squares.k
    if case != 2:
        return (n if case == 1 else n - 1) * (k - 1)
    # Satterthwaite's approximation: BMS is written as a share of JMS plus a share of EMS.
    weight = (squares.between - squares.error) / (squares.raters + (n - 1) * squares.error)
    of_raters, of_error = weight * squares.raters, (1 + (n - 1) * weight) * squares.error
    return (k - 1) * squares.between**2 / (of_raters**2 + of_error**2 / (n - 1))
