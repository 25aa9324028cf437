"""Histories packed step by step, with no padding between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from forecue.models.risk.vocabulary import Encoded


@dataclass(frozen=True, slots=True)
class Batch:
    """Every patient's first event, then every second event, and so on.

    Within a step the longest histories come first, so those that go on are a prefix of it.
    """

    sizes: list[int]  # how many events each step has
    lengths: Tensor  # [patients], in the order given
    patient: Tensor  # [events] whose each is
    step: Tensor  # [events] and its place in that history
    rows: Tensor  # [events]
    tails: Tensor  # [events, width]
    relations: Tensor  # [events, width]
    before: Tensor  # [events]
    gaps: Tensor  # [events]

    @classmethod
    def of(cls, histories: Sequence[Encoded], device: str | torch.device = "cpu") -> Self:
        lengths = np.array([len(history) for history in histories])
        patient = np.repeat(np.arange(len(histories)), lengths)
        step = np.arange(len(patient)) - (lengths.cumsum() - lengths)[patient]
        order = np.lexsort((patient, -lengths[patient], step))
        columns = (
            np.concatenate([getattr(history, name) for history in histories])
            for name in ("rows", "tails", "relations", "before", "gaps")
        )
        packed = (torch.as_tensor(each[order], device=device) for each in (patient, step, *columns))
        return cls(np.bincount(step).tolist(), torch.as_tensor(lengths, device=device), *packed)

    def by_step(self, values: Tensor) -> tuple[Tensor, ...]:
        return torch.split(values, self.sizes)

    def padded(self, values: Tensor, fill: float = 0) -> Tensor:
        """Turn [events, ...] into [patients, steps, ...]. It has one step even with no events."""
        shape = len(self.lengths), max(len(self.sizes), 1), *values.shape[1:]
        return values.new_full(shape, fill).index_put_((self.patient, self.step), values)
