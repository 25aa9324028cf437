"""Training a risk model to keep: it is tested, and its scores ranked, on patients held out."""

import numpy as np

from forecue.errors import ForecueError
from forecue.models.risk.dgrnn import Trained
from forecue.models.risk.ensemble import Ensemble
from forecue.models.risk.interface import Setup
from forecue.models.risk.learners import Fits
from forecue.models.risk.manifest import Tested
from forecue.models.risk.model import RiskModel
from forecue.records.histories import Cohort
from forecue.stats.folds import deal_folds
from forecue.training.risk.metrics import discrimination

PARTS = 5  # one of them is held out
FEWEST = 10  # cases, and controls
QUANTILES = 200


def train(cohort: Cohort, name: str, setup: Setup) -> RiskModel:
    """Fit the ensemble, or one DG-RNN, by its name in ``learners.MODELS``."""
    folds = deal_folds(cohort.groups, PARTS, setup.seed, cohort.labels)
    training, test = (cohort.subset(np.flatnonzero(side)) for side in (folds > 0, folds == 0))
    cases = sum(cohort.labels)
    parted = all(len(set(side.labels)) == 2 for side in (training, test))
    if min(cases, len(cohort) - cases) < FEWEST or not parted:
        raise ForecueError(
            f"The cohort has {cases} cases and {len(cohort) - cases} controls. Training needs at "
            f"least {FEWEST} of each in several match groups, and a useful model needs hundreds."
        )
    fitted = Fits(training, setup)[name]
    ensemble = Ensemble([fitted]) if isinstance(fitted, Trained) else fitted
    assert isinstance(ensemble, Ensemble)
    if not ensemble.vocabulary.entities:
        raise ForecueError("No code is shared by enough patients to learn from. Check the events.")
    return RiskModel.of(ensemble, training, _tested(ensemble, test, setup.seed))


def _tested(ensemble: Ensemble, test: Cohort, seed: int) -> Tested:
    logits, cases = ensemble.logits(test.histories), np.array(test.labels)
    measured = discrimination({"": logits}, cases, test.groups, [0] * len(test), seed)
    auroc = measured[""].auroc.estimate()
    assert auroc.value is not None
    # Between the scores, so that the file holds none that is one patient's.
    between = (np.arange(QUANTILES) + 0.5) / QUANTILES
    return Tested(
        patients=len(test),
        cases=int(cases.sum()),
        auroc=auroc.value,
        low=auroc.low,
        high=auroc.high,
        controls=tuple(np.quantile(logits[~cases], between).round(4).tolist()),
    )
