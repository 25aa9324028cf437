"""The case as it ran: the facts in time order, the patient's phases, and what went unheard."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby, pairwise
from math import inf
from typing import Literal

from forecue.packs.medicine import begin_with_medicine
from forecue.procedure.bounds import Bounds
from forecue.procedure.clock import Clock
from forecue.procedure.corrections import without_corrections
from forecue.procedure.events import (
    ActionRecorded,
    ActionRetracted,
    AnyEvent,
    ChartRead,
    MicrophoneChanged,
    PatientDescribed,
    SessionEnded,
    SessionStarted,
)
from forecue.procedure.medicine import ARREST, Phase
from forecue.procedure.patient import Patient
from forecue.procedure.safety import Step
from forecue.procedure.scenario import Scenario
from forecue.procedure.state import Procedure, evolve
from forecue.procedure.summary import patient_is_erased

_HINDSIGHT_S = 300  # what is heard this soon after a step can explain it

Cause = Literal["paused", "silent", "unplugged"]


@dataclass(frozen=True, slots=True)
class Span:
    phase: Phase
    start_s: float
    end_s: float


@dataclass(frozen=True, slots=True)
class Deafness:
    """A stretch in which nothing could be heard."""

    cause: Cause
    start_s: float
    end_s: float


@dataclass(frozen=True, slots=True)
class Act:
    """The ``nth`` time that a concept was done or found, and the patient just before it."""

    action: ActionRecorded
    nth: int
    state: Procedure

    @property
    def before(self) -> Patient:
        return self.state.patient

    @property
    def time_s(self) -> float:
        return self.action.time_s


@dataclass(frozen=True)
class Case:
    states: Sequence[Procedure]  # at the start, and after each fact
    facts: Sequence[ActionRecorded]
    deaf: Sequence[Deafness]
    end_s: float

    @property
    def scenario(self) -> Scenario:
        return self.states[0].scenario

    @property
    def start_s(self) -> float:
        return self.states[0].clock_s

    @cached_property
    def acts(self) -> Mapping[str, Sequence[Act]]:
        acts: dict[str, list[Act]] = defaultdict(list)
        for state, fact in zip(self.states, self.facts, strict=False):
            if fact.status == "done":
                acts[fact.concept].append(Act(fact, len(acts[fact.concept]) + 1, state))
        return dict(acts)

    @cached_property
    def spans(self) -> Sequence[Span]:
        changes = [next(same) for _, same in groupby(self.states, lambda s: s.patient.phase)]
        starts = [self.start_s]
        for before, state in pairwise(changes):
            # An arrest dates from its rhythm, even if a later sign was needed to believe it.
            begins = state.patient.in_arrest and not before.patient.in_arrest
            time_s = state.patient.arrest_began.time_s if begins else state.clock_s
            starts.append(max(time_s, starts[-1]))
        limits = pairwise([*starts, self.end_s])
        return [Span(s.patient.phase, *each) for s, each in zip(changes, limits, strict=True)]

    @property
    def arrests(self) -> list[list[Span]]:
        runs = groupby(self.spans, lambda span: span.phase in ARREST)
        return [list(spans) for arrested, spans in runs if arrested]

    def act(self, concept: str, nth: int = 1) -> Act | None:
        return next(iter(self.acts.get(concept, ())[nth - 1 : nth]), None)

    def first(self, concepts: Iterable[str], from_s: float = 0) -> Act | None:
        acts = (act for name in concepts for act in self.acts.get(name, ()) if act.time_s >= from_s)
        return min(acts, key=lambda act: act.time_s, default=None)

    def step(self, act: Act) -> Step:
        """Return an act as the rules judge it."""
        action, first = act.action, act.before.facts + 1
        # A drug that was given before anyone spoke of the allergy may be what caused it.
        told = tuple(each for each in act.state.allergies if each.time_s <= act.time_s)
        last = bisect_right(self.facts, act.time_s + _HINDSIGHT_S, key=lambda fact: fact.time_s)
        later = frozenset(fact.concept for fact in self.facts[first:last] if fact.status == "done")
        about = action.concept, action.drug, action.dose
        return Step(
            *about,
            "done",
            replace(act.state, allergies=told),
            Clock(act.time_s),
            action.mg_per_ml,
            later,
        )

    def instead_of(self, concept: str, nth: int = 1) -> Act | None:
        """Return what took a step's place on the checklist, as glucagon does for glucose."""
        own = (i for i in self.scenario.checklist if (i.concept, i.nth) == (concept, nth))
        return self.first(name for item in own for name in item.unless)

    def dosed_in_arrest_before(self, act: Act) -> bool:
        earlier = self.acts[act.action.concept][: act.nth - 1]
        return any(each.before.in_arrest for each in earlier)

    def was_deaf(self, from_s: float, to_s: float) -> bool:
        return any(gap.start_s < to_s and gap.end_s > from_s for gap in self.deaf)

    def label(self, concept: str) -> str:
        return self.scenario.concept(concept).label


def case_of(started: SessionStarted, events: Sequence[AnyEvent], *, as_heard: bool) -> Case:
    kinds = ActionRecorded | ActionRetracted | ChartRead | PatientDescribed
    kept = without_corrections(events) if as_heard else events
    lines = [event for event in kept if isinstance(event, kinds)]
    bounds = Bounds.of(started.options, events)
    first = replace(begin_with_medicine(started), bounds=bounds, clock_s=bounds.start_s)
    last = reduce(evolve, lines, first)
    facts = [fact for fact in last.history if bounds.holds(fact)]
    # In hindsight the patient's record and age were there all along, and no order is waiting.
    known = {
        name: getattr(last, name) for name in ("charted_allergies", "charted_child", "described")
    }
    if patient_is_erased(events):  # release 0.1.0 left the drugs that were ruled out in the log
        known["charted_allergies"] = frozenset()
    states = [replace(first, allergies=last.allergies, **known)]
    for fact in facts:
        patient = states[-1].patient.after(fact)
        states.append(
            replace(states[-1], patient=patient, clock_s=max(fact.time_s, bounds.start_s))
        )
    ends = [e.time_s for e in events if isinstance(e, SessionEnded)] or [e.time_s for e in events]
    end_s = max(min(max(ends), bounds.end_s or inf), states[-1].clock_s)
    changes = sorted(
        (e for e in events if isinstance(e, MicrophoneChanged)), key=lambda e: e.time_s
    )
    return Case(states, facts, list(_deafness(changes, end_s)), end_s)


def _deafness(changes: Iterable[MicrophoneChanged], end_s: float) -> Iterator[Deafness]:
    """A pause and a fault can overlap, and each has its own end."""
    paused = False
    fault: Cause | None = None
    gap: Deafness | None = None
    for change in changes:
        match change.state:
            case "paused" | "resumed":
                paused = change.state == "paused"
            case "silent" | "unplugged":
                fault = change.state
            case "restored":
                fault = None
        if gap is None and (fault or paused):
            gap = Deafness(fault or "paused", change.time_s, end_s)
        elif gap and not (fault or paused):
            yield replace(gap, end_s=change.time_s)
            gap = None
    if gap and gap.start_s < end_s:
        yield gap
