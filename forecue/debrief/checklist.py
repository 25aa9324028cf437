"""Each checklist item with its evidence, and the grade that this proposes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from forecue.debrief.case import Case
from forecue.debrief.findings import Finding
from forecue.debrief.overdue_steps import OverdueStep
from forecue.debrief.wording import PHASES, clock
from forecue.procedure.advice import blocked_by
from forecue.procedure.clock import Clock
from forecue.procedure.cues import Cue, for_patient
from forecue.procedure.dosing import is_verified
from forecue.procedure.medicine import ARREST
from forecue.procedure.scenario import Item
from forecue.procedure.summary import Action, Tick

Score = Literal[0, 1, 2]
# "flagged": heard, but late, out of order or in another dose. "ordered": never confirmed.
Outcome = Literal["heard", "flagged", "ordered", "not_heard", "not_called_for"]

PROPOSED: dict[Outcome, Score] = {
    "heard": 2,
    "flagged": 1,
    "ordered": 1,
    "not_heard": 0,
    "not_called_for": 0,
}
_OVERALL = {0.85: 5, 0.7: 4, 0.5: 3, 0.3: 2, 0: 1}  # by the least share of the points
_CAPPED = 3  # with a key time missed, however much else was done
_CAPPED_BY_CRITICAL = 2


@dataclass(frozen=True, slots=True)
class Review:
    item: Item
    outcome: Outcome
    reason: str
    time_s: float | None = None
    evidence: str | None = None
    unverified: bool = False

    @property
    def proposed(self) -> Score:
        return PROPOSED[self.outcome]

    @property
    def called_for(self) -> bool:
        return self.outcome != "not_called_for"


@dataclass(frozen=True, slots=True)
class Overall:
    proposed: int | None
    reason: str


def review(
    case: Case,
    ticks: Sequence[Tick],
    orders: Sequence[Action],
    calls: Sequence[OverdueStep],
    findings: Sequence[Finding],
) -> list[Review]:
    reviews = []
    for item, tick in zip(case.scenario.checklist, ticks, strict=True):
        key = item.concept, item.nth
        if tick.time_s is None:
            call = next((call for call in calls if (call.concept, call.nth) == key), None)
            reviews.append(_unheard(case, item, call, orders))
            continue
        act = next((a for a in case.acts.get(item.concept, ()) if a.time_s == tick.time_s), None)
        own = (f for f in findings if act and (f.concept, f.nth) == (item.concept, act.nth))
        if faults := [each.why for each in own if each.certain and each.kind != "not_heard"]:
            reviews.append(Review(item, "flagged", " ".join(faults), tick.time_s, tick.evidence))
        else:
            dosed = case.scenario.concept(item.concept).kind == "drug"
            unverified = bool(act and dosed and not is_verified(case.step(act)))
            reason = (
                "The dose was not verified." if unverified else "Nothing heard speaks against it."
            )
            reviews.append(Review(item, "heard", reason, tick.time_s, tick.evidence, unverified))
    return reviews


def overall(
    reviews: Sequence[Review], critical: Sequence[str], missed_times: Sequence[str]
) -> Overall:
    """Only what was heard for certain, or confirmed by the instructor, holds the grade down."""
    points = [each.proposed for each in reviews if each.called_for]
    if not (any(points) or critical):
        return Overall(None, "No item was heard, so there is nothing to propose from.")
    share = sum(points) / (2 * len(points) or 1)
    grade = next(grade for least, grade in _OVERALL.items() if share >= least)
    reason = f"{sum(points)} of {2 * len(points)} points on the items that the case called for."
    for cap, causes in ((_CAPPED_BY_CRITICAL, critical), (_CAPPED, missed_times)):
        if causes and grade > cap:
            return Overall(cap, f"{reason} Held at {cap} by: {'; '.join(dict.fromkeys(causes))}.")
    return Overall(grade, reason)


def _unheard(case: Case, item: Item, call: OverdueStep | None, orders: Sequence[Action]) -> Review:
    given = case.acts.get(item.concept, ())
    done = [act for act in given if item.accepts(act.action.dose)]
    if len(done) == item.nth - 1:
        since_s = done[-1].time_s if done else 0
        own = (o for o in orders if o.concept == item.concept and o.time_s >= since_s)
        if order := next(own, None):
            reason = "Ordered, and no confirmation was heard."
            return Review(item, "ordered", reason, order.time_s, order.evidence)
    if call:
        return Review(item, "not_heard", f"Due at {clock(call.due_s)}: {call.why}.")
    if excuse := _excuse(case, item):
        return Review(item, "not_called_for", excuse)
    if len(given) >= item.nth:
        return Review(item, "not_heard", f"It was heard only as {given[-1].action.dose}.")
    return Review(item, "not_heard", "It may have been done silently.")


def _excuse(case: Case, item: Item) -> str | None:
    """Return why the case did not call for an item that no timer kept waiting."""
    scenario = case.scenario
    if instead := case.instead_of(item.concept, item.nth):
        return f"In its place: {case.label(instead.action.concept)}, at {clock(instead.time_s)}."
    treatments = [t for t in scenario.treatments if t.concept == item.concept]
    is_drug = scenario.concept(item.concept).kind == "drug"
    # A pack that says nothing of an item may still say when its drug or its shock is given.
    bound = treatments if is_drug or item.concept == "shock" else []
    if phases := item.during or [phase for treatment in bound for phase in treatment.during]:
        spans = [span for span in case.spans if span.phase in phases]
        names = ["cardiac arrest"] if {*phases} == {*ARREST} else [PHASES[p] for p in phases]
        what = " or ".join(dict.fromkeys(names))
        if not spans:
            return f"No {what} was heard."
        if sum(span.end_s - span.start_s for span in spans) < item.for_s:
            return f"The {what} lasted under {clock(item.for_s)}."
    if item.after and not case.first(item.after):
        return f"No {' or '.join(map(case.label, item.after))} was heard."
    if item.concept in case.states[-1].patient.stated and item.concept not in case.acts:
        return "It was stated to be absent."
    if item.optional or (is_drug and item.nth > 1):
        return "It depends on the case, and nothing heard made it due."
    if is_drug and treatments and not _ever_safe(case, item.concept):
        return "A safety rule stood against it."
    return None


def _ever_safe(case: Case, drug: str) -> bool:
    """Ask the rules at the last moment that the drug had a place, when most was known."""
    treatments = [t for t in case.scenario.treatments if t.concept == drug]
    phases = {phase for treatment in treatments for phase in treatment.during}
    state = next((s for s in reversed(case.states) if s.patient.phase in phases), case.states[-1])
    trigger = state.patient.last(*state.patient.done)
    cues = (
        for_patient(Cue(each, "prepare", "guideline", "", trigger), state) for each in treatments
    )
    return trigger is None or any(not blocked_by(cue, state, Clock(case.end_s)) for cue in cues)
