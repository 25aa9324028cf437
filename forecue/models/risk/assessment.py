"""From one patient's record to a score that can be shown, or to the reason why there is none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from forecue.models.risk.explanation import Explanation
from forecue.models.risk.model import RiskModel
from forecue.procedure.charts import Reason, Risk
from forecue.records.codes import describe, matches, system_of
from forecue.records.events import HealthEvent
from forecue.records.histories import History
from forecue.records.timelines import timelines

REASONS = 5
LEAST_RATE = 0.02  # of a code that is given as a reason
LEAST_KNOWN = 0.5  # of a record's distinct codes

Record = tuple[str, Sequence[HealthEvent]]  # a patient and their events


@dataclass(frozen=True, slots=True)
class Assessment:
    risk: Risk
    history: History
    names: Mapping[str, str]
    explanation: Explanation | None = None  # None where it cannot score


def assess(
    model: RiskModel,
    records: Sequence[Record],
    now: datetime | None,
    prevalence: float | None = None,
) -> Iterator[Assessment]:
    """Score the records as they stood at ``now`` or, without it, at their own last event."""
    read = [_read(model, patient, events, now) for patient, events in records]
    scorable = [history for history, _, refusal in read if not refusal]
    explanations = iter(model.ensemble.explain(scorable))
    about = model.manifest
    for history, names, refusal in read:
        risk = Risk(
            patient=history.patient,
            outcome=about.outcome,
            model=model.digest,
            synthetic=about.synthetic,
            cannot_score=refusal,
        )
        if refusal:
            yield Assessment(risk, history, names)
            continue
        explanation = next(explanations)
        strongest = drivers(explanation, history, names)[:REASONS]
        scored = {
            "rank": model.rank(explanation.logit),
            "probability": prevalence and model.probability(explanation.logit, prevalence),
            "reasons": tuple(reason for reason in strongest if reason.rate >= LEAST_RATE),
        }
        yield Assessment(risk.model_copy(update=scored), history, names, explanation)


def drivers(explanation: Explanation, history: History, names: Mapping[str, str]) -> list[Reason]:
    """List the codes that moved the score, from the one that raised it most."""
    moved = [
        Reason(code=code, name=names[code], contribution=contribution, rate=rate)
        for code, (contribution, rate) in explanation.by_code(history).items()
        if contribution
    ]
    return sorted(moved, key=lambda reason: -reason.contribution)


def _read(
    model: RiskModel, patient: str, events: Sequence[HealthEvent], now: datetime | None
) -> tuple[History, dict[str, str], str | None]:
    """Return the history as training would have cut it, its codes' names, and any refusal."""
    about = model.manifest
    known = (e for e in events if not (now and e.time and e.time > now))
    events = [event for event in dict.fromkeys(known) if event.kind != "allergy"]
    given = {event.code: event.name for event in events if event.name}
    names = {e.code: given.get(e.code) or describe(e.code) or e.code for e in events}
    if not events:
        return (
            History(patient, (), ()),
            names,
            "The record is empty.",
        )
    placed = timelines(events, by_visit=about.unit == "visits")
    timeline = placed.of[patient]
    # Training saw each record up to the hold-off window, so the window starts now.
    latest = now.toordinal() if now and placed.unit == "days" else max(timeline.at, default=0)
    history = timeline.history(patient, latest + about.lead, about.hold_off)
    if present := next((e for e in events if matches(e.code, about.outcome_codes)), None):
        return history, names, f"The record already holds this outcome: {names[present.code]}."
    if placed.unit != about.unit:
        return history, names, "The model was trained on dated records, and this one has no dates."
    return history, names, _unknown(model, events, history)


def _unknown(model: RiskModel, events: Sequence[HealthEvent], history: History) -> str | None:
    """A model of diagnoses was never meant to read drugs or tests, so those do not count."""
    words = model.ensemble.vocabulary
    systems = {system_of(code) for code in words.codes}
    expected = {
        event.code
        for event in events
        if event.kind not in ("drug", "lab", "procedure") or system_of(event.code) in systems
    }
    known = {code for code in set(history.codes) if words.entry(code).known}
    codes = expected | known or set(history.codes)
    if known and len(known) >= LEAST_KNOWN * len(codes):
        return None
    trained_on = ", ".join(sorted(filter(None, systems))) or "other"
    return (
        f"The model knows only {len(known)} of the record's {len(codes)} codes. "
        f"It was trained on {trained_on} codes."
    )
