"""The small types that events and scenarios are made of."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

MAX_SESSION_S = 7 * 24 * 3600
MAX_TEXT = 10_000

Seconds = Annotated[float, Field(ge=0, le=MAX_SESSION_S)]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT)]
Name = Annotated[str, StringConstraints(min_length=1, max_length=200)]

Status = Literal["done", "ordered", "prepare", "negated", "mentioned"]
Guideline = Literal["aha", "erc"]
DEFAULT_GUIDELINE: Guideline = "aha"
Mode = Literal["coach", "silent", "exam"]
Unit = Literal["mg", "micrograms", "g", "mL", "L", "J", "units", "mmol"]
Route = Literal[
    "IV", "IO", "IV/IO", "IM", "SC", "infusion",
    "nasal", "nebulised", "oral", "buccal", "sublingual", "rectal",
]  # fmt: skip


class Value(BaseModel):
    """Typed, frozen, and strict about unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Dose(Value):
    """An amount as it was spoken or reported. Any part may be missing."""

    amount: float | None = Field(default=None, gt=0)
    unit: Unit | None = None
    route: Route | None = None

    def __str__(self) -> str:
        amount = None if self.amount is None else f"{self.amount:g}"
        return " ".join(filter(None, (amount, self.unit, self.route)))
