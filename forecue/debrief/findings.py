"""The points for discussion: steps that were late, early, out of order, or never heard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from forecue.debrief.case import Case
from forecue.debrief.departures import departures
from forecue.debrief.measures import Measure
from forecue.debrief.overdue_steps import LATE_S, Call
from forecue.debrief.wording import capital, clock
from forecue.procedure.summary import Action

Kind = Literal["late", "early", "order", "indication", "dose", "not_heard", "ordered"]


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    concept: str
    nth: int | None
    label: str
    time_s: float
    why: str
    evidence: str = ""

    @property
    def heard(self) -> bool:
        return self.kind not in ("not_heard", "ordered")


def findings(
    case: Case,
    calls: Sequence[Call],
    measures: Sequence[Measure],
    orders: Sequence[Action],
) -> list[Finding]:
    def finding(kind: Kind, concept: str, nth: int | None, time_s: float, why: str) -> Finding:
        act = case.act(concept, nth) if nth and kind != "not_heard" else None
        label = capital(case.label(concept))
        return Finding(kind, concept, nth, label, time_s, why, act.action.evidence if act else "")

    found = [
        finding(each.kind, each.act.action.concept, each.act.nth, each.act.time_s, each.why)
        for each in departures(case)
    ]
    timed = [each for each in measures if not each.by_timer]
    for each in timed:
        if each.act and each.verdict in ("late", "early"):
            kind: Kind = "late" if each.verdict == "late" else "early"
            why = (
                f"Heard {clock(each.seconds or 0)} after {each.since}; the target is {each.target}."
            )
            found.append(finding(kind, each.concept, each.act.nth, each.act.time_s, why))
    # Where the guideline sets a time, it outranks the pack's timer, which prompts sooner.
    judged = {(each.concept, each.act.nth) for each in timed if each.act}
    for call in calls:
        if call.done_s is None or (call.concept, call.nth) not in judged:
            found += (finding(*each) for each in _of_call(case, call, orders))
    for order in orders:
        label, why = capital(order.label), "Ordered, and no confirmation was heard."
        found.append(
            Finding("ordered", order.concept, None, label, order.time_s, why, order.evidence)
        )
    return sorted(found, key=lambda each: each.time_s)


def _of_call(
    case: Case, call: Call, orders: Sequence[Action]
) -> Iterator[tuple[Kind, str, int, float, str]]:
    until_s = call.done_s or call.until_s
    own = (order.time_s for order in orders if order.concept == call.concept)
    previous = case.act(call.concept, call.nth - 1) if call.nth > 1 else None
    since_s = previous.time_s if previous else 0
    if any(since_s <= time_s <= (call.late_s if call.done_s else until_s) for time_s in own):
        return  # it may have been carried out in time, and is listed as unconfirmed
    deaf = case.was_deaf(call.due_s - LATE_S, until_s)
    if call.done_s is None:
        why = f"It fell due: {call.why}." + (" The microphone was deaf then." if deaf else "")
        yield "not_heard", call.concept, call.nth, call.due_s, why
    elif not deaf:
        why = f"Heard {clock(call.done_s - call.due_s)} after it fell due: {call.why}."
        yield "late", call.concept, call.nth, call.done_s, why
