"""Who is in a cohort, and what of their record a model may see."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from forecue.records.events import HealthEvent
from forecue.records.histories import Cohort, Member
from forecue.records.outcomes import Outcome
from forecue.records.timelines import Timeline, Timelines

USUAL_HOLD_OFF = 30


@dataclass(frozen=True, slots=True)
class Design:
    outcome: Outcome = field(default_factory=Outcome)
    hold_off: float = USUAL_HOLD_OFF  # days; it does not apply to visits
    controls: int = 3
    years_apart: int = 0  # between the births of a case and its controls
    shortest: int = 1  # events in a history
    longest: int | None = None
    seed: int = 0

    def allows(self, length: int) -> bool:
        return self.shortest <= length <= (self.longest or length)


@dataclass(frozen=True, slots=True)
class Enrolment:
    patient: str
    case: bool
    group: str
    fold: int | None = None
    index: int | None = None  # on the patient's timeline; None is just after its last event


@dataclass(frozen=True, slots=True)
class Roll:
    """A cohort before its histories are cut."""

    enrolled: Sequence[Enrolment]
    records: Timelines
    design: Design
    left_out: Mapping[str, int] = field(default_factory=dict)  # patients, by reason

    @property
    def hold_off(self) -> float:
        return self.design.hold_off if self.records.unit == "days" else 0

    def cohort(self) -> Cohort:
        """Members are in the order of their ids, so the order of a file's rows changes nothing."""
        members = tuple(
            Member(line.history(e.patient, index, self.hold_off), e.case, e.group, e.fold)
            for e, line, index in self._indexed()
        )
        names = {event.code: event.name for _, event in self.seen() if event.name}
        outcome = self.design.outcome
        return Cohort(members, outcome.name, self.records.unit, self.hold_off, outcome.codes, names)

    def seen(self) -> Iterator[tuple[int, HealthEvent]]:
        """Yield each event that is in a history, with its place on the timeline."""
        for _, line, index in self._indexed():
            yield from zip(line.at[: line.known(index, self.hold_off)], line.events, strict=False)

    def _indexed(self) -> Iterator[tuple[Enrolment, Timeline, int]]:
        for each in sorted(self.enrolled, key=lambda each: each.patient):
            line = self.records.of.get(each.patient, Timeline())
            yield each, line, max(line.at, default=0) + 1 if each.index is None else each.index


@dataclass(frozen=True, slots=True)
class Leak:
    """Histories that hold the very outcome that they are to predict."""

    codes: tuple[str, ...]
    cases: int
    controls: int


def find_leak(cohort: Cohort, outcome: Outcome) -> Leak | None:
    used = {code for history in cohort.histories for code in history.codes}
    codes = set(filter(outcome.includes, used))
    holders = Counter(m.case for m in cohort.members if not codes.isdisjoint(m.history.codes))
    return Leak(tuple(sorted(codes)), holders[True], holders[False]) if codes else None
