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

    def encoded_logits(self, encoded: Sequence[Encoded]) -> Logits:
        """The amounts of n repeats add up to the root of n, so counting each feature is enough."""
        counted = (np.unique(_features(each, self.recent), return_counts=True) for each in encoded)
        sums = [self.weights[seen] @ (np.sqrt(n) * (seen // 2 != NONE)) for seen, n in counted]
        return np.array(sums, np.float64) + self.bias

    def explain_encoded(
        self, histories: Sequence[History], encoded: Sequence[Encoded]
    ) -> list[Explanation]:
        found = []
        for history, events in zip(histories, encoded, strict=True):
            features, amounts = _amounts(events, self.recent)
            terms = (self.weights[features] * amounts).sum(axis=0)  # [events, 1 + width]
            parts = terms[:, 0], terms[:, 1:].sum(1), self.bias + terms.sum(1).cumsum()
            found.append(Explanation.of(history, events.places, self.bias, np.array(parts)))
        return found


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


def _features(encoded: Encoded, recent: float) -> Features:
    entities = np.column_stack([encoded.rows, encoded.tails])
    return np.stack([2 * entities, 2 * entities * (encoded.before <= recent)[:, None] + 1])


def _amounts(encoded: Encoded, recent: float) -> tuple[Features, Logits]:
    """Return each event's features, and how much of each it adds: both [2, events, 1 + width].

    A repeat adds less than the event before it, so that n of them count as the root of n.
    """
    features = _features(encoded, recent)
    flat = features.ravel()
    order = flat.argsort(kind="stable")
    earlier = np.empty_like(flat)
    earlier[order] = np.arange(len(flat)) - np.searchsorted(flat[order], flat[order])
    amounts = (np.sqrt(earlier + 1) - np.sqrt(earlier)).reshape(features.shape)
    return features, amounts * (features // 2 != NONE)
