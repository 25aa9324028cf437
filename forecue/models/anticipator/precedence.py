"""Which actions come before which, however many steps lie between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecue.models.anticipator.corpus import Corpus
from forecue.models.anticipator.history import Floats, Histories

RELATIONS = 6


@dataclass(frozen=True)
class Precedence:
    """Sums over the moments at which each action came next."""

    came: Floats  # [nodes]
    done: Floats  # [other, nodes] the other action had been done
    fresh: Floats  # [other, nodes] how lately

    @classmethod
    def of(cls, corpus: Corpus) -> "Precedence":
        following = corpus.targets[:, :1] == np.arange(corpus.nodes)
        came = following * corpus.weights[corpus.sessions, None]  # [rows, nodes]
        return cls(came.sum(0), corpus.histories.done.T @ came, corpus.histories.fresh.T @ came)

    def without(self, part: "Precedence") -> "Precedence":
        came = np.maximum(self.came - part.came, 0)
        done = np.clip(self.done - part.done, 0, came)
        return Precedence(came, done, np.maximum(self.fresh - part.fresh, 0))

    @cached_property
    def _before(self) -> Floats:
        """The share of times that the other action had been done. [other, nodes]"""
        return (self.done + 0.5) / (self.came + 1)

    @cached_property
    def _by_done(self) -> tuple[Floats, Floats]:
        """Three sums that are linear in what is done: slopes, and values when nothing is."""
        # The power keeps what nearly always holds; the floor avoids slow, denormal floats.
        needs = np.maximum(self.done / (self.came + 1), 0.01) ** 8
        excludes = np.maximum((self.came - self.done) / (self.came + 1), 0.01) ** 8
        undone = np.log1p(-np.minimum(self._before, 1 - 1e-6))
        slopes = np.array([-needs, excludes, np.log(self._before) - undone])
        return slopes, np.array([needs.sum(0), 0 * self.came, undone.sum(0)])[:, None]

    @cached_property
    def _by_fresh(self) -> Floats:
        follows = (self.fresh + 0.3 / len(self.came)) / (self.fresh.sum(1, keepdims=True) + 0.3)
        usual = (self.came + 0.5) / (self.came.sum() + 1)
        return np.array([follows, np.log(follows / usual + 0.1)])  # [2, other, nodes]

    def read(self, histories: Histories) -> Floats:
        """Return how each candidate stands to the history. [RELATIONS, rows, nodes]"""
        slopes, offsets = self._by_done
        missing, barring, fit = histories.done @ slopes + offsets
        follows, lift = histories.fresh @ self._by_fresh
        return np.array(
            [
                np.log1p(missing),  # what it needs and has not been done
                np.log1p(barring),  # what has been done and rules it out
                1 - np.log1p(0.3 * (fit.max(1, keepdims=True) - fit)),  # naive Bayes on the rest
                (1 - histories.done) * self._before.T[histories.recent[:, 0]],  # it was skipped
                0.5 * np.log(follows / (histories.fresh.sum(1, keepdims=True) + 0.01) + 1e-3) + 1.5,
                0.4 * lift,
            ]
        )


def shared_words(labels: Sequence[str]) -> Floats:
    """Score pairs of labels by the rare words they share, as "cut tomato" and "place tomato" do."""
    worded = [set(re.findall(r"[^\W_]+", label.casefold())) for label in [*labels, ""]]
    columns = {word: i for i, word in enumerate(sorted(set().union(*worded)))}
    uses = np.zeros((len(worded), len(columns)), np.float32)
    for row, words in enumerate(worded):
        uses[row, [columns[word] for word in words]] = 1
    uses = uses[:, uses.sum(0) > 1]
    uses *= np.log(len(worded) / uses.sum(0))
    uses /= np.linalg.norm(uses, axis=1, keepdims=True) + 1e-6
    alike: Floats = uses @ uses.T  # [nodes, nodes]
    np.fill_diagonal(alike, 0)
    return alike
