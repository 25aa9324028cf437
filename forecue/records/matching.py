"""Finds the cases of an outcome, and controls who resemble each at its index."""

import random
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from forecue.records.cohorts import Design, Enrolment, Roll
from forecue.records.events import Person
from forecue.records.timelines import Timeline, Timelines

UNPLACED = "no date or visit on the record or its outcome"
PREVALENT = "had the outcome when the record began"
NO_HISTORY = "case with nothing before the hold-off window"
OUT_OF_BOUNDS = "case with a history outside the length bounds"
UNMATCHED = "case with too few matching controls"
UNUSED = "without the outcome, and not drawn as a control"

_LENGTH_SHARE = 0.2  # by which a control's events, and its visits, may differ from its case's
_SPARE_EVENTS, _SPARE_VISITS = 2, 1  # or by so many, in a short history
_CANDIDATES = 20  # looked at for each control needed, which keeps matching linear


@dataclass(frozen=True, slots=True)
class _Patient:
    person: Person
    line: Timeline

    def decade(self, visit: int) -> int | None:
        """Return the decade of life at a visit, where the record has dates."""
        time = self.line.events[bisect_left(self.line.at, visit)].time
        born = self.person.birth_year
        return (time.year - born) // 10 if time and born else None


def match(people: Iterable[Person], records: Timelines, design: Design) -> Roll:
    """A case's index is its first outcome code. A control never has one, and serves once."""
    known = {person.patient: person for person in people}
    left_out = Counter({"no events": len(known.keys() - records.of.keys())})
    cases: list[tuple[_Patient, int]] = []
    others: list[_Patient] = []
    hold_off = design.hold_off if records.unit == "days" else 0
    includes = cache(design.outcome.includes)
    for name, line in sorted(records.of.items()):
        patient = _Patient(known.get(name, Person(name)), line)
        onsets = (
            at for at, event in zip(line.at, line.events, strict=True) if includes(event.code)
        )
        if not line.at or any(includes(event.code) for event in line.unplaced):
            left_out[UNPLACED] += 1
        elif (index := next(onsets, None)) is None:
            others.append(patient)
        elif index == line.at[0]:
            left_out[PREVALENT] += 1
        elif not (length := line.known(index, hold_off)):
            left_out[NO_HISTORY] += 1
        elif not design.allows(length):
            left_out[OUT_OF_BOUNDS] += 1
        else:
            cases.append((patient, index))

    pool = _Pool(others, design, dated=records.unit == "days")
    # Long histories have the fewest matches, so they choose first.
    cases.sort(key=lambda case: -case[0].line.known(case[1], hold_off))
    enrolled: list[Enrolment] = []
    for case, index in cases:
        if controls := pool.draw(case, index):
            group = str(len(enrolled) // (1 + design.controls) + 1)
            enrolled.append(Enrolment(case.person.patient, True, group, index=index))
            enrolled += (Enrolment(name, False, group, index=index) for name in controls)
        else:
            left_out[UNMATCHED] += 1
    left_out[UNUSED] = len(others) - sum(not each.case for each in enrolled)
    return Roll(enrolled, records, design, dict(+left_out))


class _Pool:
    """The patients who can still be controls, by sex and birth year, in a seeded order."""

    def __init__(self, patients: list[_Patient], design: Design, *, dated: bool) -> None:
        self._design = design
        self._dated = dated
        self._free: dict[tuple[str | None, int | None], dict[str, _Patient]] = defaultdict(dict)
        for each in random.Random(design.seed).sample(patients, len(patients)):
            if each.line.at[0] < each.line.at[-1]:  # else there is no history before any index
                self._free[each.person.sex, self._year(each)][each.person.patient] = each

    def draw(self, case: _Patient, index: int) -> list[str]:
        """Take the case's controls, or none if there are too few."""
        wanted = self._design.controls
        found = islice(self._candidates(case, index), wanted * _CANDIDATES)
        best = [each for _, each in sorted(found, key=lambda pair: pair[0])[:wanted]]
        if len(best) < wanted:
            return []
        for each in best:
            del self._free[each.person.sex, self._year(each)][each.person.patient]
        return [each.person.patient for each in best]

    def _year(self, patient: _Patient) -> int | None:
        # Dated records are counted by visit because their calendars are shifted, as in MIMIC.
        # A birth year then says nothing, and the age at the index visit stands in for it.
        shifted = not self._dated and patient.line.events[0].time
        return None if shifted else patient.person.birth_year

    def _candidates(self, case: _Patient, index: int) -> Iterator[tuple[float, _Patient]]:
        """Yield those who qualify, nearest in birth year first, each with its gap in length."""
        hold_off = self._design.hold_off if self._dated else 0
        length = case.line.known(index, hold_off)
        visits = case.line.visits(length)
        year, apart = self._year(case), self._design.years_apart
        offsets = sorted(range(-apart, apart + 1), key=abs)
        for born in [None] if year is None else [year + offset for offset in offsets]:
            for each in self._free[case.person.sex, born].values():
                if each.line.at[-1] < index:  # they might have become a case unseen
                    continue
                own = each.line.known(index, hold_off)
                gap = _gap(own, length, _SPARE_EVENTS)
                if not own or not self._design.allows(own) or gap > 1:
                    continue
                gaps = gap, _gap(each.line.visits(own), visits, _SPARE_VISITS)
                if max(gaps) <= 1 and (self._dated or each.decade(index) == case.decade(index)):
                    yield sum(gaps), each


def _gap(count: int, of_case: int, spare: int) -> float:
    """Return how far a control's count is from its case's, where 1 is as far as it may be."""
    return abs(count - of_case) / max(_LENGTH_SHARE * of_case, spare)
