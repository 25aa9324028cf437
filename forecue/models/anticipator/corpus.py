"""The order of actions in the sessions that a model learned from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecue.models.anticipator.history import Floats, Histories, Integers, Run

HORIZONS = 2  # steps ahead that are counted and predicted directly


@dataclass(frozen=True)
class Corpus:
    """Sessions, each with a weight. A row is one moment of one session: see `Histories.along`."""

    runs: Sequence[Run]
    weights: Floats  # [sessions]
    nodes: int

    @classmethod
    def unpacked(cls, steps: Integers, weights: Floats, nodes: int) -> "Corpus":
        """Split the output of `packed` into its sessions, which have no times."""
        pieces = np.split(steps, np.flatnonzero(steps == nodes - 1) + 1)[:-1]
        runs = [Run(piece[:-1], np.full(len(piece) - 1, np.nan)) for piece in pieces]
        return cls(runs, weights, nodes)

    def packed(self) -> Integers:
        """Return all actions in a row, with the boundary after each session."""
        return self.targets[:, 0]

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
        after = self.packed()
        counts = np.zeros((self.nodes, self.nodes), np.float32)  # [from, to]
        np.add.at(counts, (np.roll(after, 1), after), self.weights[self.sessions])
        return counts
