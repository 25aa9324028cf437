"""How often an action came next when it stood as it does now.

A situation is a number for each history and candidate action, such as "not done yet, and the
latest step was a pulse check". Its rate is the times that the candidate followed over the times
that the situation arose. An n-gram divides by every visit to a context, so it keeps proposing what
is already done; a rate counts only the visits at which the candidate stood the same way.
"""

from dataclasses import dataclass

import numpy as np

from forecue.models.anticipator.corpus import HORIZONS, Corpus
from forecue.models.anticipator.history import NEVER, RECENT, Floats, Histories, Integers

_AGES = np.digitize(np.arange(NEVER + 1), [1, 2, 3, 4, 6, 9, 14, NEVER])
_STAGES = np.digitize(np.arange(NEVER + 1), [1, 2, 3, 5, 7, 10, 14, 19, 25, 33, 45, 64])
_LAGS = np.arange(RECENT)[:, None, None]
_SPAN = 26  # room for the situations of a kind that does not name an action
AFTER_LAST = 3  # the kind that names the latest action; those after it name earlier ones
KINDS = AFTER_LAST + RECENT


def _cells(histories: Histories) -> Integers:
    """Return where each situation is tallied. [KINDS, rows, nodes]"""
    nodes, counts, ago = histories.nodes, histories.counts, histories.ago
    done = counts > 0
    situations = np.empty((KINDS, *counts.shape), np.int64)
    situations[0] = np.minimum(counts, 5)
    situations[1] = _SPAN + _AGES[ago]
    situations[2] = 2 * _SPAN + 2 * _STAGES[counts.sum(1, keepdims=True)] + done
    # For each recent action: the candidate was never done, was done before it, or since.
    recent = histories.recent.T[:, :, None]
    situations[AFTER_LAST:] = 3 * (_SPAN + _LAGS * nodes + recent) + done + (ago <= _LAGS)
    return situations * nodes + np.arange(nodes)


@dataclass(frozen=True)
class Rates:
    """For each situation and candidate: the times it arose, then the times the candidate came."""

    tallies: Floats  # [1 + HORIZONS, situations * nodes]

    @classmethod
    def of(cls, corpus: Corpus) -> "Rates":
        size = 3 * (_SPAN + RECENT * corpus.nodes) * corpus.nodes
        cells = _cells(corpus.histories)
        weights = corpus.weights[corpus.sessions]
        rows = np.arange(len(weights))
        tallies = [
            np.bincount(hit.ravel(), np.broadcast_to(weights[:, None], hit.shape).ravel(), size)
            for hit in (cells, *(cells[:, rows, came, None] for came in corpus.targets.T))
        ]
        return cls(np.array(tallies, np.float32))

    def without(self, part: "Rates") -> "Rates":
        return Rates(np.maximum(self.tallies - part.tallies, 0))

    def read(self, histories: Histories) -> Floats:
        """Return the smoothed rate of each kind of situation. [HORIZONS, KINDS, rows, nodes]"""
        tallies = self.tallies.take(_cells(histories), axis=1)
        arose, came = tallies[0], tallies[1 : 1 + HORIZONS]
        # A rare situation leans on the first kind, which is the broadest.
        broad = (came[:, :1] + 0.5 / histories.nodes) / (arose[:1] + 1)
        rates: Floats = (came + 2 * broad) / (arose + 2)
        return rates
