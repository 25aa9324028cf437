"""What the network is shown of a history: the visited graph, and cues for each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from forecue.models.anticipator.corpus import HORIZONS, Corpus
from forecue.models.anticipator.history import RECENT, Floats, Histories, Integers
from forecue.models.anticipator.precedence import RELATIONS, Precedence, shared_words
from forecue.models.anticipator.precedents import BALLOTS, PACED, UNPACED, Precedents
from forecue.models.anticipator.rates import KINDS, Rates

VIEWS = 5
_AHEAD = KINDS + BALLOTS + 2  # the cues that open the list, once for each horizon
_GUESS = np.array(  # weights on those
    [*[0.8 / KINDS] * KINDS, 0, *[1.4 / (BALLOTS - 1)] * (BALLOTS - 1), 0.8, 0], np.float32
)
_STANDING = 7
TIMED = 6 + HORIZONS * PACED + PACED  # the cues that read the clock close the list
CUES = HORIZONS * (_AHEAD + 2) + BALLOTS + RELATIONS + 3 + _STANDING + TIMED


def views(histories: Histories, *, visited: bool) -> Floats:
    """Weigh the nodes of the procedure so far in VIEWS ways. [rows, VIEWS, nodes]"""
    weights = np.zeros((len(histories), VIEWS, histories.nodes), np.float32)
    lags = 3 if visited else 1
    weights[:, :lags] = histories.recent[:, :lags, None] == np.arange(histories.nodes)
    if visited:
        weights[:, 3] = histories.done
        weights[:, 4] = np.log1p(histories.counts)
        weights[:, 3:] *= min(0.5, 2.5 / histories.nodes**0.5)  # these two sum many nodes
    return weights


def first_guess() -> Floats:
    """Return weights on the cues that predict fairly well untrained. [CUES, HORIZONS]

    They average the counts and trust the session's own habits. Starting here matters most when
    there are too few sessions to learn that.
    """
    weights = np.zeros((CUES, HORIZONS), np.float32)
    weights[: HORIZONS * _AHEAD] = np.kron(np.eye(HORIZONS), _GUESS).T
    return weights


@dataclass(frozen=True, slots=True)
class Reading:
    cues: Floats  # [rows, nodes, CUES] in terms that mean the same for every candidate
    sequels: Floats  # [rows, HORIZONS, nodes] what plainly follows the latest action


@dataclass(frozen=True)
class Experience:
    """The counts of a corpus, from which the cues for any history are read."""

    rates: Rates
    precedence: Precedence
    precedents: Precedents
    words: Floats  # [nodes, nodes]
    allowed: Floats | None = None

    @classmethod
    def of(cls, corpus: Corpus, labels: Sequence[str]) -> "Experience":
        words = shared_words(labels)
        return cls(Rates.of(corpus), Precedence.of(corpus), Precedents(corpus), words)

    def without(self, corpus: Corpus, sessions: Integers) -> "Experience":
        """Forget some sessions, so that their cues look as those of a new session will."""
        part, allowed = corpus.of(sessions), np.ones(len(corpus.runs), np.float32)
        allowed[sessions] = 0
        return replace(
            self,
            rates=self.rates.without(Rates.of(part)),
            precedence=self.precedence.without(Precedence.of(part)),
            allowed=allowed,
        )

    def read(self, histories: Histories) -> Reading:
        """Describe each candidate. The constants bring each cue to about the range -1 to 1."""
        rates = self.rates.read(histories)  # [HORIZONS, KINDS, rows, nodes]
        votes = self.precedents.votes(histories, self.allowed)
        turnout = votes[0].sum(-1, keepdims=True)  # [BALLOTS + PACED, rows, 1]
        shares = _shares(votes[:, :BALLOTS], turnout[:BALLOTS], rates)
        habits = _habits(histories)  # [HORIZONS, rows, nodes]
        repeats = habits.sum(-1, keepdims=True)
        pieces = [
            0.5 * np.log(np.concatenate([rates, shares], axis=1) + 1e-3) + 1.5,
            np.log((habits + 0.7) / (repeats * shares[:, 0] + 0.7))[:, None],  # against others'
            (habits / (repeats + 0.5))[:, None],
        ]
        ahead: Floats = np.concatenate(pieces, axis=1)  # [HORIZONS, _AHEAD, rows, nodes]
        unpaced = shares[:, UNPACED] + 1e-3
        paced = (votes[:, BALLOTS:] / unpaced + 1) / (turnout[BALLOTS:] + 1)
        blocks = [
            *ahead,
            *_consensus(ahead),
            0.4 * np.log1p(turnout[:BALLOTS]) - 0.5,
            self.precedence.read(histories),
            np.log(rates[:1, 3].sum(-1, keepdims=True)),  # low when the usual sequels are done
            2 * self.words[histories.recent.T[:2]],
            _standing(histories),
            _times(histories),
            *np.log(paced),  # 0 without times, like the rest of the TIMED cues
            0.4 * np.log1p(turnout[BALLOTS:]),
        ]
        cues, filled = np.empty((CUES, len(histories), histories.nodes), np.float32), 0
        for block in blocks:
            cues[filled : filled + len(block)] = block
            filled += len(block)
        return Reading(cues.transpose(1, 2, 0), shares[:, 0].swapaxes(0, 1))


def _shares(votes: Floats, turnout: Floats, rates: Floats) -> Floats:
    """Turn votes into probabilities, leaning on broader evidence where they are few."""
    shares = (votes + rates[:, 3:4]) / (turnout + 1)
    # Witten-Bell: a context that has had many different sequels leans more on the shorter one.
    kinds = np.minimum(votes[:, :RECENT], 1).sum(-1, keepdims=True) + 1e-3
    total = turnout[:RECENT] + kinds
    own, lean = votes[:, :RECENT] / total, kinds / total
    shorter = rates[:, 0] / rates[:, 0].sum(-1, keepdims=True)
    for order in range(RECENT):
        shorter = shares[:, order] = own[:, order] + lean[:, order] * shorter
    return shares


def _consensus(ahead: Floats) -> tuple[Floats, Floats]:
    """Return the first guess for each candidate, and for the favourite. [HORIZONS, rows, nodes]

    The scorer sees one candidate at a time, so only this tells it how strong the rivals are.
    """
    scores = np.einsum("c,hcrn->hrn", _GUESS, ahead)
    odds = np.exp(np.maximum(scores - scores.max(-1, keepdims=True), -30))
    favourite = 1 / odds.sum(-1, keepdims=True)
    return 2 * odds * favourite, 2 * favourite - 1


def _habits(histories: Histories) -> Floats:
    """Count what followed the latest action earlier in this session. [HORIZONS, rows, nodes]"""
    actions = histories.actions
    latest = np.where(actions[:, -1:] == histories.nodes - 1, -1, actions[:, -1:])
    rows, places = (actions[:, :-1] == latest).nonzero()
    visits_since = np.searchsorted(rows, rows, "right") - 1 - np.arange(len(rows))
    weights = (0.85 ** np.minimum(visits_since, 50)).astype(np.float32)
    habits = np.zeros((HORIZONS, len(histories), histories.nodes), np.float32)
    for ahead, habit in enumerate(habits, start=1):
        seen = places + ahead < actions.shape[1]
        np.add.at(habit, (rows[seen], actions[rows[seen], places[seen] + ahead]), weights[seen])
    return habits


def _standing(histories: Histories) -> Floats:
    counts, ago = histories.counts, histories.ago
    cues = np.zeros((_STANDING, *counts.shape), np.float32)
    cues[0] = histories.done
    cues[1] = np.log1p(counts)
    cues[2] = ago == 0
    cues[3] = ago == 1
    cues[4] = RECENT / (RECENT + ago)
    cues[5] = 0.5 * np.log1p(counts.sum(1, keepdims=True)) - 1
    cues[6, :, -1] = 1  # the end of the session
    return cues


def _times(histories: Histories) -> Floats:
    since, gaps = histories.since, histories.gaps[:, :, None]
    cues = np.empty((6, *since.shape), np.float32)
    cues[0] = np.isfinite(histories.times[:, -1:])
    cues[1] = gaps[0] == 0
    cues[2] = since == 0
    cues[3] = 0.3 * since - 1
    cues[4:] = 0.3 * gaps - 1
    cues[np.isnan(cues)] = 0
    return cues
