"""The debrief of one session, worked out from its log alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forecue.debrief import checklist
from forecue.debrief.agreement import Agreement, over_items
from forecue.debrief.case import Case, case_of
from forecue.debrief.checklist import Overall, Review
from forecue.debrief.findings import Finding, findings
from forecue.debrief.measures import Measure, first_times, intervals
from forecue.debrief.overdue_steps import overdue
from forecue.errors import ForecueError
from forecue.procedure.events import ActionCorrected, AnyEvent, SessionGraded
from forecue.procedure.scenario import Scenario
from forecue.procedure.summary import Summary, start_of, summarise


@dataclass(frozen=True, slots=True)
class Debrief:
    summary: Summary
    case: Case
    as_heard: bool
    corrections: int
    first_times: Sequence[Measure]
    intervals: Sequence[Measure]
    findings: Sequence[Finding]
    checklist: Sequence[Review]
    overall: Overall
    signed: Sequence[SessionGraded]  # every grade, in the order of signing

    @property
    def scenario(self) -> Scenario:
        return self.case.scenario

    @property
    def agreement(self) -> Agreement | None:
        return over_items(self.signed, [review.called_for for review in self.checklist])


def analyse(session: str, events: Sequence[AnyEvent], *, as_heard: bool = False) -> Debrief:
    """``as_heard`` leaves the instructor's corrections out."""
    started = start_of(events)
    if started is None:
        raise ForecueError(f"Session {session} has not started, so it has no debrief.")
    summary = summarise(session, events, as_heard=as_heard)
    case = case_of(started, events, as_heard=as_heard)
    calls = overdue(case)
    firsts, between = first_times(case, calls), intervals(case)
    orders = [action for action in summary.actions if action.status == "ordered"]
    found = findings(case, calls, [*firsts, *between], orders)
    firsts = [_upheld(measure, found) for measure in firsts]
    reviews = checklist.review(case, summary.checklist, orders, calls, found)
    missed = [each.title.lower() for each in firsts if each.verdict in ("late", "not_heard")]
    return Debrief(
        summary=summary,
        case=case,
        as_heard=as_heard,
        corrections=sum(isinstance(event, ActionCorrected) for event in events),
        first_times=firsts,
        intervals=between,
        findings=found,
        checklist=reviews,
        overall=checklist.overall(reviews, missed),
        signed=[event for event in events if isinstance(event, SessionGraded)],
    )


def _upheld(measure: Measure, found: Sequence[Finding]) -> Measure:
    """A dose that was ordered in time may have gone in unheard, so it is not called late."""
    step = "late", measure.concept, measure.act.nth if measure.act else None
    if measure.verdict == "late" and all((f.kind, f.concept, f.nth) != step for f in found):
        return replace(measure, verdict="unknown")
    return measure
