"""A logistic regression on codes and their graph neighbours, whose score is a sum over events."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from forecue.models.risk.explanation import Explanation
from forecue.models.risk.interface import Logits, Setup
from forecue.models.risk.vocabulary import NONE, Encoded, Vocabulary
from forecue.records.histories import Cohort, History

REPEATS = 0.5  # n events of one code count as n to this power


@dataclass(frozen=True, slots=True)
class Additive:
    vocabulary: Vocabulary
    weights: NDArray[np.float64]  # [entities + 1]
    bias: float

    def logits(self, histories: Sequence[History]) -> Logits:
        terms = (self._terms(self.vocabulary.encode(history)) for history in histories)
        return np.array([self.bias + each.sum() for each in terms])

    def explain(self, histories: Sequence[History]) -> list[Explanation]:
        found = []
        for history in histories:
            encoded = self.vocabulary.encode(history)
            terms = self._terms(encoded)
            parts = terms[:, 0], terms[:, 1:].sum(1), self.bias + terms.sum(1).cumsum()
            found.append(
                Explanation.of(history, encoded.places.tolist(), self.bias, np.array(parts))
            )
        return found

    def _terms(self, encoded: Encoded) -> Logits:
        entities, amounts = _amounts(encoded)
        return self.weights[entities] * amounts


def learn(cohort: Cohort, setup: Setup, vocabulary: Vocabulary) -> Additive:
    from scipy.sparse import csr_matrix

    from forecue.models.risk.baselines.counts import tuned_regression

    entities, amounts = zip(
        *(_amounts(vocabulary.encode(h)) for h in cohort.histories), strict=True
    )
    starts = np.cumsum([0, *(each.size for each in entities)])
    cells = np.concatenate(amounts, axis=None), np.concatenate(entities, axis=None), starts
    features = csr_matrix(cells, shape=(len(cohort), len(vocabulary.entities) + 1))
    features.sum_duplicates()
    regression = tuned_regression(features, cohort, setup.seed)
    return Additive(vocabulary, regression.coef_[0], float(regression.intercept_[0]))


def _amounts(encoded: Encoded) -> tuple[NDArray[np.int64], Logits]:
    """Return each event's code and neighbours, and how much of each it adds: [events, 1 + width].

    A repeat adds less than the event before it, so the sum so far never looks ahead.
    """
    entities = np.column_stack([encoded.rows, encoded.tails])
    flat = entities.ravel()
    order = flat.argsort(kind="stable")
    earlier = np.empty_like(flat)
    earlier[order] = np.arange(len(flat)) - np.searchsorted(flat[order], flat[order])
    amounts = ((earlier + 1) ** REPEATS - earlier**REPEATS).reshape(entities.shape)
    return entities, amounts * (entities != NONE)
