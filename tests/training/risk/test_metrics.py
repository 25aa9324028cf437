import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

from forecue.training.risk.metrics import calibration, discrimination


def sample(size, seed=0):
    rng = np.random.default_rng(seed)
    logits = rng.normal(-1, 1, size).round(1)  # with ties
    return logits, rng.random(size) < expit(logits), [str(n) for n in range(size)]


def test_areas_are_scikit_learns_averaged_over_folds():
    logits, cases, groups = sample(300)
    folds = np.arange(300) % 3
    found = discrimination({"m": logits}, cases, groups, folds, 0)["m"]
    for draws, measure in ((found.auroc, roc_auc_score), (found.auprc, average_precision_score)):
        expected = np.mean([measure(cases[folds == n], logits[folds == n]) for n in range(3)])
        assert draws.estimate().value == pytest.approx(expected)


def test_the_interval_is_as_wide_as_the_measure_varies_between_samples():
    spread = np.std([roc_auc_score(*sample(300, seed)[1::-1]) for seed in range(150)])
    logits, cases, groups = sample(300)
    found = discrimination({"m": logits}, cases, groups, [0] * 300, 0)["m"].auroc.estimate()
    assert found.high - found.low == pytest.approx(3.92 * spread, rel=0.2)


def test_copies_within_a_group_narrow_nothing_and_differences_are_paired():
    logits, cases, groups = sample(100)
    once = discrimination({"m": logits}, cases, groups, [0] * 100, 0)["m"].auroc
    models = {"m": np.tile(logits, 3), "same order": 2 * np.tile(logits, 3)}
    thrice = discrimination(models, np.tile(cases, 3), groups * 3, [0] * 300, 0)
    assert thrice["m"].auroc.estimate().low == pytest.approx(once.estimate().low)
    gap = (thrice["m"].auroc - thrice["same order"].auroc).estimate()
    assert (gap.value, gap.low, gap.high) == (0, None, None)


def test_calibration_tells_honest_scores_from_overconfident_ones():
    logits, cases, groups = sample(4000)
    honest, bold = (calibration(logits * factor, cases, groups) for factor in (1, 3))
    assert honest.slope.low < 1 < honest.slope.high
    assert honest.observed_over_expected.low < 1 < honest.observed_over_expected.high
    assert bold.slope.high < 1
    assert honest.error < 0.03 < bold.error
