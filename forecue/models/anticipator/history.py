"""What is known of a session at one moment, as arrays.

Actions are numbered 0 to ``nodes - 2``. The last node is the boundary: the start of a session
when it is read from a history, and the end when it is predicted.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from forecue.procedure.traces import Step

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

WINDOW = 256  # older steps are forgotten, which bounds the cost of a prediction
RECENT = 4  # steps whose exact order is read
NEVER = 2 * WINDOW  # how many steps ago an action that was not done is said to be
_FADING = np.pad(0.72 ** np.arange(40, dtype=np.float32), (0, NEVER))


@dataclass(frozen=True)
class Run:
    """One session's steps as numbers. A time that is not known is NaN."""

    actions: Integers  # [steps]
    times: NDArray[np.float64]  # [steps]

    @classmethod
    def of(cls, steps: Iterable[Step], codes: Mapping[str, int]) -> "Run":
        """Encode the steps. One that the model does not know counts as unheard."""
        known = [step for step in steps if step.action in codes]
        times = np.array([step.start_s for step in known], dtype=np.float64)
        return cls(
            np.array([codes[step.action] for step in known], dtype=np.int64),
            np.where(np.abs(times) < 1e15, times, np.nan),
        )

    def padded(self, before: int, boundary: int) -> "Run":
        return Run(
            np.concatenate([np.full(before, boundary), self.actions]),
            np.concatenate([np.full(before, np.nan), self.times]),
        )


@dataclass(frozen=True)
class Histories:
    """A batch of histories. Each row ends with its latest step, after boundary padding."""

    actions: Integers  # [rows, width]
    times: NDArray[np.float64]  # [rows, width]
    nodes: int

    @classmethod
    def after(cls, run: Run, nodes: int) -> "Histories":
        """Return the one history that holds the whole run."""
        whole = run.padded(RECENT, nodes - 1)
        return cls(whole.actions[None, -WINDOW:], whole.times[None, -WINDOW:], nodes)

    @classmethod
    def along(cls, runs: Sequence[Run], nodes: int) -> "Histories":
        """Return the history after 0, 1, ... all steps of each run in turn."""
        width = min(WINDOW, RECENT + max(len(run.actions) for run in runs))
        padded = [run.padded(width, nodes - 1) for run in runs]
        return cls(
            np.concatenate([sliding_window_view(run.actions, width) for run in padded]),
            np.concatenate([sliding_window_view(run.times, width) for run in padded]),
            nodes,
        )

    def __len__(self) -> int:
        return len(self.actions)

    def take(self, rows: Integers | slice) -> "Histories":
        return Histories(self.actions[rows], self.times[rows], self.nodes)

    def joined(self, other: "Histories") -> "Histories":
        actions = np.concatenate([self.actions, other.actions])
        return Histories(actions, np.concatenate([self.times, other.times]), self.nodes)

    def thinned(self, rng: np.random.Generator) -> "Histories":
        """Take 10 to 70% of the steps out of each row, but never the latest."""
        heard = rng.random(self.actions.shape) > rng.uniform(0.1, 0.7, (len(self), 1))
        heard[:, -1] = True
        closed = np.arange(len(self))[:, None], np.argsort(heard, axis=1, kind="stable")
        actions = np.where(heard, self.actions, self.nodes - 1)[closed]
        return Histories(actions, np.where(heard, self.times, np.nan)[closed], self.nodes)

    def followed_by(self, rows: Integers, actions: Integers) -> "Histories":
        """Return the given rows, each after one more action at a time that is not known."""
        longer = np.concatenate([self.actions[rows], actions[:, None]], axis=1)[:, -WINDOW:]
        return Histories(longer, np.full(longer.shape, np.nan), self.nodes)

    @cached_property
    def recent(self) -> Integers:
        """The latest actions, newest first. [rows, RECENT]"""
        return self.actions[:, : -RECENT - 1 : -1]

    @cached_property
    def _cells(self) -> Integers:
        return (self.actions + self.nodes * np.arange(len(self))[:, None]).ravel()

    @cached_property
    def counts(self) -> Integers:
        """How often each action was done. [rows, nodes]"""
        counts = np.bincount(self._cells, minlength=len(self) * self.nodes).reshape(-1, self.nodes)
        counts[:, -1] = 0
        return counts

    @cached_property
    def ago(self) -> Integers:
        """Steps since each action was last done: 0 for the latest, else NEVER. [rows, nodes]"""
        ago = np.full((len(self), self.nodes), NEVER)
        ages = np.arange(self.actions.shape[1] - 1, -1, -1)
        np.minimum.at(ago.ravel(), self._cells, np.tile(ages, len(self)))
        ago[:, -1] = NEVER
        return ago

    @cached_property
    def done(self) -> Floats:
        return (self.counts > 0).astype(np.float32)  # [rows, nodes]

    @cached_property
    def fresh(self) -> Floats:
        """1 for the latest action, fading to 0 for those done long ago or never. [rows, nodes]"""
        return _FADING[self.ago]

    @cached_property
    def since(self) -> Floats:
        """Log seconds from each action's last start to the latest step, else NaN. [rows, nodes]"""
        width = self.times.shape[1]
        then = self.times[np.arange(len(self))[:, None], np.maximum(width - 1 - self.ago, 0)]
        return log_seconds(np.where(self.ago < width, self.times[:, -1:] - then, np.nan))

    @cached_property
    def gaps(self) -> Floats:
        """Log seconds before the latest step, and before the one before it, else NaN. [2, rows]"""
        return log_seconds(self.times[:, :-3:-1] - self.times[:, -2:-4:-1]).T


def log_seconds(seconds: NDArray[np.float64]) -> Floats:
    """Compress a duration. One that runs backwards, as a late report's can, counts as 0."""
    return np.log1p(np.minimum(np.maximum(seconds, 0), 1e9)).astype(np.float32)
