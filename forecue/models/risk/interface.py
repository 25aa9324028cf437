"""What DG-RNN and every baseline have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from forecue.records.histories import Cohort, History, Triple

Preset = Literal["default", "paper"]
Logits = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Setup:
    """What a model is given beside its cohort. It chooses all else inside that cohort."""

    graph: Sequence[Triple] = ()  # joined to the ICD hierarchy, which every model gets
    preset: Preset = "default"
    seed: int = 0
    device: str = "cpu"


class Scorer(Protocol):
    def logits(self, histories: Sequence[History]) -> Logits:
        """Return the log-odds of being a case, at the share of cases that it was trained on."""


Learner = Callable[[Cohort, Setup], Scorer]
