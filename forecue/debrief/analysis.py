"""The debrief of one session, worked out from its log alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forecue.debrief import checklist
from forecue.debrief.agreement import Agreement, over_items
from forecue.debrief.case import Case, case_of
from forecue.debrief.checklist import Overall, Review
from forecue.debrief.departures import departures
from forecue.debrief.findings import Finding, answered, findings, questions
from forecue.debrief.measures import Measure, first_times, intervals
from forecue.debrief.overdue_steps import overdue
from forecue.errors import ForecueError
from forecue.procedure.afterwords import signed
from forecue.procedure.events import ActionCorrected, AnyEvent, QuestionAnswered, SessionGraded
from forecue.procedure.scenario import Scenario
from forecue.procedure.summary import Point, Summary, Verdicts, start_of, summarise

_OF_A_POINT = Point.model_fields.keys() - {"verdict"}
_UNGRADED = Overall(None, "A device's log alone holds too little to propose from.")


@dataclass(frozen=True, slots=True)
class Debrief:
    summary: Summary
    case: Case
    as_heard: bool
    corrections: int
    first_times: Sequence[Measure]
    intervals: Sequence[Measure]
    findings: Sequence[Finding]
    questions: Sequence[Finding]  # those of the findings that wait for the instructor
    denied: Sequence[Finding]  # what the instructor says did not happen
    checklist: Sequence[Review]
    overall: Overall
    signed: Sequence[SessionGraded]  # every grade, in the order of signing

    @property
    def scenario(self) -> Scenario:
        return self.case.scenario

    @property
    def faults(self) -> list[Finding]:
        """What can be stated, the critical errors first."""
        return sorted((f for f in self.findings if f.certain), key=lambda each: not each.critical)

    @property
    def with_verdicts(self) -> Summary:
        points = sorted((*self.faults, *self.questions), key=lambda each: not each.critical)
        verdicts = Verdicts(
            points=tuple(
                Point(verdict=each.kind, **{name: getattr(each, name) for name in _OF_A_POINT})
                for each in points
            ),
            proposal=self.overall.proposed,
            key_times={each.title: each.seconds for each in self.first_times},
        )
        return self.summary.model_copy(update={"debrief": verdicts})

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
    raised = findings(case, departures(case), calls, [*firsts, *between], summary.actions)
    answers = () if as_heard else (e for e in events if isinstance(e, QuestionAnswered))
    found = list(answered(raised, answers))
    kept = {(each.concept, each.kind, each.time_s) for each in found}
    firsts = [_upheld(measure, found) for measure in firsts]
    reviews = checklist.review(case, summary.checklist, orders, calls, found)
    stated = {(each.kind, each.concept) for each in found if each.certain}
    missed = [each.title.lower() for each in firsts if (each.verdict, each.concept) in stated]
    critical = [
        f"a critical error with {case.label(f.concept)}" for f in found if f.certain and f.critical
    ]
    return Debrief(
        summary=summary,
        case=case,
        as_heard=as_heard,
        corrections=sum(isinstance(event, ActionCorrected) for event in events),
        first_times=firsts,
        intervals=between,
        findings=found,
        questions=questions(case, found),
        denied=[each for each in raised if (each.concept, each.kind, each.time_s) not in kept],
        checklist=reviews,
        overall=_UNGRADED
        if _is_a_device_alone(summary)
        else checklist.overall(reviews, critical, missed),
        signed=signed(events),
    )


def debriefed(session: str, events: Sequence[AnyEvent], *, as_heard: bool = False) -> Summary:
    """Return a session's summary, with the points and the grade that its debrief proposes."""
    return analyse(session, events, as_heard=as_heard).with_verdicts


def _is_a_device_alone(summary: Summary) -> bool:
    logged = all(action.concept in ("compressions", "shock") for action in summary.done)
    return bool(
        summary.cpr and summary.cpr.source == "device" and logged and not summary.transcript
    )


def _upheld(measure: Measure, found: Sequence[Finding]) -> Measure:
    """A dose that was ordered in time may have gone in unheard, so it is not called late."""
    step = "late", measure.concept, measure.act.nth if measure.act else None
    if measure.verdict == "late" and all((f.kind, f.concept, f.nth) != step for f in found):
        return replace(measure, verdict="unknown")
    return measure
