"""A scenario: one pack, resolved for one guideline. A session pins it whole."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, Literal, Self, cast

from pydantic import Field, StringConstraints, model_validator

from forecue.procedure.concepts import Concept, ConceptId, Tag
from forecue.procedure.formulary import Drug, Formulary
from forecue.procedure.medicine import (
    ALWAYS,
    Concepts,
    Count,
    KeyTime,
    Medicine,
    Phase,
    Rule,
    State,
)
from forecue.procedure.values import (
    Demographics,
    Dose,
    Guideline,
    Name,
    Route,
    Seconds,
    Text,
    Value,
    omissible,
    same_route,
)

MAX_RUN_STEPS = 5000  # a model is fitted to hundreds of runs of a course
SCENARIO_ID = r"^[a-z0-9][a-z0-9_-]{0,59}$"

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
    routes: tuple[Route, ...] = omissible(
        (), "A dose that is known to go another way ticks nothing."
    )

    def accepts(self, dose: Dose | None) -> bool:
        route = dose.route if dose else None
        return not (route and self.routes) or any(same_route(route, own) for own in self.routes)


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
    drug: Tag | None = omissible(None, "The member of a class that is advised.")
    needs: Concepts = omissible((), "Fits while all of these are present.")
    unless: Concepts = omissible((), "Does not fit while one of these is present.")
    cap: float | None = omissible(None, "The most, of a dose for each kilogram.")
    for_children: bool = omissible(False, "Its dose is a child's, and no adult's.")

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
    unless: Concepts = omissible((), "Findings that stop it while one is present.")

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
    during: tuple[Phase, ...] = ALWAYS
    finding: ConceptId | None = Field(None, description="Only while this is present.")
    before: ConceptId | None = Field(None, description="Only until this is done.")

    def as_rule(self) -> Rule:
        return Rule(
            of=(self.concept,),
            why=self.why,
            during=self.during,
            finding=(self.finding,) if self.finding else (),
            requires=(self.before,) if self.before else (),
        )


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

    def longest_run(self) -> int:
        """Return the most steps that it can yield, with all its repeats."""
        inner = [step.longest_run() if isinstance(step, Stage) else 1 for step in self.steps]
        return max(self.times) * (max(inner) if self.order == "one" else sum(inner))


class Protocol(Value):
    """The parts of a pack that another pack can include."""

    treatments: tuple[Treatment, ...] = ()
    timers: tuple[Timer, ...] = ()
    never: tuple[Ban, ...] = ()
    rules: tuple[Rule, ...] = omissible(())
    key_times: tuple[KeyTime, ...] = omissible(())

    def references(self) -> Iterator[tuple[Location, ConceptId]]:
        """Yield each concept that is named, with the place that names it."""
        for i, treatment in enumerate(self.treatments):
            for name in filter(
                None, (treatment.concept, treatment.without, *treatment.needs, *treatment.unless)
            ):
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
                *t.unless,
            ):
                yield ("timers", i), name
        for i, ban in enumerate(self.never):
            for name in filter(None, (ban.concept, ban.finding, ban.before)):
                yield ("never", i), name
        for i, r in enumerate(self.rules):
            for name in (*r.finding, *r.unless, *r.unless_done, *r.requires, *r.after):
                yield ("rules", i), name
        for i, key_time in enumerate(self.key_times):
            for name in (key_time.concept, *key_time.instead, *key_time.after):
                yield ("key_times", i), name


class Exercise(Protocol):
    """What a pack file and the scenario resolved from it have in common."""

    id: Annotated[str, StringConstraints(pattern=SCENARIO_ID)]
    title: Name
    source: Name = Field(description="The guideline and its edition.")
    diagnosis: ConceptId | None = Field(None, description="Safety rules take it as present.")
    expects_arrest: bool = Field(False, description="One word of an arrest rhythm is believed.")
    checklist: tuple[Item, ...] = Field(min_length=1)
    patient: Demographics | None = omissible(None, "By default, an adult.")
    ordered: bool = omissible(False, "The debrief holds the team to the course's order.")
    states: dict[Tag, State] = omissible({})
    formulary: dict[Tag, Drug] = omissible({}, "Drugs that forecue's formulary lacks.")
    unconfirmed: tuple[Text, ...] = omissible((), "What no second source has confirmed.")

    def references(self) -> Iterator[tuple[Location, ConceptId]]:
        yield from super().references()
        if self.diagnosis:
            yield ("diagnosis",), self.diagnosis
        for i, item in enumerate(self.checklist):
            for name in (item.concept, *item.after, *item.unless):
                yield ("checklist", i), name
        for key, state in self.states.items():
            for name in (*state.all, *state.any, *state.absent, *state.unless):
                yield ("states", key), name


class Scenario(Exercise):
    guideline: Guideline
    bundled: bool = False
    concepts: dict[ConceptId, Concept]
    course: Stage
    medicine: Medicine | None = omissible(None, "The engine puts its own here, whatever is sent.")

    @model_validator(mode="after")
    def _names_only_its_own_concepts(self) -> Self:
        named = {name for _, name in self.references()} | set(self.course.concepts())
        if unknown := named - self.concepts.keys() - self.all_states.keys():
            raise ValueError(f"unknown concepts: {', '.join(sorted(unknown))}")
        return self

    @cached_property
    def digest(self) -> str:
        return sha256(self.model_dump_json().encode()).hexdigest()

    @property
    def hints(self) -> list[str]:
        """The rare words that a speech recogniser should expect. It may drop the last ones."""
        advised = [treatment.concept for treatment in self.treatments]
        listed = [item.concept for item in self.checklist]
        names = dict.fromkeys([*advised, *listed, *(name for _, name in self.references())])
        return [hint for name in names for hint in self.concept(name).hints]

    def __hash__(self) -> int:
        return hash(self.digest)

    def concept(self, name: str) -> Concept:
        """Look a concept up. One that only an action log names is a plain action."""
        return self.concepts.get(name) or Concept(label=name, merge_s=0)

    @cached_property
    def drugs(self) -> Formulary:
        """forecue's formulary, with the pack's own drugs."""
        shared = self.medicine.formulary if self.medicine else Formulary()
        own = {name: drug for name, drug in self.formulary.items() if name not in shared.drugs}
        return Formulary(classes=shared.classes, drugs=shared.drugs | own) if own else shared

    def drug_of(self, concept: str, named: str | None = None) -> str | None:
        """Return the formulary's id of what was given, if that is known."""
        choices = named, self.concept(concept).drug
        return next((each for each in choices if each in self.drugs.drugs), None)

    def label(self, concept: str, drug: str | None = None) -> str:
        """Name the drug, where the concept is only its class."""
        own = self.concept(concept)
        is_class = drug != own.drug or len(self.drugs.members(concept)) > 1
        is_member = drug in self.drugs.drugs and is_class
        return self.drugs.label(drug) if drug and is_member else own.label

    def tags(self, concept: str, drug: str | None = None) -> frozenset[str]:
        """Return every name under which a rule can mean this step."""
        if (concept, drug) not in self._tags:
            known = self.drug_of(concept, drug)
            members = [known] if known else self.drugs.members(concept)
            common = frozenset.intersection(*map(self.drugs.tags, members)) if members else ()
            self._tags[concept, drug] = frozenset((concept, *common))
        return self._tags[concept, drug]

    @cached_property
    def _tags(self) -> dict[tuple[str, str | None], frozenset[str]]:
        return {}

    @cached_property
    def all_rules(self) -> tuple[Rule, ...]:
        """forecue's rules, then the pack's."""
        spacing = [
            Rule(
                name="pack: too soon after the last one",
                why="the pack spaces it further apart",
                of=(each.concept,),
                during=each.during,
                interval_s=each.interval_s,
                only_asked=True,  # it paces the advice, and a simulation may run faster than life
                # A second bag may follow at once: there the interval only spaces the advice.
                advice_only=bool(each.dose and each.dose.unit in ("mL", "L", "units")),
            )
            for each in self.treatments
            if each.interval_s
        ]
        shared = self.medicine.rules if self.medicine else ()
        return *shared, *self.rules, *spacing, *(ban.as_rule() for ban in self.never)

    def shocks_before(self, drug: str) -> int:
        """Return how many shocks the first dose waits for in a shockable rhythm."""
        first = (rule for rule in self.rules_of(self.tags(drug)) if rule.dose_number == 1)
        return max((rule.after.get("shock", 0) for rule in first), default=0)

    def rules_of(self, tags: frozenset[str]) -> list[Rule]:
        if tags not in self._rules:
            self._rules[tags] = [r for r in self.all_rules if not r.of or tags.intersection(r.of)]
        return self._rules[tags]

    @cached_property
    def _rules(self) -> dict[frozenset[str], list[Rule]]:
        return {}

    def concepts_with(self, tags: tuple[str, ...]) -> frozenset[str]:
        """Return the concepts whose steps can have any of these tags."""
        if tags not in self._carriers:
            formulary = self.drugs
            drugs = {drug for drug in formulary.drugs if formulary.tags(drug).intersection(tags)}
            # An infusion runs beside the doses, and is not one of them.
            doses = {n: c for n, c in self.concepts.items() if not (c.once and c.kind == "drug")}
            own = (name for name, each in doses.items() if each.drug in drugs)
            self._carriers[tags] = frozenset((*tags, *own, *map(formulary.concept_of, drugs)))
        return self._carriers[tags]

    @cached_property
    def _carriers(self) -> dict[tuple[str, ...], frozenset[str]]:
        return {}

    @cached_property
    def all_states(self) -> dict[str, State]:
        return self.states | (self.medicine.states if self.medicine else {})

    @cached_property
    def presumed(self) -> frozenset[str]:
        """The findings that hold from the start."""
        diagnosis = self.diagnosis
        return frozenset((diagnosis, *self.concept(diagnosis).implies) if diagnosis else ())

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Copy the fields alone, since what is cached of them may no longer hold."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return cast(Self, self.model_construct(**{**fields, **(update or {})}))
