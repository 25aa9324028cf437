"""A logistic regression on codes and their graph neighbours, whose score is a sum over events."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from forecue.models.risk.explanation import Explanation
from forecue.models.risk.interface import Logits, Setup
from forecue.models.risk.vocabulary import NONE, Encoded, Vocabulary
from forecue.records.histories import Cohort, History

Features = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Additive:
    """Each code and neighbour has one weight for any time, and another for when it is recent."""

    vocabulary: Vocabulary
    weights: NDArray[np.float64]  # [2 (entities + 1)]
    bias: float
    recent: float  # up to this long before the index

    def logits(self, histories: Sequence[History]) -> Logits:
        terms = (self._terms(self.vocabulary.encode(history)) for history in histories)
        return np.array([self.bias + each.sum() for each in terms])

    def explain(self, histories: Sequence[History]) -> list[Explanation]:
        found = []
        for history in histories:
            encoded = self.vocabulary.encode(history)
            terms, places = self._terms(encoded), encoded.places.tolist()
            parts = terms[:, 0], terms[:, 1:].sum(1), self.bias + terms.sum(1).cumsum()
            found.append(Explanation.of(history, places, self.bias, np.array(parts)))
        return found

    def _terms(self, encoded: Encoded) -> Logits:
        features, amounts = _amounts(encoded, self.recent)
        terms: Logits = (self.weights[features] * amounts).sum(axis=0)  # [events, 1 + width]
        return terms


def learn(cohort: Cohort, setup: Setup, vocabulary: Vocabulary) -> Additive:
    from scipy.sparse import csr_matrix
    from threadpoolctl import threadpool_limits

    from forecue.models.risk.baselines.counts import tuned_regression

    recent = float(np.median([history.before[-1] for history in cohort.histories if history] or 0))
    rows = (_amounts(vocabulary.encode(history), recent) for history in cohort.histories)
    features, amounts = zip(*rows, strict=True)
    starts = np.cumsum([0, *(each.size for each in features)])
    cells = np.concatenate(amounts, axis=None), np.concatenate(features, axis=None), starts
    table = csr_matrix(cells, shape=(len(cohort), 2 * (len(vocabulary.entities) + 1)))
    table.sum_duplicates()
    table.eliminate_zeros()
    with threadpool_limits(1):
        regression = tuned_regression(table, cohort, setup.seed)
    return Additive(vocabulary, regression.coef_[0], float(regression.intercept_[0]), recent)


def _amounts(encoded: Encoded, recent: float) -> tuple[Features, Logits]:
    """Return each event's features, and how much of each it adds: both [2, events, 1 + width].

    A repeat adds less than the event before it, so that n of them count as the root of n.
    """
    entities = np.column_stack([encoded.rows, encoded.tails])
    lately = entities * (encoded.before <= recent)[:, None]
    features = np.stack([2 * entities, 2 * lately + 1])
    flat = features.ravel()
    order = flat.argsort(kind="stable")
    earlier = np.empty_like(flat)
    earlier[order] = np.arange(len(flat)) - np.searchsorted(flat[order], flat[order])
    amounts = (np.sqrt(earlier + 1) - np.sqrt(earlier)).reshape(features.shape)
    return features, amounts * (features // 2 != NONE)
