"""What a risk model's file says about it. Reading this needs no torch."""

from pydantic import Field

from forecue.models.files import ModelFiles
from forecue.procedure.values import Name, Value
from forecue.records.histories import TimeUnit, least_before

FORMAT = 1  # raise it with any change to the manifest or the arrays


class Shape(Value):
    dim: int = Field(ge=1, le=4096)
    graph: bool = True  # without it, DG-RNN-nk
    pooling: bool = True  # without it, DG-RNN-np
    time: bool = True
    dropout: float = 0


class Tested(Value):
    """How the model did on patients whom it was not trained on."""

    patients: int
    cases: int
    auroc: float
    low: float | None
    high: float | None
    controls: tuple[float, ...] = Field(description="Quantiles of their logits, evenly spaced.")


class Manifest(Value):
    """It holds no patient's id, record or score."""

    format: int = FORMAT
    outcome: Name
    outcome_codes: tuple[str, ...]
    unit: TimeUnit
    hold_off: float
    stalest: float = Field(description="The longest usual time from a last event to its index.")
    synthetic: bool
    patients: int
    cases: int
    tested: Tested
    shape: Shape
    networks: int = Field(ge=1, le=100)
    codes: tuple[str, ...]
    nodes: tuple[str, ...]
    relations: tuple[str, ...]
    width: int
    terms: tuple[str, ...] = Field(description="The names that the array of triples refers to.")

    @property
    def lead(self) -> int:
        """How far before its index a history ends, at the least."""
        return least_before(self.hold_off)


FILES = ModelFiles("risk", "a risk model", Manifest, FORMAT)
