"""What teams did next at the moments most like this one.

A precedent is a moment of a training session with the same latest action. Each way of weighing the
precedents is one ballot:

- RECENT ballots ask for the same last 1, 2, ... actions. They are n-gram counts.
- Three prefer moments at which the same actions had been done, or done as lately, or both.
- PACED ballots also prefer moments whose latest steps were as far apart in time.
"""

from dataclasses import dataclass

import numpy as np

from forecue.models.anticipator.corpus import HORIZONS, Corpus
from forecue.models.anticipator.history import RECENT, Floats, Histories, Integers

BALLOTS = RECENT + 3
PACED = 2
UNPACED = [1, BALLOTS - 1]  # the ballots that the paced ones refine
_CELLS = 36_000  # precedents times nodes for one action, which bounds the cost of a prediction
_ROWS = 32  # histories compared at once, which keeps the ballots in the processor's cache
_FAR = 12  # distances stop here, because denormal floats are slow


def _profiles(histories: Histories) -> Floats:
    return np.array([histories.done, histories.fresh])  # [2, rows, nodes]


@dataclass(frozen=True)
class _Voters:
    """The precedents that share one latest action."""

    earlier: Integers  # [RECENT - 1, 1, precedents]
    profiles: Floats  # [2, nodes, precedents]
    norms: Floats  # [2, 1, precedents]
    gaps: Floats  # [2, 1, precedents]
    sequels: Integers  # [sequels] the places in HORIZONS * nodes that any precedent votes for
    outcomes: Floats  # [precedents, sequels]
    weights: Floats  # [precedents]
    sessions: Integers  # [precedents]

    def vote(self, recent: Integers, profiles: Floats, gaps: Floats, weights: Floats) -> Floats:
        ballots = np.empty((BALLOTS + PACED, len(recent), len(weights)), np.float32)
        ballots[0] = weights
        same = recent.T[1:, :, None] == self.earlier
        for lag in range(1, RECENT):
            np.multiply(ballots[lag - 1], same[lag - 1], out=ballots[lag])

        own = np.square(profiles).sum(-1, keepdims=True)
        apart = self.norms - 2 * profiles @ self.profiles + own  # [2, rows, precedents]
        if not weights.all():
            apart[:, :, weights == 0] = np.float32(1e4)
        # Measured mostly from the nearest precedent, so that a long session still has neighbours.
        done, fresh = np.minimum(apart - 0.75 * apart.min(-1, keepdims=True), _FAR)
        ballots[RECENT:BALLOTS] = weights * np.exp([-0.8 * done, -3 * fresh, -0.3 * done - fresh])

        untimed = np.isnan(gaps[0])
        if not untimed.all():
            off = np.fmin(np.abs(gaps[:, :, None] - self.gaps), 2)  # an unknown gap is far off
            ballots[BALLOTS:] = ballots[UNPACED] * np.exp([-10 * off[0], -2 * off[0] - off[1]])
        ballots[BALLOTS:, untimed] = 0
        votes = ballots.reshape(-1, len(weights)) @ self.outcomes
        return votes.reshape(len(ballots), len(recent), -1)  # [ballots, rows, sequels]


class Precedents:
    def __init__(self, corpus: Corpus) -> None:
        histories, nodes = corpus.histories, corpus.nodes
        weights, profiles = corpus.weights[corpus.sessions], _profiles(histories)
        order = corpus.by_weight(np.random.default_rng(0))
        latest = histories.recent[order, 0]
        self._voters: dict[int, _Voters] = {}
        for action in set(latest.tolist()):
            rows = order[latest == action][: max(_CELLS // nodes, 200)]
            places = corpus.targets[rows] + nodes * np.arange(HORIZONS)
            sequels = np.bincount(places.ravel()).nonzero()[0]
            self._voters[action] = _Voters(
                earlier=histories.recent[rows, 1:].T[:, None].copy(),
                profiles=profiles[:, rows].swapaxes(1, 2).copy(),
                norms=np.square(profiles[:, rows]).sum(-1)[:, None],
                gaps=histories.gaps[:, None, rows].copy(),
                sequels=sequels,
                outcomes=(places[:, :, None] == sequels).any(1).astype(np.float32),
                weights=weights[rows],
                sessions=corpus.sessions[rows],
            )

    def votes(self, histories: Histories, allowed: Floats | None = None) -> Floats:
        """Return the votes for each candidate. [HORIZONS, BALLOTS + PACED, rows, nodes]

        `allowed` is 0 for each session that may not vote and 1 for the others.
        """
        shape = BALLOTS + PACED, len(histories)
        votes = np.zeros((*shape, HORIZONS * histories.nodes), np.float32)
        recent, profiles, gaps = histories.recent, _profiles(histories), histories.gaps
        for action in set(recent[:, 0].tolist()) & self._voters.keys():
            voters, (asking,) = self._voters[action], (recent[:, 0] == action).nonzero()
            weights = (
                voters.weights if allowed is None else voters.weights * allowed[voters.sessions]
            )
            for start in range(0, len(asking), _ROWS):
                rows = asking[start : start + _ROWS]
                cast = voters.vote(recent[rows], profiles[:, rows], gaps[:, rows], weights)
                votes[:, rows[:, None], voters.sequels] = cast
        return votes.reshape(*shape, HORIZONS, -1).transpose(2, 0, 1, 3)
