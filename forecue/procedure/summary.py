"""A session as people read it: timeline, checklist, advisories and lead times."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, zip_longest
from typing import Literal, Self

from pydantic import AwareDatetime

from forecue.procedure.afterwords import amended, signed
from forecue.procedure.allergies import charted, ruled_out
from forecue.procedure.bounds import Bounds
from forecue.procedure.charts import Chart, Risk
from forecue.procedure.corrections import without_corrections
from forecue.procedure.cpr import Cpr, measure_cpr
from forecue.procedure.events import (
    ActionRecorded,
    ActionRetracted,
    AdviceKind,
    AdvisoryAnswered,
    AdvisoryClosed,
    AdvisoryIssued,
    AdvisoryWithheld,
    Answer,
    AnyEvent,
    Attendance,
    ChartRead,
    MicrophoneChanged,
    Options,
    RiskScored,
    SessionEnded,
    SessionGraded,
    SessionStarted,
    Source,
    SpeechHeard,
)
from forecue.procedure.formulary import Formulary
from forecue.procedure.safety import ALLERGY
from forecue.procedure.scenario import Scenario
from forecue.procedure.ticks import ticking
from forecue.procedure.traces import Step, Trace
from forecue.procedure.values import Dose, Guideline, Status, Value, omissible


class Action(Value):
    concept: str
    label: str
    status: Status  # "ordered" only while nobody has confirmed or cancelled it
    time_s: float
    evidence: str
    dose: Dose | None
    ordered_s: float | None
    corrected: bool = False  # added or moved by the instructor
    drug: str | None = None  # the member, where the concept is a class
    value: float | None = None
    speaker: str | None = None
    confidence: float | None = None
    unsure: bool = False  # it may have been done, and is a question for the instructor
    line: int | None = None  # its id, by which a correction names it
    item: int | None = omissible(None, "The checklist item that the instructor ticked with it.")


class Advisory(Value):
    concept: str
    kind: AdviceKind | Literal["risk"]
    time_s: float
    until_s: float | None = None
    text: str
    why: str
    source: Source
    probability: float | None
    lead_s: float | None = None  # how long it had stood when its action was done
    answer: Answer | None = None
    dose: Dose | None = None
    drug: str | None = None


class Tick(Value):
    """A checklist item. Without a time it was not heard, which is not the same as not done."""

    concept: str
    text: str
    time_s: float | None
    evidence: str | None
    line: int | None = None


class Allergy(Value):
    """An entry of the patient's record, and the drugs that it rules out."""

    entry: str
    rules_out: tuple[str, ...]

    @classmethod
    def of(cls, formulary: Formulary, entry: str, blamed: Iterable[str]) -> Self:
        labels = map(formulary.label, ruled_out(formulary, blamed))
        return cls(entry=entry, rules_out=tuple(sorted(labels)))

    def __str__(self) -> str:
        matched = f"rules out {', '.join(self.rules_out)}" if self.rules_out else "matches no drug"
        return f"{self.entry} ({matched})"


class Point(Value):
    """A fault for the debrief or, where it is not ``certain``, a question for the instructor."""

    concept: str
    time_s: float
    verdict: str
    critical: bool
    certain: bool
    label: str
    why: str
    evidence: str


class Verdicts(Value):
    points: tuple[Point, ...]  # the critical ones first
    proposal: int | None  # from 1 to 5; None if nothing was heard
    key_times: dict[str, float | None]  # in seconds, by title


class Summary(Value):
    session: str
    title: str
    scenario: str
    guideline: Guideline
    options: Options
    attendance: Attendance
    started_at: AwareDatetime
    duration_s: float
    start_s: float = 0  # of the scenario, after any pre-brief
    end_s: float | None = None
    ended: bool
    actions: tuple[Action, ...]
    advisories: tuple[Advisory, ...]
    withheld: tuple[AdvisoryWithheld, ...]
    checklist: tuple[Tick, ...]
    transcript: tuple[SpeechHeard, ...]
    microphone: tuple[MicrophoneChanged, ...]
    chart: Chart | None
    allergies: tuple[Allergy, ...] = ()
    risk: Risk | None  # the latest
    grades: tuple[SessionGraded, ...]  # each rater's latest
    cpr: Cpr | None = None  # where it was measured
    debrief: Verdicts | None = None  # once the session has been analysed

    @property
    def done(self) -> list[Action]:
        return [action for action in self.actions if action.status == "done"]

    def trace(self) -> Trace:
        steps = tuple(Step(action.concept, action.time_s) for action in self.done)
        return Trace(self.session, steps, scenario=self.scenario)


def start_of(events: Iterable[AnyEvent]) -> SessionStarted | None:
    return next((event for event in events if isinstance(event, SessionStarted)), None)


def patient_is_erased(events: Iterable[AnyEvent]) -> bool:
    return any(isinstance(event, ChartRead) and not event.chart for event in events)


def summarise(session: str, events: Sequence[AnyEvent], *, as_heard: bool = False) -> Summary:
    """Read a started session's log. ``as_heard`` leaves the corrections off its timeline."""
    started = start_of(events)
    if started is None:
        raise ValueError(f"session {session} has not started")
    started = amended(started, events)
    events = list(without_corrections(_numbered(events)) if as_heard else _numbered(events))
    lines = [e for e in events if isinstance(e, ActionRecorded | ActionRetracted)]
    bounds = Bounds.of(started.options, events)
    lines = [e for e in lines if isinstance(e, ActionRetracted) or bounds.holds(e)]
    actions = _actions(started.scenario, lines)
    chart = next((e.chart for e in reversed(events) if isinstance(e, ChartRead)), None)
    allergies = _allergies(started.scenario, chart)
    scores = [event for event in events if isinstance(event, RiskScored)]
    advisories = [
        *(
            a
            for a in _advisories(events, started.scenario, allergies)
            if a.time_s >= bounds.start_s
        ),
        *_risk_advisories(scores),
    ]
    speech = [event for event in events if isinstance(event, SpeechHeard)]
    done = [Step(action.concept, action.time_s) for action in actions if action.status == "done"]
    hidden = ALLERGY if patient_is_erased(events) else None  # release 0.1.0 left it in the log
    withheld = (e for e in events if isinstance(e, AdvisoryWithheld) and e.rule != hidden)
    return Summary(
        session=session,
        title=started.title,
        scenario=started.scenario.id,
        guideline=started.scenario.guideline,
        options=started.options,
        attendance=started.attendance,
        started_at=started.started_at,
        duration_s=max(event.time_s for event in events),
        ended=any(isinstance(event, SessionEnded) for event in events),
        actions=actions,
        advisories=tuple(sorted(advisories, key=lambda advisory: advisory.time_s)),
        withheld=tuple(e for e in withheld if bounds.spans(e.time_s)),
        checklist=_checklist(started.scenario, actions),
        transcript=tuple(sorted(speech, key=lambda event: event.time_s)),
        microphone=tuple(event for event in events if isinstance(event, MicrophoneChanged)),
        start_s=bounds.start_s,
        end_s=bounds.end_s,
        cpr=measure_cpr(events, bounds, done),
        chart=chart,
        allergies=allergies,
        risk=scores[-1].risk if scores else None,
        grades=tuple({grade.rater: grade for grade in signed(events)}.values()),
    )


def _numbered(events: Iterable[AnyEvent]) -> Iterator[AnyEvent]:
    ids = count()
    for event in events:
        is_new = isinstance(event, ActionRecorded) and event.line is None
        yield event.model_copy(update={"line": next(ids)}) if is_new else event


def _allergies(scenario: Scenario, chart: Chart | None) -> tuple[Allergy, ...]:
    entries = charted(scenario.drugs, chart) if chart and scenario.medicine else {}
    return tuple(Allergy.of(scenario.drugs, *each) for each in entries.items())


def _actions(
    scenario: Scenario, lines: Iterable[ActionRecorded | ActionRetracted]
) -> tuple[Action, ...]:
    """Merge each order with its read-back and its confirmation."""
    rows: dict[int, Action] = {}
    open_orders: dict[str, int] = {}
    for row, event in enumerate(lines):
        if isinstance(event, ActionRetracted):
            _retract(rows, open_orders, event)
            continue
        evidence, time_s, line = event.evidence, event.time_s, event.line
        order = rows.get(open_orders.get(event.concept, -1))
        if order and order.time_s == event.ordered_s and event.note != "not_yet":
            del rows[open_orders.pop(event.concept)]
            evidence = " … ".join(filter(None, (order.evidence, evidence)))
            if event.status == "ordered":
                time_s, line = order.time_s, order.line
        if event.status == "ordered":
            open_orders[event.concept] = row
        rows[row] = Action(
            concept=event.concept,
            label=scenario.label(event.concept, event.drug),
            status=event.status,
            time_s=time_s,
            evidence=evidence,
            dose=event.dose,
            ordered_s=event.ordered_s,
            corrected=event.note == "corrected",
            drug=event.drug,
            value=event.value,
            speaker=event.speaker,
            confidence=event.confidence,
            unsure=event.note == "unsure" and event.status == "mentioned",
            line=line,
            item=event.item,
        )
    return tuple(sorted(rows.values(), key=lambda action: (action.time_s, action.line)))


def _retract(rows: dict[int, Action], open_orders: dict[str, int], event: ActionRetracted) -> None:
    there = [n for n, a in rows.items() if (a.concept, a.time_s) == (event.concept, event.from_s)]
    there = [row for row in there if event.line in (None, rows[row].line)]
    facts = [row for row in there if rows[row].status in ("done", "negated")]
    for row in (facts or there)[-1:]:
        del rows[row]
        if open_orders.get(event.concept) == row:
            del open_orders[event.concept]


def _advisories(
    events: Iterable[AnyEvent], scenario: Scenario, allergies: Sequence[Allergy]
) -> list[Advisory]:
    issued: list[Advisory] = []
    standing: dict[tuple[str, AdviceKind], int] = {}
    met_by: dict[tuple[str, float], list[int]] = defaultdict(list)  # by action and its time
    unmet: dict[int | None, list[int]] = {}  # by the line that a correction took off
    done_s = 0.0

    def update(row: int, **fields: object) -> None:
        issued[row] = issued[row].model_copy(update=fields)

    def meet(row: int) -> None:
        lead_s = round(done_s - issued[row].time_s, 3)
        update(row, lead_s=lead_s if lead_s >= 0 else None)
        met_by[issued[row].concept, done_s].append(row)

    for event in events:
        if isinstance(event, ActionRetracted):
            unmet[event.line] = met_by.pop((event.concept, event.from_s), [])
            for row in unmet[event.line]:
                update(row, lead_s=None)
        elif isinstance(event, ActionRecorded):
            done_s = event.time_s  # an advisory is met straight after its action is recorded
            unnamed = unmet.pop(None, [])  # engine 1 put a moved line back at once, with no id
            for row in unmet.pop(event.line, unnamed if event.note == "corrected" else []):
                if event.concept == issued[row].concept and event.status == "done":
                    meet(row)
        elif isinstance(event, AdvisoryAnswered) and (event.concept, event.kind) in standing:
            update(standing[event.concept, event.kind], answer=event.answer)
        elif isinstance(event, AdvisoryIssued):
            standing[event.concept, event.kind] = len(issued)
            issued.append(Advisory(**event.model_dump(include=set(Advisory.model_fields))))
            # The record's own words stay out of the log, so that they can be erased.
            drug = scenario.drug_of(event.concept, event.drug) if event.despite_allergy else None
            label = drug and scenario.drugs.label(drug)
            if entries := [each.entry for each in allergies if label in each.rules_out]:
                update(len(issued) - 1, text=f"{event.text}: {'; '.join(entries)}")
        elif isinstance(event, AdvisoryClosed) and (event.concept, event.kind) in standing:
            row = standing.pop((event.concept, event.kind))
            update(row, until_s=event.time_s)
            if event.outcome == "met":
                meet(row)
    return issued


def _risk_advisories(scores: Sequence[RiskScored]) -> Iterator[Advisory]:
    for score, later in zip_longest(scores, scores[1:]):
        if risk := score.risk:
            yield Advisory(
                concept=risk.outcome.replace(" ", "_"),
                kind="risk",
                time_s=score.time_s,
                until_s=later.time_s if later else None,
                text=risk.text,
                why=risk.why,
                source="model",
                probability=risk.probability,
            )


def _checklist(scenario: Scenario, actions: Iterable[Action]) -> tuple[Tick, ...]:
    return tuple(
        Tick(
            concept=item.concept,
            text=item.text,
            time_s=action.time_s if action else None,
            evidence=action.evidence if action else None,
            line=action.line if action else None,
        )
        for item, action in zip(
            scenario.checklist, ticking(scenario.checklist, actions), strict=True
        )
    )
