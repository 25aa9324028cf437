"""Baselines that see how often each code occurs, and neither order nor time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from forecue.models.risk.interface import Logits, Scorer, Setup
from forecue.records.histories import Cohort, History
from forecue.stats.folds import deal_folds

_INNER_FOLDS = 5
_PENALTIES = 0.003, 0.01, 0.03, 0.1, 0.3, 1.0  # C
_MARGINS = 0.003, 0.03, 0.3  # the SVM's C
_LANDMARKS = 300  # a kernel is approximated at this many patients, so time grows linearly

Split = tuple[Any, Any]  # the rows to fit on, and the rows to check on


@dataclass(frozen=True, slots=True)
class _Fitted:
    features: Callable[[Sequence[History]], Any]
    score: Callable[[Any], Any]

    def logits(self, histories: Sequence[History]) -> Logits:
        return np.asarray(self.score(self.features(histories)) if histories else (), np.float64)


def logistic_regression(cohort: Cohort, setup: Setup) -> Scorer:
    counts = _counter(cohort)
    model = tuned_regression(counts(cohort.histories), cohort, setup.seed)
    return _Fitted(counts, model.decision_function)


def tuned_regression(features: Any, cohort: Cohort, seed: int) -> LogisticRegression:
    """Fit a row of features for each member, with the penalty that does best inside the cohort."""
    model = LogisticRegression(C=0.1, max_iter=1000)
    if splits := list(_inner_splits(cohort, seed)):
        search = GridSearchCV(model, {"C": _PENALTIES}, scoring="roc_auc", cv=splits)
        return search.fit(features, cohort.labels).best_estimator_
    return model.fit(features, cohort.labels)


def random_forest(cohort: Cohort, setup: Setup) -> Scorer:
    counts = _counter(cohort)
    model = RandomForestClassifier(300, min_samples_leaf=5, random_state=setup.seed)
    model.fit(counts(cohort.histories), cohort.labels)
    return _Fitted(counts, lambda rows: logit(model.predict_proba(rows)[:, 1].clip(1e-3, 1 - 1e-3)))


def support_vectors(cohort: Cohort, setup: Setup) -> Scorer:
    """Choose among the paper's four kernels on one inner split, which also fits Platt's scale."""
    counts, labels = _counter(cohort), np.array(cohort.labels)
    rows, everyone = counts(cohort.histories), np.arange(len(cohort))
    fitted, checked = next(_inner_splits(cohort, setup.seed), (everyone, everyone))
    trials = []
    for kernel in ("linear", "rbf", "poly", "sigmoid"):
        landmarks = min(_LANDMARKS, len(fitted))
        mapped = Nystroem(kernel, gamma=1, n_components=landmarks, random_state=setup.seed)
        space = make_pipeline(TfidfTransformer(use_idf=False), *[mapped] * (kernel != "linear"))
        points = space.fit(rows[fitted]).transform(rows)
        for margin in _MARGINS:
            machine = LinearSVC(C=margin, class_weight="balanced", dual=False)
            distances = machine.fit(points[fitted], labels[fitted]).decision_function(
                points[checked]
            )
            trials.append((roc_auc_score(labels[checked], distances), distances, space, machine))
    _, distances, space, machine = max(trials, key=lambda trial: trial[0])
    scale = LogisticRegression(C=100).fit(distances[:, None], labels[checked])
    machine.fit(space.transform(rows), labels)
    return _Fitted(
        lambda histories: machine.decision_function(space.transform(counts(histories)))[:, None],
        scale.decision_function,
    )


def _counter(cohort: Cohort) -> Callable[[Sequence[History]], Any]:
    """Return the function that counts the codes of this cohort, and no others."""
    codes = {code for history in cohort.histories for code in history.codes}
    counter = CountVectorizer(
        analyzer=lambda history: history.codes, vocabulary=sorted(codes) or [""], dtype=np.float64
    )
    return counter.transform  # type: ignore[no-any-return]


def _inner_splits(cohort: Cohort, seed: int) -> Iterator[Split]:
    """Yield the splits of whole match groups that have cases and controls on both sides."""
    folds = deal_folds(cohort.groups, _INNER_FOLDS, seed, cohort.labels)
    labels = np.array(cohort.labels)
    for fold in range(_INNER_FOLDS):
        split = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        if all(len(set(labels[side])) == 2 for side in split):
            yield split
