"""What teams did next at the moments most like this one.

A precedent is a moment of a training session with the same latest action. Each way of weighing the
precedents is one ballot. Those that ask for the same last two, three and four actions are n-gram
counts; the others prefer moments at which the same actions had been done, or done as lately.
"""

from dataclasses import dataclass

import numpy as np

from forecue.models.anticipator.corpus import HORIZONS, Corpus
from forecue.models.anticipator.history import NEVER, RECENT, Floats, Histories, Integers

BALLOTS = RECENT + 3
_KEPT = 768  # precedents for each action, which bounds the cost of a prediction
_FADING = np.append(0.75 ** np.arange(NEVER), 0).astype(np.float32)


def _profiles(histories: Histories) -> Floats:
    """Return what was done, and how lately. [2, rows, nodes]"""
    return np.array([histories.counts > 0, _FADING[histories.ago]], np.float32)


@dataclass(frozen=True)
class _Shelf:
    """The precedents that share one latest action."""

    earlier: Integers  # [RECENT - 1, 1, precedents]
    profiles: Floats  # [2, nodes, precedents]
    norms: Floats  # [2, 1, precedents]
    outcomes: Floats  # [precedents, HORIZONS * nodes]
    weights: Floats  # [precedents]
    sessions: Integers  # [precedents]

    def vote(self, recent: Integers, profiles: Floats, weights: Floats) -> Floats:
        ballots = np.empty((BALLOTS, len(recent), len(self.weights)), np.float32)
        ballots[0] = weights
        same = recent.T[1:, :, None] == self.earlier
        for lag in range(1, RECENT):
            np.multiply(ballots[lag - 1], same[lag - 1], out=ballots[lag])
        own = np.square(profiles).sum(-1, keepdims=True)
        apart = own + self.norms - 2 * (profiles @ self.profiles)  # [2, rows, precedents]
        # Measured from the nearest precedent, so that a long session still finds neighbours.
        apart += np.where(weights > 0, np.float32(0), np.float32(1e4))
        apart -= 0.75 * apart.min(-1, keepdims=True)
        np.minimum(apart, 12, out=apart)  # denormal floats are slow
        ballots[RECENT] = weights * np.exp(-0.8 * apart[0])
        ballots[RECENT + 1] = weights * np.exp(-3 * apart[1])
        ballots[RECENT + 2] = weights * np.exp(-0.3 * apart[0] - 1.5 * apart[1])
        return ballots @ self.outcomes  # [BALLOTS, rows, HORIZONS * nodes]


class Precedents:
    def __init__(self, corpus: Corpus) -> None:
        histories, nodes = corpus.histories, corpus.nodes
        weights = corpus.weights[corpus.sessions]
        profiles = _profiles(histories)
        # Where not all can be kept: the heaviest sessions first, and a fair sample of them.
        order = np.lexsort((np.random.default_rng(0).random(len(weights)), -weights))
        latest = histories.recent[order, 0]
        self._shelves: dict[int, _Shelf] = {}
        for action in np.unique(latest).tolist():
            rows = order[latest == action][:_KEPT]
            outcomes = corpus.targets[rows, :, None] == np.arange(nodes)
            self._shelves[action] = _Shelf(
                earlier=histories.recent[rows, 1:].T[:, None].copy(),
                profiles=profiles[:, rows].swapaxes(1, 2).copy(),
                norms=np.square(profiles[:, rows]).sum(-1)[:, None],
                outcomes=outcomes.reshape(len(rows), -1).astype(np.float32),
                weights=weights[rows],
                sessions=corpus.sessions[rows],
            )

    def votes(self, histories: Histories, allowed: Floats | None = None) -> Floats:
        """Return the votes for each candidate. [HORIZONS, BALLOTS, rows, nodes]

        `allowed` is 0 for each session that may not vote and 1 for the others.
        """
        votes = np.zeros((BALLOTS, len(histories), HORIZONS * histories.nodes), np.float32)
        recent, profiles = histories.recent, _profiles(histories)
        for action in set(recent[:, 0].tolist()) & self._shelves.keys():
            shelf, rows = self._shelves[action], np.flatnonzero(recent[:, 0] == action)
            weights = shelf.weights if allowed is None else shelf.weights * allowed[shelf.sessions]
            votes[:, rows] = shelf.vote(recent[rows], profiles[:, rows], weights)
        return votes.reshape(BALLOTS, len(histories), HORIZONS, -1).transpose(2, 0, 1, 3)
