"""A concept is one thing that a team can do or find, with the phrases that name it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo
from pydantic_core import PydanticCustomError

from forecue.procedure.phrases import checked
from forecue.procedure.values import MAX_SESSION_S, Name, Seconds, Status, Value, omissible

CONCEPT_ID = r"^[a-z][a-z0-9_]{0,59}$"


def _known(name: str, info: ValidationInfo) -> str:
    """A pack is read with its concepts as the context, so that each slip has its own line."""
    if info.context is not None and name not in info.context:
        raise PydanticCustomError("unknown_concept", "there is no such concept")
    return name


Tag = Annotated[str, StringConstraints(pattern=CONCEPT_ID)]  # a concept, a drug or a class
ConceptId = Annotated[Tag, AfterValidator(_known)]
Phrase = Annotated[str, StringConstraints(max_length=400), AfterValidator(checked)]
Ranges = tuple[tuple[float, float], ...]
Kind = Literal["drug", "action", "measurement", "finding"]

_USUAL_MERGE_S: dict[Kind, float] = {
    "drug": 100,
    "action": MAX_SESSION_S,
    "measurement": 25,
    "finding": 60,
}


class Reading(Value):
    """What a measured value shows: ``finding`` is present inside the ranges, absent outside."""

    finding: ConceptId
    ranges: Ranges
    by_unit: dict[Name, Ranges] = Field({}, description="By how the spoken unit begins.")
    child: Ranges = omissible((), "In place of `ranges`, for a child.")

    def status(self, value: float, unit: str = "", *, child: bool = False) -> Status:
        fitting = (ranges for stem, ranges in self.by_unit.items() if unit.startswith(stem))
        ranges = next(fitting, (child and self.child) or self.ranges)
        return "done" if any(low <= value < high for low, high in ranges) else "negated"


class Concept(Value):
    label: Name
    kind: Kind = "action"
    phrases: tuple[Phrase, ...] = Field((), description="Name it; the sentence gives the status.")
    stated: tuple[Phrase, ...] = Field((), description="Say, unaided, that it is done or present.")
    ordered: tuple[Phrase, ...] = Field((), description="Ask for it, unaided.")
    absent: tuple[Phrase, ...] = Field((), description="Say that it is absent or not done.")
    sounds: tuple[Name, ...] = Field((), description="Rare words, also matched by their sound.")
    hints: tuple[Name, ...] = Field((), description="Terms, or sentences, to prompt Whisper with.")
    decoys: tuple[Phrase, ...] = Field((), description="Look like it, and are not.")
    implies: tuple[ConceptId, ...] = Field((), description="Named by the same words.")
    reading: Reading | None = None
    by_saying: bool = Field(False, description="Saying it does it, even as a question or request.")
    lasting: bool = Field(False, description="A finding that holds even when told as history.")
    inserted: bool = Field(False, description='"It\'s in" can confirm it, as it can a drug.')
    shown_by: tuple[ConceptId, ...] = Field((), description="Findings that confirm an order of it.")
    merge_s: Seconds | None = Field(None, description="Said again within this, it is the same act.")
    renewed_by: tuple[ConceptId, ...] = Field((), description="After these, it is a new act.")
    more_readings: tuple[Reading, ...] = omissible((), "What else its value can show.")
    drug: Tag | None = omissible(None, "The formulary's drug that it is, unless another is named.")

    @property
    def readings(self) -> tuple[Reading, ...]:
        return (self.reading, *self.more_readings) if self.reading else self.more_readings

    @property
    def companions(self) -> tuple[str, ...]:
        """The concepts that hearing this one can also yield."""
        return (*self.implies, *(reading.finding for reading in self.readings))

    @property
    def same_within_s(self) -> float:
        return _USUAL_MERGE_S[self.kind] if self.merge_s is None else self.merge_s

    @property
    def once(self) -> bool:
        """Whether it is done once and then stays done, like attaching the pads."""
        return self.same_within_s >= MAX_SESSION_S and not self.renewed_by
