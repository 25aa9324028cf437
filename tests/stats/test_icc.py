import math
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.errors import ForecueError
from forecue.stats.icc import Icc, icc

SHROUT_FLEISS = [
    [9, 2, 5, 8],
    [6, 1, 3, 2],
    [8, 4, 6, 8],
    [7, 1, 2, 6],
    [10, 5, 6, 9],
    [6, 2, 4, 7],
]

tables = st.integers(2, 4).flatmap(
    lambda k: st.lists(st.lists(st.integers(0, 5), min_size=k, max_size=k), min_size=2, max_size=6)
)


# The intervals are those that R's psych::ICC prints for this table.
@pytest.mark.parametrize(
    ("form", "value", "low", "high"),
    [
        ("ICC(1,1)", 0.1657, -0.133, 0.723),
        ("ICC(2,1)", 0.2898, 0.019, 0.761),
        ("ICC(3,1)", 0.7148, 0.342, 0.946),
        ("ICC(1,k)", 0.4428, -0.884, 0.912),
        ("ICC(2,k)", 0.6201, 0.071, 0.927),
        ("ICC(3,k)", 0.9093, 0.676, 0.986),
    ],
)
def test_the_1979_example_gives_its_published_values_and_intervals(form, value, low, high):
    result = icc(SHROUT_FLEISS)[form]
    assert result.value == pytest.approx(value, abs=5e-5)
    assert (result.low, result.high) == pytest.approx((low, high), abs=5e-4)


def test_absolute_agreement_of_single_raters_comes_first():
    assert next(iter(icc(SHROUT_FLEISS))) == "ICC(2,1)"


def test_perfect_agreement_is_one():
    assert set(icc([[0.1] * 3, [0.7] * 3]).values()) == {Icc(1, 1, 1)}


def test_a_constant_bias_spoils_agreement_but_not_consistency():
    result = icc([[1, 3], [2, 4], [3, 5]])
    assert result["ICC(3,1)"] == Icc(1, 1, 1)
    assert result["ICC(2,1)"].value == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("ratings", "reason"),
    [
        ([[0, 0], [0, 0]], "all ratings are equal"),
        ([[0.1] * 3] * 7, "all ratings are equal"),
        ([[0.1, 0.7], [0.7, 0.1], [0.4, 0.4]], "every subject has the same mean rating"),
    ],
)
def test_no_variance_is_undefined_with_the_reason(ratings, reason):
    assert set(icc(ratings).values()) == {Icc(None, None, None, f"no variance: {reason}")}


@pytest.mark.parametrize(("scale", "shift"), [(1e200, 0), (1e-200, 0), (1, 1e8)])
def test_the_unit_and_the_zero_of_the_scale_do_not_matter(scale, shift):
    moved = icc([[rating * scale + shift for rating in row] for row in SHROUT_FLEISS])
    for form, expected in icc(SHROUT_FLEISS).items():
        assert astuple(moved[form]) == pytest.approx(astuple(expected), abs=1e-6)


@given(tables)
def test_every_number_is_finite_and_ordered_or_absent_with_a_reason(ratings):
    for result in icc(ratings).values():
        numbers = [n for n in (result.low, result.value, result.high) if n is not None]
        assert all(math.isfinite(number) and number <= 1 for number in numbers)
        assert numbers == sorted(numbers)
        assert (len(numbers) == 3) == (result.reason is None)


@pytest.mark.parametrize(
    "ratings", [[], [[1, 2]], [[1], [2]], [[1, 2], [1, 2, 3]], [[1, 2], [3, math.nan]]]
)
def test_an_incomplete_table_is_refused(ratings):
    with pytest.raises(ForecueError, match="ICC needs"):
        icc(ratings)
