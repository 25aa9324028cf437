"""Each patient's events on one axis of whole days or of visits, where a cut-off can be drawn."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from forecue.records.events import HealthEvent
from forecue.records.histories import History, TimeUnit, least_before

SAME_VISIT_DAYS = 14


@dataclass(frozen=True, slots=True)
class Timeline:
    events: tuple[HealthEvent, ...] = ()  # oldest first
    at: tuple[int, ...] = ()  # of each: the ordinal of its day, or its visit from 1
    unplaced: tuple[HealthEvent, ...] = ()  # these could be from after any cut-off

    def known(self, index: int, hold_off: float) -> int:
        """Count the events that a model may see."""
        return bisect_right(self.at, index - least_before(hold_off))

    def visits(self, events: int) -> int:
        """Count the days or visits of the first so many events."""
        return len(set(self.at[:events]))

    def history(self, patient: str, index: int, hold_off: float) -> History:
        seen = range(self.known(index, hold_off))
        return History.of(patient, ((self.events[i].code, float(index - self.at[i])) for i in seen))


@dataclass(frozen=True, slots=True)
class Timelines:
    of: dict[str, Timeline]
    unit: TimeUnit


def timelines(events: Sequence[HealthEvent], *, by_visit: bool = False) -> Timelines:
    """Place events by date where most have one, unless told to count visits.

    Allergies are left out. They are for the safety rules, and often bear the date of an export.
    """
    events = [event for event in events if event.kind != "allergy"]
    dated = sum(event.time is not None for event in events)
    numbered = sum(event.time is None and event.visit is not None for event in events)
    unit: TimeUnit = "days" if dated > numbered and not by_visit else "visits"
    by_patient: dict[str, list[HealthEvent]] = defaultdict(list)
    for event in events:
        by_patient[event.patient].append(event)
    place = _by_day if unit == "days" else _by_visit
    return Timelines({patient: place(own) for patient, own in by_patient.items()}, unit)


def _by_day(events: Sequence[HealthEvent]) -> Timeline:
    return _placed(events, map(_day, events))


def _by_visit(events: Sequence[HealthEvent]) -> Timeline:
    if any(event.visit is not None for event in events):
        marks = [event.visit for event in events]
    elif any(event.time for event in events):
        began = _stays({event.time.toordinal() for event in events if event.time})
        marks = [began[event.time.toordinal()] if event.time else None for event in events]
    else:
        marks = [1] * len(events)  # a plain list of codes
    rank = {mark: n for n, mark in enumerate(sorted({m for m in marks if m is not None}), 1)}
    return _placed(events, (None if mark is None else rank[mark] for mark in marks))


def _stays(days: set[int]) -> dict[int, int]:
    """Return the first day of each day's visit. A stay's drugs must not precede its diagnosis."""
    ordered = sorted(days)
    began = {ordered[0]: ordered[0]}
    for last, day in pairwise(ordered):
        began[day] = began[last] if day - last <= SAME_VISIT_DAYS else day
    return began


def _day(event: HealthEvent) -> int | None:
    return event.time.toordinal() if event.time else None


def _placed(events: Sequence[HealthEvent], marks: Iterable[int | None]) -> Timeline:
    pairs = list(zip(marks, events, strict=True))
    placed = sorted(((at, e) for at, e in pairs if at is not None), key=lambda p: (p[0], p[1].code))
    return Timeline(
        tuple(event for _, event in placed),
        tuple(at for at, _ in placed),
        tuple(event for at, event in pairs if at is None),
    )
