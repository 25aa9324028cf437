"""From one patient's record to a score that can be shown, or to the reason why there is none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache

from forecue.models.risk.explanation import Explanation
from forecue.models.risk.model import RiskModel
from forecue.models.risk.reasons import reasons
from forecue.procedure.charts import Reason, Risk
from forecue.records.codes import describe, matches, system_of
from forecue.records.events import HealthEvent
from forecue.records.histories import History
from forecue.records.timelines import timelines

AT_ONCE = 200  # patients
REASONS = 5
LEAST_RATE = 0.02  # of a code that is given as a reason
LEAST_KNOWN = 0.5  # of a record's distinct codes

Record = tuple[str, Sequence[HealthEvent]]  # a patient and their events

_is_outcome = lru_cache(100_000)(matches)  # patients share most of their codes


@dataclass(frozen=True, slots=True)
class Assessment:
    risk: Risk
    history: History
    names: Mapping[str, str] = field(default_factory=dict)
    today: int = 0  # how long before the history's index it is now
    explanation: Explanation | None = None  # None where it cannot score
    drivers: Sequence[Reason] = ()


def assess(
    model: RiskModel,
    records: Sequence[Record],
    now: datetime | None,
    prevalence: float | None = None,
    reasons_for: int | None = None,
) -> Iterator[Assessment]:
    """Score the records as they stood at ``now`` or, without it, at their own last event.

    Reasons take most of the time. With ``reasons_for``, only so many of the highest get theirs.
    """
    found = [_read(model, *record, now) for record in records]
    scored = {}
    for part in _in_parts([at for at, each in enumerate(found) if not each.risk.cannot_score]):
        explained = model.ensemble.explain([found[at].history for at in part])
        for at, explanation in zip(part, explained, strict=True):
            probability = prevalence and model.probability(explanation.logit, prevalence)
            scores = {"rank": model.rank(explanation.logit), "probability": probability}
            risk = found[at].risk.model_copy(update=scores)
            found[at] = replace(found[at], risk=risk, explanation=explanation)
            scored[at] = found[at].history, explanation, found[at].names
    for part in _in_parts(sorted(scored, key=lambda at: -scored[at][1].logit)[:reasons_for]):
        moved = reasons(model.ensemble, [scored[at] for at in part])
        for at, drivers in zip(part, moved, strict=True):
            shown = tuple(reason for reason in drivers[:REASONS] if reason.rate >= LEAST_RATE)
            risk = found[at].risk.model_copy(update={"reasons": shown})
            found[at] = replace(found[at], risk=risk, drivers=drivers)
    return iter(found)


def _in_parts(places: list[int]) -> Iterator[list[int]]:
    return (places[start : start + AT_ONCE] for start in range(0, len(places), AT_ONCE))


def _read(
    model: RiskModel, patient: str, record: Sequence[HealthEvent], now: datetime | None
) -> Assessment:
    """Cut a history as training would have, or say why it cannot be scored."""
    about = model.manifest
    risk = Risk(
        patient=patient, outcome=about.outcome, model=model.digest, synthetic=about.synthetic
    )

    def refused(reason: str) -> Assessment:
        return Assessment(
            risk.model_copy(update={"cannot_score": reason}), History(patient, (), ())
        )

    if not (record := [event for event in dict.fromkeys(record) if event.kind != "allergy"]):
        return refused("The record holds no diagnosis, drug, procedure or test.")
    if not (events := [e for e in record if not (now and e.time and e.time > now)]):
        return refused(f"All its events are after {now:%Y-%m-%d}. Try `forecue risk --on last`.")
    given = {event.code: event.name for event in events if event.name}
    names = {code: given.get(code) or describe(code) or code for code in {e.code for e in events}}
    if present := sorted(code for code in names if _is_outcome(code, about.outcome_codes)):
        return refused(f"The record already holds this outcome: {names[present[0]][:200]}.")
    placed = timelines(events, by_visit=about.unit == "visits")
    if placed.unit != about.unit:
        return refused("The model was trained on dated records, and this one has no dates.")
    timeline = placed.of[patient]
    last = max(timeline.at, default=0)
    # Where the record was made, it may already be tomorrow.
    today = max(now.toordinal(), last) if now and placed.unit == "days" else last
    # Training saw each record up to the hold-off window, so the window starts today. A record that
    # ended longer ago than those did is read as one of the oldest that the model knows.
    index = min(today + about.lead, last + max(int(about.stalest), about.lead))
    history = timeline.history(patient, index, about.hold_off)
    if reason := _unknown(model, events, history):
        return refused(reason)
    return Assessment(risk, history, names, index - today)


def _unknown(model: RiskModel, events: Sequence[HealthEvent], history: History) -> str | None:
    """A model of diagnoses was never meant to read drugs or tests, so those do not count."""
    words = model.ensemble.vocabulary
    expected = {
        event.code
        for event in events
        if event.kind not in ("drug", "lab", "procedure") or system_of(event.code) in words.systems
    }
    known = {code for code in set(history.codes) if words.look_up(code).known}
    codes = expected | known or set(history.codes)
    if known and len(known) >= LEAST_KNOWN * len(codes):
        return None
    trained_on = ", ".join(sorted(filter(None, words.systems))) or "other"
    return (
        f"The model knows only {len(known)} of the record's {len(codes)} codes. "
        f"It was trained on {trained_on} codes."
    )
