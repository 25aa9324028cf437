"""A scenario: one pack, resolved for one guideline. A session pins it whole."""

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from forecue.procedure.concepts import Concept, ConceptId
from forecue.procedure.values import Dose, Guideline, Name, Seconds, Text, Value

# "arrest" is an arrest whose rhythm is not known.
Phase = Literal["pulse", "arrest", "shockable", "non_shockable", "rosc"]
ARREST: tuple[Phase, ...] = ("arrest", "shockable", "non_shockable")

SCENARIO_ID = r"^[a-z0-9][a-z0-9_-]{0,59}$"

Count = Annotated[int, Field(ge=0, le=100)]
Concepts = tuple[ConceptId, ...]
Location = tuple[str | int, ...]


class Item(Value):
    """A line of the checklist, ticked when its concept is done for the ``nth`` time."""

    concept: ConceptId
    text: Name
    nth: Annotated[Count, Field(ge=1)] = 1
    # When the debrief expects it. A timer that makes it due always does.
    optional: bool = Field(False, description="Expected only if a timer makes it due.")
    during: tuple[Phase, ...] = Field((), description="Expected only if the case reaches these.")
    for_s: Seconds = Field(0, description="How long the phases of `during` must last.")
    after: Concepts = Field((), description="Expected only once any of these is done or found.")
    unless: Concepts = Field((), description="Any of these takes its place.")


class Treatment(Value):
    """How a concept is advised. The first one that fits is used; with none, it is not advised."""

    concept: ConceptId
    during: tuple[Phase, ...] = ("pulse",)
    after_doses: Count = Field(0, description="Fits once this many have been given.")
    without: ConceptId | None = Field(None, description="Fits once this is stated to be absent.")
    dose: Dose | None = None
    how: Text = ""
    preparation_s: Seconds | None = Field(None, description="Lets the model advise it.")
    interval_s: Seconds = Field(0, description="The least time between two.")

    @property
    def fully_dosed(self) -> bool:
        return bool(self.dose and self.dose.amount and self.dose.unit and self.dose.route)


class Timer(Value):
    """Advice from the guideline, timed from something that the team did or found."""

    advise: ConceptId
    why: Name
    after: Concepts = Field(min_length=1, description="Any of these starts the clock.")
    restart: bool = Field(True, description="Whether a later one starts it again.")
    met_by: Concepts = Field((), description="Stop the clock, as the advised action does.")
    prepare_s: Seconds | None = None
    due_s: Seconds | None = None
    until_s: Seconds | None = None
    during: tuple[Phase, ...] = ("pulse",)
    at_least: dict[ConceptId, Count] = Field({}, description="Counted since the arrest began.")
    at_most: dict[ConceptId, Count] = Field({}, description="Counted since the arrest began.")
    needs: Concepts = Field((), description="Findings that must all be present.")
    resolved_by: Concepts = Field((), description="Stops when the last of these stated is absent.")

    @model_validator(mode="after")
    def _fires(self) -> Self:
        if self.prepare_s is None and self.due_s is None:
            raise ValueError("a timer needs prepare_s or due_s")
        if self.until_s is not None and self.until_s <= max(self.prepare_s or 0, self.due_s or 0):
            raise ValueError("until_s must come after prepare_s and due_s")
        return self


class Ban(Value):
    """A pack's own safety rule: never advise ``concept`` while all its conditions hold."""

    concept: ConceptId
    why: Name
    during: tuple[Phase, ...] = ("pulse", *ARREST, "rosc")
    finding: ConceptId | None = Field(None, description="Only while this is present.")
    before: ConceptId | None = Field(None, description="Only until this is done.")


class Stage(Value):
    """A stretch of the expected course, from which the pack's model is fitted."""

    steps: tuple["ConceptId | Stage", ...] = Field(min_length=1)
    order: Literal["fixed", "any", "one"] = "fixed"
    chance: float = Field(1, gt=0, le=1)
    times: tuple[Count, Count] = (1, 1)
    wait_s: Seconds = Field(0, description="The usual pause before it.")

    def concepts(self) -> Iterator[ConceptId]:
        for step in self.steps:
            yield from step.concepts() if isinstance(step, Stage) else [step]


class Protocol(Value):
    """The parts of a pack that another pack can include."""

    treatments: tuple[Treatment, ...] = ()
    timers: tuple[Timer, ...] = ()
    never: tuple[Ban, ...] = ()

    def references(self) -> Iterator[tuple[Location, ConceptId]]:
        """Yield each concept that is named, with the place that names it."""
        for i, treatment in enumerate(self.treatments):
            for name in filter(None, (treatment.concept, treatment.without)):
                yield ("treatments", i), name
        for i, t in enumerate(self.timers):
            for name in (
                t.advise,
                *t.after,
                *t.met_by,
                *t.at_least,
                *t.at_most,
                *t.needs,
                *t.resolved_by,
            ):
                yield ("timers", i), name
        for i, ban in enumerate(self.never):
            for name in filter(None, (ban.concept, ban.finding, ban.before)):
                yield ("never", i), name


class Exercise(Protocol):
    """What a pack file and the scenario resolved from it have in common."""

    id: Annotated[str, StringConstraints(pattern=SCENARIO_ID)]
    title: Name
    source: Name = Field(description="The guideline and its edition.")
    diagnosis: ConceptId | None = Field(None, description="Safety rules take it as present.")
    expects_arrest: bool = Field(False, description="One word of an arrest rhythm is believed.")
    checklist: tuple[Item, ...] = Field(min_length=1)

    def references(self) -> Iterator[tuple[Location, ConceptId]]:
        yield from super().references()
        if self.diagnosis:
            yield ("diagnosis",), self.diagnosis
        for i, item in enumerate(self.checklist):
            for name in (item.concept, *item.after, *item.unless):
                yield ("checklist", i), name


class Scenario(Exercise):
    guideline: Guideline
    bundled: bool = False
    concepts: dict[ConceptId, Concept]
    course: Stage

    @model_validator(mode="after")
    def _names_only_its_own_concepts(self) -> Self:
        named = {name for _, name in self.references()} | set(self.course.concepts())
        if unknown := named - self.concepts.keys():
            raise ValueError(f"unknown concepts: {', '.join(sorted(unknown))}")
        return self

    @cached_property
    def digest(self) -> str:
        return sha256(self.model_dump_json().encode()).hexdigest()

    @property
    def hints(self) -> list[str]:
        """The rare words that a speech recogniser should expect. It may drop the last ones."""
        listed = [] if self.bundled else [item.concept for item in self.checklist]
        names = dict.fromkeys([*listed, *self.concepts])
        return [hint for name in names for hint in self.concepts[name].hints]

    def __hash__(self) -> int:
        return hash(self.digest)

    def concept(self, name: str) -> Concept:
        """Look a concept up. One that only an action log names is a plain action."""
        return self.concepts.get(name) or Concept(label=name, merge_s=0)
