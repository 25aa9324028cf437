import numpy as np
import pytest

from forecue.stats.intervals import Estimate, mean, rate, share


def limits(estimate):
    return pytest.approx((estimate.value, estimate.low, estimate.high), abs=1e-3)


def test_one_value_a_cluster_gives_students_interval():
    # The standard error is 10 / sqrt(3), and t with 2 degrees of freedom is 4.3027.
    assert limits(mean([("a", 10, 1), ("b", 20, 1), ("c", 30, 1)])) == (20, -4.841, 44.841)


def test_repeating_a_clusters_values_does_not_narrow_the_interval():
    tallies = [("a", 10, 1), ("b", 20, 1), ("c", 30, 1)]
    assert mean(tallies * 50).high == pytest.approx(mean(tallies).high)


@pytest.mark.parametrize("measure", [mean, share, rate])
def test_one_cluster_has_no_interval_and_none_has_no_value(measure):
    assert measure([("a", 1, 2), ("a", 0, 2), ("b", 0, 0)]) == Estimate(value=0.25)
    assert measure([]) == Estimate()


def test_no_misses_and_no_events_still_leave_room_for_doubt():
    assert limits(share((str(i), 9, 9) for i in range(5))) == (1, 0.025 ** (1 / 5), 1)
    assert limits(rate((str(i), 0, 1) for i in range(5))) == (0, 0, -np.log(0.025) / 5)


def test_a_share_covers_the_truth_when_teams_differ():
    rng = np.random.default_rng(0)
    studies = rng.binomial(10, rng.beta(3.5, 1.5, (500, 8)))  # the true share is 0.7
    found = [share((str(i), hits, 10) for i, hits in enumerate(teams)) for teams in studies]
    assert np.mean([each.low <= 0.7 <= each.high for each in found]) >= 0.93
