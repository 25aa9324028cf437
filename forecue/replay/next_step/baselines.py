"""The simple predictors that an anticipator has to beat. Each predicts a horizon directly."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from forecue.models.anticipator.history import Histories, Integers

Probabilities = NDArray[np.float64]  # [rows, labels]


@dataclass(frozen=True)
class Questions:
    """Histories of one step or more, and the action that came a fixed number of steps later."""

    histories: Histories
    answers: Integers


def ngram(known: Questions, asked: Histories, order: int) -> Probabilities:
    """Interpolate contexts of 0 to `order` actions with Witten-Bell weights."""
    labels, split = asked.nodes - 1, len(known.answers)
    recent = np.concatenate([known.histories.recent, asked.recent])
    estimate = np.full((len(asked), labels), 1 / labels)
    contexts = np.zeros(len(recent), np.int64)
    for length in range(order + 1):
        if length:
            longer = contexts * asked.nodes + recent[:, length - 1]
            contexts = np.unique(longer, return_inverse=True)[1]
        table = sparse.coo_array(
            (np.ones(split), (contexts[:split], known.answers)), (len(recent), labels)
        ).tocsr()
        seen = table[contexts[split:]].toarray()
        if length > 1:  # a context ends at the start of the session
            seen[asked.recent[:, length - 2] == labels] = 0
        kinds = np.maximum((seen > 0).sum(1, keepdims=True), 1)
        estimate = (seen + kinds * estimate) / (seen.sum(1, keepdims=True) + kinds)
    return estimate


def logistic(known: Questions, asked: Histories) -> Probabilities:
    """Regress on the last three actions, the counts, what was done and the number of steps."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    answers = np.unique(known.answers)
    if len(answers) < 2:  # nothing to tell apart
        return ngram(known, asked, order=0)
    # Importing scikit-learn loads another BLAS, which an outer limit does not cover.
    with threadpool_limits(1, user_api="blas"), warnings.catch_warnings():
        # A regression that stops at its limit still serves, and the user can do nothing about it.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        fitted = LogisticRegression(max_iter=500, tol=1e-3)
        fitted.fit(_regressors(known.histories), known.answers)
    estimate = np.zeros((len(asked), asked.nodes - 1))
    estimate[:, answers] = fitted.predict_proba(_regressors(asked))
    return estimate


def _regressors(histories: Histories) -> sparse.csr_array:
    counts = histories.counts[:, :-1]
    latest = [histories.recent[:, lag, None] == np.arange(counts.shape[1]) for lag in range(3)]
    blocks = [*latest, np.log1p(counts), counts > 0, np.log(counts.sum(1, keepdims=True))]
    return sparse.hstack([sparse.csr_array(b, dtype=np.float64) for b in blocks], format="csr")
