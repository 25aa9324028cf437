"""The sessions that a model learned from. Its counts are rebuilt from these when it is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecue.models.anticipator.history import Floats, Histories, Integers, Run, log_seconds
from forecue.models.files import Arrays

HORIZONS = 2  # steps ahead that are counted and predicted directly
_GRAIN = 12  # stored units in one log second
_UNKNOWN = 255


@dataclass(frozen=True)
class Corpus:
    """Sessions, each with a weight. A row is one moment of one session: see `Histories.along`."""

    runs: Sequence[Run]
    weights: Floats  # [sessions]
    nodes: int

    @classmethod
    def unpacked(cls, arrays: Arrays, nodes: int) -> "Corpus":
        actions = arrays["actions"].astype(np.int64)
        gaps = np.where(arrays["gaps"] == _UNKNOWN, np.nan, np.expm1(arrays["gaps"] / _GRAIN))
        cuts = np.flatnonzero(actions == nodes - 1) + 1
        pieces = zip(np.split(actions, cuts)[:-1], np.split(gaps, cuts)[:-1], strict=True)
        runs = [Run(each[:-1], waits[:-1].cumsum()) for each, waits in pieces]
        return cls(runs, arrays["session_weights"], nodes)

    def packed(self) -> Arrays:
        """Return the sessions end to end, with the gaps between steps rounded to about 8%.

        They are sorted by content, so that the file does not say which session did what.
        """
        order = sorted(range(len(self.runs)), key=lambda i: self.runs[i].actions.tolist())
        kept = self.of(np.array(order))
        waits = [np.diff(run.times, prepend=run.times[0], append=np.nan) for run in kept.runs]
        gaps = np.rint(log_seconds(np.concatenate(waits)) * _GRAIN)
        return {
            "actions": kept.targets[:, 0].astype(np.min_scalar_type(self.nodes)),
            "gaps": np.nan_to_num(gaps, nan=_UNKNOWN).astype(np.uint8),
            "session_weights": kept.weights,
        }

    def by_weight(self, rng: np.random.Generator) -> Integers:
        """Order the rows for when not all can be kept: heaviest first, and else at random."""
        return np.lexsort((rng.random(len(self.sessions)), -self.weights[self.sessions]))

    def of(self, sessions: Integers) -> "Corpus":
        return Corpus([self.runs[i] for i in sessions], self.weights[sessions], self.nodes)

    @cached_property
    def histories(self) -> Histories:
        return Histories.along(self.runs, self.nodes)

    @cached_property
    def sessions(self) -> Integers:
        """The session of each row. [rows]"""
        return np.repeat(np.arange(len(self.runs)), [len(run.actions) + 1 for run in self.runs])

    @cached_property
    def targets(self) -> Integers:
        """What came 1 to HORIZONS steps after each row; past the end, the boundary."""
        end = np.full(HORIZONS, self.nodes - 1)
        ended = [np.concatenate([run.actions, end]) for run in self.runs]
        ahead = [[run[h : len(run) - HORIZONS + 1 + h] for run in ended] for h in range(HORIZONS)]
        return np.stack([np.concatenate(column) for column in ahead], axis=1)  # [rows, HORIZONS]

    def transitions(self) -> Floats:
        """Count how often each node came straight after each other: Algorithm 1 of the paper."""
        after = self.targets[:, 0]
        counts = np.zeros((self.nodes, self.nodes), np.float32)  # [from, to]
        np.add.at(counts, (np.roll(after, 1), after), self.weights[self.sessions])
        return counts
