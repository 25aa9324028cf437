"""The small types that events and scenarios are made of."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

MAX_SESSION_S = 7 * 24 * 3600
MAX_TEXT = 10_000

Seconds = Annotated[float, Field(ge=0, le=MAX_SESSION_S)]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT)]
Name = Annotated[str, StringConstraints(min_length=1, max_length=200)]

Status = Literal["done", "ordered", "prepare", "negated", "mentioned"]
Guideline = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]{0,29}$")]
GUIDELINES = ("aha", "erc")  # a pack can add variants of these
DEFAULT_GUIDELINE = GUIDELINES[0]
AgeGroup = Literal["adult", "child", "newborn"]
Years = Annotated[float, Field(ge=0, le=130)]
Kilograms = Annotated[float, Field(ge=0.3, le=500)]
Mode = Literal["coach", "silent", "exam"]
Unit = Literal["mg", "micrograms", "g", "mL", "L", "J", "units", "mmol"]
Route = Literal[
    "IV", "IO", "IV/IO", "IM", "SC", "infusion",
    "nasal", "nebulised", "oral", "buccal", "sublingual", "rectal",
]  # fmt: skip


class Value(BaseModel):
    """Typed, frozen, and strict about unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def omissible(default: Any, description: str | None = None) -> Any:
    """Declare a field that is left out while it has its default, so that digests stay the same."""
    return Field(default, description=description, exclude_if=lambda value: value == default)


class Dose(Value):
    """An amount and how it goes in. Any part may be missing."""

    amount: float | None = Field(default=None, gt=0)
    unit: Unit | None = None
    route: Route | None = None
    per: Literal["kg", "min", "kg/min"] | None = omissible(None)

    def __str__(self) -> str:
        amount = None if self.amount is None else f"{self.amount:g}"
        unit = f"{self.unit or ''}/{self.per}" if self.per else self.unit
        return " ".join(filter(None, (amount, unit, self.route)))


class Demographics(Value):
    """What is known of the patient before anything is heard."""

    age: Years | None = Field(default=None, description="In years.")
    weight: Kilograms | None = Field(default=None, description="In kilograms.")
    group: AgeGroup | None = Field(default=None, description="Where the age is not known.")

    def __bool__(self) -> bool:
        return (self.age, self.weight, self.group) != (None, None, None)


_INTO_A_VEIN = frozenset(("IV", "IO", "IV/IO", "infusion"))


def same_route(one: Route | None, other: Route | None) -> bool:
    return one == other or (one in _INTO_A_VEIN and other in _INTO_A_VEIN)
