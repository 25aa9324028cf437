"""A session as people read it: timeline, checklist, advisories and lead times."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pydantic import AwareDatetime

from forecue.procedure.events import (
    ActionRecorded,
    AdviceKind,
    AdvisoryClosed,
    AdvisoryIssued,
    AdvisoryWithheld,
    AnyEvent,
    MicrophoneChanged,
    Options,
    SessionEnded,
    SessionStarted,
    Source,
    SpeechHeard,
)
from forecue.procedure.scenario import Scenario
from forecue.procedure.traces import Step, Trace
from forecue.procedure.values import Dose, Guideline, Status, Value


class Action(Value):
    concept: str
    label: str
    status: Status  # "ordered" only while nobody has confirmed or cancelled it
    time_s: float
    evidence: str
    dose: Dose | None
    ordered_s: float | None


class Advisory(Value):
    concept: str
    kind: AdviceKind
    time_s: float
    until_s: float | None = None
    text: str
    why: str
    source: Source
    probability: float | None
    lead_s: float | None = None  # how long it had stood when its action was done


class Tick(Value):
    """A checklist item. Without a time it was not heard, which is not the same as not done."""

    concept: str
    text: str
    time_s: float | None
    evidence: str | None


class Summary(Value):
    session: str
    title: str
    scenario: str
    guideline: Guideline
    options: Options
    started_at: AwareDatetime
    duration_s: float
    ended: bool
    actions: tuple[Action, ...]
    advisories: tuple[Advisory, ...]
    withheld: tuple[AdvisoryWithheld, ...]
    checklist: tuple[Tick, ...]
    transcript: tuple[SpeechHeard, ...]
    microphone: tuple[MicrophoneChanged, ...]

    @property
    def done(self) -> list[Action]:
        return [action for action in self.actions if action.status == "done"]

    def trace(self) -> Trace:
        steps = tuple(Step(action.concept, action.time_s) for action in self.done)
        return Trace(self.session, steps, scenario=self.scenario)


def start_of(events: Iterable[AnyEvent]) -> SessionStarted | None:
    return next((event for event in events if isinstance(event, SessionStarted)), None)


def summarise(session: str, events: Sequence[AnyEvent]) -> Summary:
    """Read a started session's log."""
    started = start_of(events)
    if started is None:
        raise ValueError(f"session {session} has not started")
    actions = _actions(started.scenario, (e for e in events if isinstance(e, ActionRecorded)))
    speech = [event for event in events if isinstance(event, SpeechHeard)]
    return Summary(
        session=session,
        title=started.title,
        scenario=started.scenario.id,
        guideline=started.scenario.guideline,
        options=started.options,
        started_at=started.started_at,
        duration_s=max(event.time_s for event in events),
        ended=any(isinstance(event, SessionEnded) for event in events),
        actions=actions,
        advisories=_advisories(events),
        withheld=tuple(event for event in events if isinstance(event, AdvisoryWithheld)),
        checklist=_checklist(started.scenario, actions),
        transcript=tuple(sorted(speech, key=lambda event: event.time_s)),
        microphone=tuple(event for event in events if isinstance(event, MicrophoneChanged)),
    )


def _actions(scenario: Scenario, recorded: Iterable[ActionRecorded]) -> tuple[Action, ...]:
    """Merge each order with its read-back and its confirmation."""
    rows: dict[int, Action] = {}
    open_orders: dict[str, int] = {}
    for row, event in enumerate(recorded):
        evidence, time_s = event.evidence, event.time_s
        closes = event.ordered_s is not None and event.note != "not_yet"
        if closes and event.concept in open_orders:
            order = rows.pop(open_orders.pop(event.concept))
            evidence = " … ".join(filter(None, (order.evidence, evidence)))
            time_s = order.time_s if event.status == "ordered" else time_s
        if event.status == "ordered":
            open_orders[event.concept] = row
        rows[row] = Action(
            concept=event.concept,
            label=scenario.concept(event.concept).label,
            status=event.status,
            time_s=time_s,
            evidence=evidence,
            dose=event.dose,
            ordered_s=event.ordered_s,
        )
    return tuple(sorted(rows.values(), key=lambda action: action.time_s))


def _advisories(events: Iterable[AnyEvent]) -> tuple[Advisory, ...]:
    issued: list[Advisory] = []
    standing: dict[tuple[str, AdviceKind], int] = {}
    done_s = 0.0
    for event in events:
        if isinstance(event, ActionRecorded):
            done_s = event.time_s  # an advisory is met straight after its action is recorded
        elif isinstance(event, AdvisoryIssued):
            standing[event.concept, event.kind] = len(issued)
            issued.append(Advisory(**event.model_dump(include=set(Advisory.model_fields))))
        elif isinstance(event, AdvisoryClosed):
            row = standing.pop((event.concept, event.kind))
            lead_s = round(done_s - issued[row].time_s, 3)
            met = event.outcome == "met" and lead_s >= 0
            update = {"until_s": event.time_s, "lead_s": lead_s if met else None}
            issued[row] = issued[row].model_copy(update=update)
    return tuple(issued)


def _checklist(scenario: Scenario, actions: Iterable[Action]) -> tuple[Tick, ...]:
    done: dict[str, list[Action]] = defaultdict(list)
    for action in actions:
        if action.status == "done":
            done[action.concept].append(action)
    ticks = []
    for item in scenario.checklist:
        act = done[item.concept][item.nth - 1] if len(done[item.concept]) >= item.nth else None
        time_s, evidence = (act.time_s, act.evidence) if act else (None, None)
        ticks.append(Tick(concept=item.concept, text=item.text, time_s=time_s, evidence=evidence))
    return tuple(ticks)
