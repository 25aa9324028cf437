"""What the network is shown of a history: the visited graph, and cues for each candidate."""

from dataclasses import dataclass

import numpy as np

from forecue.models.anticipator.corpus import HORIZONS, Corpus
from forecue.models.anticipator.history import RECENT, Floats, Histories, Integers
from forecue.models.anticipator.precedents import BALLOTS, Precedents
from forecue.models.anticipator.rates import KINDS, Rates

VIEWS = 5
TIMED = 6  # the cues that read the clock come last
_COUNTED = HORIZONS * (KINDS + BALLOTS)
CUES = _COUNTED + BALLOTS + 7 + TIMED


def views(histories: Histories, *, visited: bool) -> Floats:
    """Weigh the nodes of the procedure so far in VIEWS ways. [rows, VIEWS, nodes]"""
    weights = np.zeros((len(histories), VIEWS, histories.nodes), np.float32)
    lags = 3 if visited else 1
    weights[:, :lags] = histories.recent[:, :lags, None] == np.arange(histories.nodes)
    if visited:
        weights[:, 3] = histories.counts > 0
        weights[:, 4] = np.log1p(histories.counts)
        weights[:, 3:] *= min(0.5, 2.5 / histories.nodes**0.5)  # these two sum many nodes
    return weights


@dataclass(frozen=True)
class Experience:
    """The counts of a corpus, from which the cues for any history are read."""

    rates: Rates
    precedents: Precedents
    allowed: Floats | None = None

    @classmethod
    def of(cls, corpus: Corpus) -> "Experience":
        return cls(Rates.of(corpus), Precedents(corpus))

    def without(self, corpus: Corpus, sessions: Integers) -> "Experience":
        """Forget some sessions, so that their cues look as those of a new session will."""
        allowed = np.ones(len(corpus.runs), np.float32)
        allowed[sessions] = 0
        rates = self.rates.without(Rates.of(corpus.of(sessions)))
        return Experience(rates, self.precedents, allowed)

    def cues(self, histories: Histories) -> Floats:
        """Describe each candidate in terms that mean the same for all. [rows, nodes, CUES]"""
        cues = np.empty((CUES, len(histories), histories.nodes), np.float32)
        rates = self.rates.read(histories)  # [HORIZONS, KINDS, rows, nodes]
        votes = self.precedents.votes(histories, self.allowed)
        turnout = votes[0].sum(-1, keepdims=True)  # [BALLOTS, rows, 1]
        shares = (votes + rates[:, 3:4]) / (turnout + 1)
        counted = np.concatenate([rates, shares], axis=1).reshape(_COUNTED, *cues.shape[1:])
        cues[:_COUNTED] = 0.5 * np.log(counted + 1e-3) + 1.5
        cues[_COUNTED : _COUNTED + BALLOTS] = 0.4 * np.log1p(turnout) - 0.5
        _describe_standing(histories, cues[_COUNTED + BALLOTS : -TIMED])
        _describe_times(histories, cues[-TIMED:])
        return np.ascontiguousarray(cues.transpose(1, 2, 0))


def _describe_standing(histories: Histories, cues: Floats) -> None:
    counts, ago = histories.counts, histories.ago
    cues[0] = counts > 0
    cues[1] = np.log1p(counts)
    cues[2] = ago == 0
    cues[3] = ago == 1
    cues[4] = RECENT / (RECENT + ago)
    cues[5] = 0.5 * np.log1p(counts.sum(1, keepdims=True)) - 1
    cues[6] = np.arange(histories.nodes) == histories.nodes - 1


def _describe_times(histories: Histories, cues: Floats) -> None:
    """All of these are 0 where the time of the latest step is not known."""
    since = histories.seconds(histories.ago)  # [rows, nodes]
    gaps = histories.seconds(np.array([[0, 1, 2]])).T[:, :, None]  # [3, rows, 1]
    cues[0] = gaps[0] == 0
    cues[1] = gaps[1] == 0
    cues[2] = since == 0
    cues[3] = 0.3 * np.log1p(since) - 1
    cues[4:] = 0.3 * np.log1p(gaps[1:]) - 1
    cues[np.isnan(cues)] = 0
