"""Who is in a cohort, and what of their record a model may see."""

import random
from collections import Counter, defaultdict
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


def dealt_groups(cohort: Cohort, seed: int) -> list[list[int]]:
    """Return the rows of each match group, shuffled, with groups of one make-up side by side.

    Taking every n-th group therefore keeps the share of cases.
    """
    rows: dict[str, list[int]] = defaultdict(list)
    for row, member in enumerate(cohort.members):
        rows[member.group].append(row)
    groups = list(rows.values())
    random.Random(seed).shuffle(groups)
    labels = cohort.labels
    return sorted(groups, key=lambda g: (-(n := sum(labels[row] for row in g)) / len(g), -n))


def deal_folds(cohort: Cohort, folds: int, seed: int) -> list[int]:
    """Return a fold for each member, keeping match groups whole and cases spread evenly."""
    dealt = [0] * len(cohort)
    for turn, group in enumerate(dealt_groups(cohort, seed)):
        for row in group:
            dealt[row] = turn % folds
    return dealt
