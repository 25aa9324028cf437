"""A score taken apart: what each event of a history adds to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from forecue.models.risk.interface import Logits
from forecue.records.histories import History


@dataclass(frozen=True, slots=True)
class Explanation:
    """Each array has one value for each event of the history. An unread event adds nothing."""

    bias: float
    record: Logits  # the paper's Q for the event itself
    graph: Logits  # and for what the graph attention made of it
    so_far: Logits  # the logit once each event has been read

    @property
    def logit(self) -> float:
        return float(self.bias + self.record.sum() + self.graph.sum())

    @property
    def raised(self) -> float:
        """The sum of all that raised the score, by which Eq. 6 divides."""
        return float(self.record.clip(min=0).sum() + self.graph.clip(min=0).sum())

    @property
    def rates(self) -> Logits:
        """Eq. 6, or zeros where nothing raised the score."""
        return (self.record + self.graph) / (self.raised or np.inf)

    @property
    def graph_share(self) -> float:
        return float(self.graph.clip(min=0).sum() / (self.raised or np.inf))

    def by_code(self, history: History) -> dict[str, tuple[float, float]]:
        """Return each code's contribution and its rate, summed over its events."""
        sums: dict[str, float] = defaultdict(float)
        for code, term in zip(history.codes, (self.record + self.graph).tolist(), strict=True):
            sums[code] += term
        raised = self.raised or np.inf
        return {code: (total, total / raised) for code, total in sums.items()}

    @classmethod
    def of(cls, history: History, places: NDArray[np.int64], bias: float, terms: Logits) -> Self:
        """Spread [record, graph, so far] of the events that were read over the whole history."""
        spread = np.zeros((3, len(history)))
        spread[:, places] = terms
        read = np.searchsorted(places, np.arange(len(history)), side="right")
        return cls(bias, spread[0], spread[1], np.append(bias, terms[2])[read])

    @classmethod
    def blend(cls, parts: Sequence[Self], weights: Logits) -> Self:
        bias, record, graph, so_far = (
            weights @ np.array([getattr(part, name) for part in parts])
            for name in ("bias", "record", "graph", "so_far")
        )
        return cls(float(bias), record, graph, so_far)
