"""The points for discussion: faults that were heard, and questions for the instructor."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from forecue.debrief.case import Case
from forecue.debrief.departures import Departure
from forecue.debrief.measures import Measure
from forecue.debrief.overdue_steps import LATE_S, OverdueStep
from forecue.debrief.wording import capital, clock
from forecue.procedure.events import QuestionAnswered
from forecue.procedure.medicine import ARREST
from forecue.procedure.summary import Action

MOST_QUESTIONS = 5  # that wait at once, beside any about a critical error

Kind = Literal[
    "indication", "route", "dose", "order", "early", "unsure", "late", "not_heard", "ordered"
]
_PULSES = "rosc", "no_pulse"
_WORTH_ASKING = 0.3
_BY_A_RULE = "indication", "route", "dose", "order", "early"


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    concept: str
    nth: int | None
    label: str
    time_s: float
    why: str
    evidence: str = ""
    critical: bool = False
    certain: bool = False  # all its facts were heard, or the instructor confirmed it
    confirmed: bool = False


def findings(
    case: Case,
    departures: Sequence[Departure],
    overdue: Sequence[OverdueStep],
    measures: Sequence[Measure],
    actions: Sequence[Action],
) -> list[Finding]:
    """Lateness is only asked about, since an earlier time may have gone unheard."""

    def finding(kind: Kind, concept: str, nth: int | None, time_s: float, why: str) -> Finding:
        act = case.act(concept, nth) if nth and kind != "not_heard" else None
        label = capital(case.scenario.label(concept, act.action.drug if act else None))
        return Finding(kind, concept, nth, label, time_s, why, act.action.evidence if act else "")

    found = []
    for each in departures:
        act, breach, dose = each.act, each.breach, each.act.action.dose
        given = f"Heard as {dose}: " if dose and breach.verdict in ("dose", "route") else ""
        why = capital(f"{given}{breach.why}.")
        plain = finding(breach.verdict, act.action.concept, act.nth, act.time_s, why)
        found.append(replace(plain, critical=breach.critical, certain=breach.certain))
    timed = [each for each in measures if not each.by_timer]
    for measure in timed:
        if measure.act and measure.verdict == "late":
            heard = f"Heard {clock(measure.seconds or 0)} after {measure.since}"
            why = f"{heard}; the target is {measure.target}."
            found.append(finding("late", measure.concept, measure.act.nth, measure.act.time_s, why))
    # Where the guideline sets a time, it outranks the pack's timer, which prompts sooner.
    judged = {(each.concept, each.act.nth) for each in timed if each.act}
    orders = [action for action in actions if action.status == "ordered"]
    for step in overdue:
        if step.done_s is None or (step.concept, step.nth) not in judged:
            found += (finding(*each) for each in _of_overdue(case, step, orders))
    for action in actions:
        if action.status == "ordered" or (action.unsure and not _settled(case, action)):
            kind: Kind = "unsure" if action.unsure else "ordered"
            why = (
                "It may have been done here."
                if action.unsure
                else "Ordered, and no confirmation was heard."
            )
            label = "A pulse" if action.concept == "no_pulse" else capital(action.label)
            found.append(
                Finding(kind, action.concept, None, label, action.time_s, why, action.evidence)
            )
    return sorted(found, key=lambda each: each.time_s)


def answered(found: Iterable[Finding], answers: Iterable[QuestionAnswered]) -> Iterator[Finding]:
    """Confirm what the instructor says happened, and drop what they say did not."""
    latest = {(each.concept, each.verdict, each.at_s): each.happened for each in answers}
    for each in found:
        happened = latest.get((each.concept, each.kind, each.time_s))
        if happened is None:
            yield each
        elif happened and each.kind != "unsure":
            yield replace(each, certain=True, confirmed=True)


def questions(case: Case, found: Sequence[Finding]) -> list[Finding]:
    """Choose what to ask, the gravest first. An answer makes room for the next."""

    def rank(each: Finding) -> tuple[bool, ...]:
        dosed = case.scenario.concept(each.concept).kind == "drug" or each.concept in (
            "shock",
            "cardioversion",
        )
        return not each.critical, each.kind not in _BY_A_RULE, not dosed, each.kind == "unsure"

    asked = sorted(
        (each for each in found if not each.certain and each.kind != "ordered"), key=rank
    )
    firsts = {(each.concept, each.kind): each for each in reversed(asked)}
    asked = [each for each in asked if each.critical or firsts[each.concept, each.kind] is each]
    return asked[: max(MOST_QUESTIONS, sum(each.critical for each in asked))]


def _settled(case: Case, doubt: Action) -> bool:
    """Whether what may have been done was then plainly heard, or is too unlikely to ask."""
    in_arrest = any(s.phase in ARREST and s.start_s < doubt.time_s <= s.end_s for s in case.spans)
    if (doubt.confidence or 1) < _WORTH_ASKING or (doubt.concept in _PULSES and not in_arrest):
        return True
    names = _PULSES if doubt.concept in _PULSES else (doubt.concept,)
    near = (fact for fact in case.facts if abs(fact.time_s - doubt.time_s) <= LATE_S)
    return any(fact.concept in names for fact in near)


def _of_overdue(
    case: Case, step: OverdueStep, orders: Sequence[Action]
) -> Iterator[tuple[Kind, str, int, float, str]]:
    until_s = step.done_s or step.until_s
    own = (order.time_s for order in orders if order.concept == step.concept)
    previous = case.act(step.concept, step.nth - 1) if step.nth > 1 else None
    since_s = previous.time_s if previous else 0
    if any(since_s <= time_s <= (step.late_s if step.done_s else until_s) for time_s in own):
        return  # it may have been carried out in time, and is listed as unconfirmed
    deaf = case.was_deaf(step.due_s - LATE_S, until_s)
    if step.done_s is None:
        why = f"It fell due: {step.why}." + (" The microphone was deaf then." if deaf else "")
        yield "not_heard", step.concept, step.nth, step.due_s, why
    elif not deaf:
        why = f"Heard {clock(step.done_s - step.due_s)} after it fell due: {step.why}."
        yield "late", step.concept, step.nth, step.done_s, why
