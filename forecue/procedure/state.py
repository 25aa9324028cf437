"""The state of a procedure, and ``evolve``, which folds events into it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import attrgetter
from typing import TypeVar

from forecue.procedure.age import Size, size_of
from forecue.procedure.bounds import Bounds
from forecue.procedure.clock import Clock
from forecue.procedure.events import (
    ActionRecorded,
    ActionRetracted,
    AdviceKind,
    AdvisoryAnswered,
    AdvisoryClosed,
    AdvisoryIssued,
    AdvisoryWithheld,
    AnyEvent,
    ChartRead,
    CompressionsChanged,
    MicrophoneChanged,
    Options,
    PatientDescribed,
    ScenarioBounded,
    SceneChanged,
    SessionEnded,
    SessionStarted,
    StepsPredicted,
)
from forecue.procedure.patient import Patient
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import AgeGroup, Demographics

# An order takes this long to carry out. Unconfirmed after that, it may have been carried out.
ORDER_GRACE_S = 45
MAX_LAPSED = 100
MAX_DOUBTS = 20

AdviceKey = tuple[str, AdviceKind]
Versions = tuple[ActionRecorded | None, ...]  # as first recorded, then after each correction
Key = TypeVar("Key")
Item = TypeVar("Item")

_time_of = attrgetter("time_s")
_AN_ADULT = Demographics.model_construct()


@dataclass(frozen=True, slots=True)
class Order:
    """An order that nobody has confirmed."""

    first: ActionRecorded
    latest: ActionRecorded  # its read-back, or the order said again


@dataclass(frozen=True, slots=True)
class Procedure:
    scenario: Scenario
    options: Options
    patient: Patient
    clock_s: float = 0
    ended: bool = False
    deaf: bool = False  # the microphone is paused or unplugged
    compressions: CompressionsChanged | None = None  # the latest start or stop of a bout
    lines: tuple[Versions, ...] = ()  # of the timeline, by their ids
    bout_began_s: float = 0  # the latest one, even if it has stopped
    history: tuple[ActionRecorded, ...] = ()  # the patient's facts, in time order
    orders: Mapping[str, Order] = field(default_factory=dict)
    lapsed: tuple[Order, ...] = ()  # the last few that were never confirmed, and ordered anew
    earlier: Mapping[str, ActionRecorded] = field(default_factory=dict)  # doses told as history
    doubts: tuple[ActionRecorded, ...] = ()  # the last few steps that may have been done
    bounds: Bounds = field(default_factory=Bounds)
    described: Demographics | None = None  # by the instructor, during the session
    charted_child: Demographics | None = None
    allergies: tuple[ActionRecorded, ...] = ()  # as heard in the room
    charted_allergies: frozenset[str] = frozenset()  # as the health record has them
    prediction: StepsPredicted | None = None
    outdated: bool = False  # whether an action has come since the prediction
    standing: Mapping[AdviceKey, AdvisoryIssued] = field(default_factory=dict)
    withheld: Mapping[AdviceKey, str] = field(default_factory=dict)
    dismissed: frozenset[AdviceKey] = frozenset()  # until the action is done or the phase changes

    @property
    def allergens(self) -> frozenset[str]:
        return self.charted_allergies.union(each.drug or each.concept for each in self.allergies)

    @property
    def size(self) -> Size:
        medicine, options = self.scenario.medicine, self.options
        assert medicine is not None
        given = self.described
        if given is None and (options.age is not None or options.weight):
            known = self.charted_child or self.scenario.patient or _AN_ADULT
            # A weight alone leaves a child a child, and may still show that an adult is none.
            young = known.age is not None and known.age < medicine.adult_from_years
            age = known.age if young and options.age is None else options.age
            given = Demographics(age=age, weight=options.weight, group=self._pack_group)
        given = given or self.charted_child or self.scenario.patient or _AN_ADULT
        # A mother's team speaks of her baby.
        settled = self.described is not None or "postpartum" in self.scenario.presumed
        return size_of(medicine, given, self.patient, believe_speech=not settled)

    @property
    def _pack_group(self) -> AgeGroup | None:
        group = self.scenario.patient.group if self.scenario.patient else None
        return None if group == "adult" else group

    def is_running(self, clock: Clock) -> bool:
        """Whether the scenario is under way, and this is no pre-brief or debrief."""
        start_s, end_s = self.bounds.start_s, self.bounds.end_s
        return not clock.before(start_s) and (end_s is None or clock.before(end_s))


def begin(started: SessionStarted) -> Procedure:
    scenario, options = started.scenario, started.options
    return Procedure(scenario, options, Patient(scenario.expects_arrest), bounds=Bounds.of(options))


def evolve(state: Procedure, event: AnyEvent) -> Procedure:
    """Return the state after one event. Reads no clock and no file."""
    if event.time_s > state.clock_s:
        state = replace(state, clock_s=event.time_s)
    match event:
        case ActionRecorded():
            state, line = _with_line(state, event)
            return _with_fact(_with_request(state, line), line)
        case ActionRetracted():
            return _retracted(state, event)
        case AdvisoryAnswered(answer="dismissed") if (event.concept, event.kind) in state.standing:
            keys: set[AdviceKey] = {(event.concept, event.kind), (event.concept, "prepare")}
            return replace(state, dismissed=state.dismissed | keys)
        case ChartRead():
            allergies = frozenset(event.allergies)
            return replace(state, charted_allergies=allergies, charted_child=event.child)
        case PatientDescribed():
            return replace(state, described=event.patient)
        case ScenarioBounded() | SceneChanged():
            return _bounded(state, state.bounds.after(event))
        case StepsPredicted():
            return replace(state, prediction=event, outdated=False)
        case AdvisoryIssued():
            key = event.concept, event.kind
            standing = {**state.standing, key: event}
            return replace(state, standing=standing, withheld=_without(state.withheld, key))
        case AdvisoryWithheld():
            withheld = {**state.withheld, (event.concept, event.kind): event.rule}
            return replace(state, withheld=withheld)
        case AdvisoryClosed():
            return replace(state, standing=_without(state.standing, (event.concept, event.kind)))
        case MicrophoneChanged(state="paused" | "unplugged"):
            return replace(state, deaf=True)
        case MicrophoneChanged(state="resumed" | "restored"):
            return replace(state, deaf=False)
        case CompressionsChanged(state="started"):
            return replace(state, compressions=event, bout_began_s=event.time_s)
        case CompressionsChanged():
            return replace(state, compressions=event)
        case SessionEnded():
            return replace(state, ended=True)
    return state


def _bounded(state: Procedure, bounds: Bounds) -> Procedure:
    """Forget the talk of a pre-brief, or take it back in. Its allergies hold either way."""
    state = replace(state, bounds=bounds)
    start_s = bounds.start_s
    return replace(
        state,
        patient=_refolded(state),
        orders={name: each for name, each in state.orders.items() if each.first.time_s >= start_s},
        lapsed=tuple(each for each in state.lapsed if each.first.time_s >= start_s),
        doubts=tuple(each for each in state.doubts if each.time_s >= start_s),
        prediction=None,
    )


def _with_line(state: Procedure, action: ActionRecorded) -> tuple[Procedure, ActionRecorded]:
    """Give a new line its id, or revise the one that it names."""
    if action.line is not None:
        return replace(state, lines=_revised(state, action.line, action)), action
    action = action.model_copy(update={"line": len(state.lines)})
    return replace(state, lines=(*state.lines, (action,))), action


def _revised(state: Procedure, line: int, version: ActionRecorded | None) -> tuple[Versions, ...]:
    return *state.lines[:line], (*state.lines[line], version), *state.lines[line + 1 :]


def _with_request(state: Procedure, action: ActionRecorded) -> Procedure:
    """Open, renew or close the order for this concept."""
    name, order = action.concept, state.orders.get(action.concept)
    if action.note == "allergy":
        return replace(state, allergies=(*state.allergies, action))
    if action.time_s < state.bounds.start_s:
        return state
    if action.note == "unsure" and action.status == "mentioned":
        return replace(state, doubts=(*state.doubts, action)[-MAX_DOUBTS:])
    if action.status == "done" and state.doubts:  # it was this that may have been heard
        state = replace(state, doubts=tuple(d for d in state.doubts if d.concept != name))
    if state.scenario.concept(name).kind == "finding":
        return state
    if action.note == "earlier" and name not in state.patient.done:
        return replace(state, earlier={**state.earlier, name: action})
    orders, lapsed = state.orders, state.lapsed
    if action.status == "ordered":
        if order and action.ordered_s is None:
            lapsed = (*lapsed, order)
        first = order.first if order and action.ordered_s is not None else action
        orders = {**orders, name: Order(first, action)}
    elif order and action.note == "not_yet":
        if action.time_s >= order.latest.time_s:
            orders = {**orders, name: Order(order.first, action)}
    elif order and action.ordered_s == order.first.time_s:
        orders = _without(orders, name)
    elif order and action.status in ("done", "negated") and action.time_s >= order.latest.time_s:
        orders, lapsed = _without(orders, name), (*lapsed, order)
    return replace(state, orders=orders, lapsed=lapsed[-MAX_LAPSED:])


def _with_fact(state: Procedure, action: ActionRecorded) -> Procedure:
    absent = action.status == "negated" and state.scenario.concept(action.concept).kind == "finding"
    if action.status != "done" and not absent:
        return state
    # A late event takes its place in time, so that an old "VF" cannot undo a newer "ROSC".
    at = bisect_right(state.history, action.time_s, key=_time_of)
    history = state.history[:at] + (action,) + state.history[at:]  # noqa: RUF005 (twice as fast)
    patient = state.patient.after(action) if state.bounds.holds(action) else state.patient
    if state.dismissed:
        same_phase = patient.phase == state.patient.phase
        kept = (key for key in state.dismissed if same_phase and key[0] != action.concept)
        state = replace(state, dismissed=frozenset(kept))
    if absent:
        return replace(state, history=history, patient=patient)
    withheld = {key: rule for key, rule in state.withheld.items() if key[0] != action.concept}
    return replace(state, history=history, patient=patient, withheld=withheld, outdated=True)


def _retracted(state: Procedure, event: ActionRetracted) -> Procedure:
    named = line_at(state, event.concept, event.from_s) if event.line is None else event
    if named is None or (line := named.line) is None:
        return state
    history, patient = state.history, state.patient
    at = next((at for at in reversed(range(len(history))) if history[at].line == line), None)
    if at is not None:
        history, patient = history[:at] + history[at + 1 :], patient.without(history[at])
    return replace(
        state,
        lines=_revised(state, line, None),
        history=history,
        patient=patient,
        orders={name: order for name, order in state.orders.items() if order.first.line != line},
        lapsed=tuple(order for order in state.lapsed if order.first.line != line),
        earlier={name: dose for name, dose in state.earlier.items() if dose.line != line},
        doubts=tuple(doubt for doubt in state.doubts if doubt.line != line),
        allergies=tuple(allergy for allergy in state.allergies if allergy.line != line),
        outdated=True,
    )


def line_at(state: Procedure, concept: str, time_s: float) -> ActionRecorded | None:
    """Return the timeline's line at a time, if the advice can depend on it. A fact comes first."""
    first, end = (find(state.history, time_s, key=_time_of) for find in (bisect_left, bisect_right))
    orders = (order.first for order in (*state.orders.values(), *state.lapsed))
    facts = reversed(state.history[first:end])
    lines = (*facts, *orders, *state.earlier.values(), *state.allergies, *state.doubts)
    return next((a for a in lines if a.concept == concept and a.time_s == time_s), None)


def _refolded(state: Procedure) -> Patient:
    facts = filter(state.bounds.holds, state.history)
    return reduce(Patient.after, facts, Patient(state.scenario.expects_arrest))


def _without(mapping: Mapping[Key, Item], key: Key) -> dict[Key, Item]:
    return {other: item for other, item in mapping.items() if other != key}
