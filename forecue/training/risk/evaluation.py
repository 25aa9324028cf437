"""Cross-validates risk models, and compares each with logistic regression and with DG-RNN."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from forecue.errors import ForecueError
from forecue.models.risk.learners import LINEAR, PAPERS
from forecue.records.histories import Cohort
from forecue.stats.bootstrap import Reals
from forecue.stats.intervals import Estimate
from forecue.training.risk.contributions import Contributions, averaged
from forecue.training.risk.fitting import Plan, scored_folds
from forecue.training.risk.folds import rows_by_fold, with_folds
from forecue.training.risk.metrics import Calibration, calibration, discrimination

PREDICTION_HEADER = "patient", "label", "match_group", "fold", "model", "score"

_FEW_CASES = 30
_TELLING_LENGTH = 0.03  # this far from chance, length may be part of what any model has learned


@dataclass(frozen=True, slots=True)
class Difference:
    auroc: Estimate
    auprc: Estimate


@dataclass(frozen=True, slots=True)
class ModelResult:
    auroc: Estimate  # the mean over folds
    auprc: Estimate
    auroc_by_fold: list[float]
    calibration: Calibration
    over: dict[str, Difference]  # paired, from each reference model
    cpu_s: float


@dataclass(frozen=True, slots=True)
class Evaluation:
    tested: Cohort  # in the order of the logits
    own_folds: bool
    models: dict[str, ModelResult]
    length: dict[str, Estimate]  # the AUROC of a history's number of events, and of its visits
    logits: Mapping[str, Reals]
    contributions: Contributions | None
    notes: list[str]

    @property
    def folds(self) -> int:
        return len(rows_by_fold(self.tested))

    def predictions(self) -> Iterator[tuple[str, int, str, int | None, str, float]]:
        """Yield a row for each model and patient, with the out-of-fold probability."""
        for name, logits in self.logits.items():
            for m, score in zip(self.tested.members, expit(logits).tolist(), strict=True):
                yield m.history.patient, int(m.case), m.group, m.fold, name, score


def evaluate(
    given: Cohort, plan: Plan, progress: Callable[[float, float], None] = lambda *_: None
) -> Evaluation:
    cohort = with_folds(given, plan.setup.seed)
    rows = rows_by_fold(cohort)
    if unknown := set(plan.only) - rows.keys():
        raise ForecueError(f"There is no fold {min(unknown)}. They are {min(rows)} to {max(rows)}.")
    rows = {fold: of for fold, of in rows.items() if fold in (plan.only or rows)}
    lopsided = sum(len({cohort.members[row].case for row in of}) < 2 for of in rows.values())
    if lopsided == len(rows):
        raise ForecueError("No fold has both cases and controls. Delete the cohort's fold column.")

    scored = []
    progress(0, len(rows))
    for each in scored_folds(cohort, list(rows), plan):
        scored.append(each)
        progress(len(scored), len(rows))
    tested = cohort.subset(row for of in rows.values() for row in of)
    logits = {name: np.concatenate([each.logits[name] for each in scored]) for name in plan.models}
    cases, groups = np.array(tested.labels), tested.groups
    folds = [fold for fold, of in rows.items() for _ in of]
    areas = discrimination(logits, cases, groups, folds, plan.setup.seed)
    models = {
        name: ModelResult(
            own.auroc.estimate(),
            own.auprc.estimate(),
            own.auroc.by_fold.tolist(),
            calibration(logits[name], cases, groups),
            {
                other: Difference(
                    (own.auroc - of.auroc).estimate(), (own.auprc - of.auprc).estimate()
                )
                for other, of in areas.items()
                if other in (LINEAR, PAPERS) and other != name
            },
            sum(each.cpu_s[name] for each in scored),
        )
        for name, own in areas.items()
    }
    rates = [patient for each in scored for patient in each.rates]
    notes = [f"Folds with one class only, left out of AUROC and AUPRC: {lopsided}."] * bool(
        lopsided
    )
    if cases.sum() < _FEW_CASES:
        notes.append(f"With {cases.sum()} cases tested, even the intervals are rough.")
    length = length_alone(tested, plan.setup.seed)
    notes += (
        f"The number of {unit} alone scores {auroc.value:.3f}, so a model may have learned how "
        "much was recorded, and not what. Match on it."
        for unit, auroc in length.items()
        if _differs_from_chance(auroc)
    )
    contributions = averaged(rates, cohort) if rates else None
    return Evaluation(tested, cohort is given, models, length, logits, contributions, notes)


def length_alone(cohort: Cohort, seed: int) -> dict[str, Estimate]:
    """Rank patients by length. Nothing is fitted, so below 0.5 means that cases are shorter."""
    lengths = {
        "events": np.array([len(each) for each in cohort.histories], np.float64),
        "visits": np.array([len(set(each.before)) for each in cohort.histories], np.float64),
    }
    folds = [member.fold or 0 for member in cohort.members]
    areas = discrimination(lengths, np.array(cohort.labels), cohort.groups, folds, seed)
    return {unit: each.auroc.estimate() for unit, each in areas.items()}


def _differs_from_chance(auroc: Estimate) -> bool:
    """Whether it is far from chance, on either side, and its interval leaves chance out."""
    ends = [end - 0.5 for end in (auroc.low, auroc.value, auroc.high) if end is not None]
    far = auroc.value is not None and abs(auroc.value - 0.5) >= _TELLING_LENGTH
    return far and min(ends) * max(ends) > 0
