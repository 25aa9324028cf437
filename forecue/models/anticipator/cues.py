"""What the network is shown of a history: the visited graph, and cues for each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from forecue.models.anticipator.corpus import HORIZONS, Corpus
from forecue.models.anticipator.history import RECENT, Floats, Histories, Integers
from forecue.models.anticipator.precedence import RELATIONS, Precedence, shared_words
from forecue.models.anticipator.precedents import BALLOTS, PACED, UNPACED, Precedents
from forecue.models.anticipator.rates import AFTER_LAST, KINDS, Rates

VIEWS = 5

# The cues that are counted for each horizon, with their weights in the first guess.
_COUNTED: dict[str, list[float]] = {
    "rates": [0.8 / KINDS] * KINDS,
    "votes": [0, *[1.4 / (BALLOTS - 1)] * (BALLOTS - 1)],
    "habit_against_other_teams": [0.8],
    "habit": [0],
}
_GUESS = np.concatenate(list(_COUNTED.values()), dtype=np.float32)

# Every cue by name, with how many numbers it has. Saved models depend on this order.
_WIDTHS = {
    "counted": HORIZONS * len(_GUESS),
    "first_guess": HORIZONS,
    "favourite": HORIZONS,
    "turnout": BALLOTS,
    "precedence": RELATIONS,
    "usual_sequels_left": 1,
    "words_shared_with_last_two": 2,
    "done": 1,
    "times_done": 1,
    "was_last": 1,
    "was_last_but_one": 1,
    "recency": 1,
    "steps_so_far": 1,
    "is_the_end": 1,
    # From here on they read the clock, and are 0 without it.
    "has_times": 1,
    "last_two_at_once": 1,
    "done_just_now": 1,
    "time_since_done": 1,
    "last_two_gaps": 2,
    "paced_votes": HORIZONS * PACED,
    "paced_turnout": PACED,
}
_PLACES = {
    name: slice(end - width, end)
    for (name, width), end in zip(_WIDTHS.items(), accumulate(_WIDTHS.values()), strict=True)
}
CUES = sum(_WIDTHS.values())
TIMED = slice(_PLACES["has_times"].start, CUES)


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
    weights[_PLACES["counted"]] = np.kron(np.eye(HORIZONS), _GUESS).T
    return weights


@dataclass(frozen=True, slots=True)
class Evidence:
    cues: Floats  # [rows, nodes, CUES] in terms that mean the same for every candidate
    sequels: Floats  # [rows, HORIZONS, nodes] how often each action followed the latest one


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

    def read(self, histories: Histories) -> Evidence:
        """Describe each candidate. The constants bring each cue to about the range -1 to 1."""
        rates = self.rates.read(histories)  # [HORIZONS, KINDS, rows, nodes]
        votes = self.precedents.votes(histories, self.allowed)
        turnout = votes[0].sum(-1, keepdims=True)  # [BALLOTS + PACED, rows, 1]
        shares = _shares(votes[:, :BALLOTS], turnout[:BALLOTS], rates)
        habits = _habits(histories)[:, None]  # [HORIZONS, 1, rows, nodes]
        repeats = habits.sum(-1, keepdims=True)
        each_horizon = {
            "rates": 0.5 * np.log(rates + 1e-3) + 1.5,
            "votes": 0.5 * np.log(shares + 1e-3) + 1.5,
            "habit_against_other_teams": np.log((habits + 0.7) / (repeats * shares[:, :1] + 0.7)),
            "habit": habits / (repeats + 0.5),
        }
        counted = np.concatenate([each_horizon[name] for name in _COUNTED], axis=1)
        paced = (votes[:, BALLOTS:] / (shares[:, UNPACED] + 1e-3) + 1) / (turnout[BALLOTS:] + 1)
        named = {
            "counted": counted.reshape(-1, *counted.shape[2:]),
            **_consensus(counted),
            "turnout": 0.4 * np.log1p(turnout[:BALLOTS]) - 0.5,
            "precedence": self.precedence.read(histories),
            "usual_sequels_left": np.log(rates[0, AFTER_LAST].sum(-1, keepdims=True)),
            "words_shared_with_last_two": 2 * self.words[histories.recent.T[:2]],
            **_standing(histories),
            **_times(histories),
            "paced_votes": np.log(paced).reshape(-1, *paced.shape[2:]),
            "paced_turnout": 0.4 * np.log1p(turnout[BALLOTS:]),
        }
        cues = np.empty((CUES, len(histories), histories.nodes), np.float32)
        for name, place in _PLACES.items():
            cues[place] = named[name]
        return Evidence(cues.transpose(1, 2, 0), shares[:, 0].swapaxes(0, 1))


def _shares(votes: Floats, turnout: Floats, rates: Floats) -> Floats:
    """Turn votes into probabilities, leaning on broader evidence where they are few."""
    shares = (votes + rates[:, AFTER_LAST, None]) / (turnout + 1)
    # Witten-Bell: a context that has had many different sequels leans more on the shorter one.
    kinds = np.minimum(votes[:, :RECENT], 1).sum(-1, keepdims=True) + 1e-3
    total = turnout[:RECENT] + kinds
    own, lean = votes[:, :RECENT] / total, kinds / total
    shorter = rates[:, 0] / rates[:, 0].sum(-1, keepdims=True)
    for order in range(RECENT):
        shorter = shares[:, order] = own[:, order] + lean[:, order] * shorter
    return shares


def _consensus(counted: Floats) -> dict[str, Floats]:
    """Return the first guess for each candidate, and for the favourite. [HORIZONS, rows, nodes]

    The scorer sees one candidate at a time, so only this tells it how strong the rivals are.
    """
    scores = np.einsum("c,hcrn->hrn", _GUESS, counted)
    odds = np.exp(np.maximum(scores - scores.max(-1, keepdims=True), -30))
    favourite = 1 / odds.sum(-1, keepdims=True)
    return {"first_guess": 2 * odds * favourite, "favourite": 2 * favourite - 1}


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


def _standing(histories: Histories) -> dict[str, ArrayLike]:
    counts, ago = histories.counts, histories.ago
    return {
        "done": histories.done,
        "times_done": np.log1p(counts),
        "was_last": ago == 0,
        "was_last_but_one": ago == 1,
        "recency": RECENT / (RECENT + ago),
        "steps_so_far": 0.5 * np.log1p(counts.sum(1, keepdims=True)) - 1,
        "is_the_end": np.arange(histories.nodes) == histories.nodes - 1,
    }


def _times(histories: Histories) -> dict[str, ArrayLike]:
    since, gaps = histories.since, histories.gaps[:, :, None]
    return {
        "has_times": np.isfinite(histories.times[:, -1:]),
        "last_two_at_once": gaps[0] == 0,
        "done_just_now": since == 0,
        "time_since_done": np.where(np.isnan(since), 0, 0.3 * since - 1),
        "last_two_gaps": np.where(np.isnan(gaps), 0, 0.3 * gaps - 1),
    }
