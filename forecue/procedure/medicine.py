"""Clinical knowledge as data: rules, the guidelines' doses, and the times that a debrief takes."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from forecue.procedure.concepts import ConceptId, Tag
from forecue.procedure.formulary import Formulary
from forecue.procedure.values import AgeGroup, Dose, Guideline, Name, Route, Seconds, Text, Value

# "arrest" is an arrest whose rhythm is not known.
Phase = Literal["pulse", "arrest", "shockable", "non_shockable", "rosc"]
ARREST: tuple[Phase, ...] = ("arrest", "shockable", "non_shockable")
ALWAYS: tuple[Phase, ...] = ("pulse", *ARREST, "rosc")

Count = Annotated[int, Field(ge=0, le=100)]
Concepts = tuple[ConceptId, ...]

_LIMITS = "requires", "after", "interval_s", "most", "most_in_all", "most_doses"


class State(Value):
    """A condition of the patient, made of findings. It can stand wherever a finding can."""

    all: Concepts = ()
    any: Concepts = ()
    absent: Concepts = Field((), description="All of these were stated to be absent.")
    unless: Concepts = Field((), description="None of these is present.")


class Rule(Value):
    """What must not be advised or done. With no limit, it forbids the step outright."""

    why: Name
    name: Name | None = Field(None, description="Logged when it withholds advice.")
    critical: bool = Field(False, description="Breaking it caps the proposed grade.")
    advice_only: bool = Field(False, description="A team that does it is not at fault.")
    only_asked: bool = Field(False, description="The debrief asks about it, and states no fault.")
    may_prepare: bool = Field(False, description="Getting it ready breaks nothing.")

    # The steps that it is about,
    of: tuple[Tag, ...] = Field((), description="Concepts, drugs or classes. By default, all.")
    except_drugs: tuple[Tag, ...] = ()
    routes: tuple[Route, ...] = ()
    except_routes: tuple[Route, ...] = ()
    dose_number: Count | None = Field(None, description="Counted apart in arrest and with a pulse.")
    safe_up_to: Dose | None = Field(None, description="Not a dose that is known to be this small.")
    strongest_percent: float | None = Field(None, description="Only a solution above this.")

    # when it holds,
    during: tuple[Phase, ...] = ALWAYS
    ages: tuple[AgeGroup, ...] = ("adult", "child", "newborn")
    finding: Concepts = Field((), description="Only while one of these is present.")
    unless: Concepts = Field((), description="Not while one of these is present.")
    unless_done: Concepts = Field((), description="Not once one of these is done.")

    # and its limit.
    requires: Concepts = Field((), description="One of these comes first.")
    after: dict[ConceptId, Count] = Field({}, description="Counts since the arrest began.")
    interval_s: Seconds = Field(0, description="The least time between two.")
    longest_s: Seconds | None = Field(None, description="The most time between two.")
    counting: tuple[Tag, ...] = Field((), description="What the interval runs from, if not `of`.")
    most: Dose | None = Field(None, description="In one dose.")
    most_in_all: Dose | None = None
    unnamed: Dose | None = Field(None, description="What a dose of no stated amount adds to that.")
    most_doses: Count = 0

    @model_validator(mode="after")
    def _has_one_limit(self) -> Self:
        if sum(bool(getattr(self, limit)) for limit in _LIMITS) > 1:
            raise ValueError(f"a rule takes only one of {', '.join(_LIMITS)}")
        if not (self.of or self.routes):
            raise ValueError("a rule needs 'of' or 'routes'")
        if any(d and not (d.amount and d.unit) for d in (self.most, self.most_in_all)):
            raise ValueError("a limit needs an amount and a unit")
        return self

    @property
    def forbids(self) -> bool:
        return not any(getattr(self, limit) for limit in _LIMITS)

    @property
    def depends_on_phase(self) -> bool:
        return set(self.during) != set(ALWAYS)

    @property
    def logged_as(self) -> str:
        return self.name or f"pack: {self.why}"


class GuidelineDose(Value):
    """A dose that a guideline gives. Its other numbers are in the dose's unit."""

    of: Tag
    dose: Dose | None = None
    down_to: float | None = None
    up_to: float | None = None
    least: float = Field(0, description="Whatever the weight.")
    cap: float | None = Field(None, description="Whatever the weight.")
    how: Text = ""

    guideline: Guideline | None = None
    during: tuple[Phase, ...] = ALWAYS
    finding: Concepts = ()
    after_doses: Count = 0
    years: tuple[float, float] | None = None
    kilograms: tuple[float, float] | None = None


class WeightForAge(Value):
    below_years: float
    base: float
    per_year: float


class KeyTime(Value):
    """A time that the debrief takes: from the first sign to the first time a step is done."""

    concept: ConceptId
    title: Name | None = Field(None, description="By default, the concept's label.")
    instead: Concepts = Field((), description="Any of these stops the clock too.")
    after: Concepts = Field((), description="Any of these starts it. By default, the start does.")
    during: tuple[Phase, ...] = Field((), description="Or else it is timed in each arrest.")
    within_s: Seconds | None = Field(None, description="The target.")


class Medicine(Value):
    """What holds in every scenario under one guideline."""

    guideline: Guideline
    formulary: Formulary
    states: dict[Tag, State]
    rules: tuple[Rule, ...]
    adult_from_years: float
    weights: tuple[WeightForAge, ...]
    children: tuple[GuidelineDose, ...]
    adults: tuple[GuidelineDose, ...]
    arrest_times: tuple[KeyTime, ...]

    def weight_at(self, years: float) -> float | None:
        fitting = (w.base + w.per_year * years for w in self.weights if years < w.below_years)
        return next(fitting, None)
