"""The entries of a patient's health record."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal, NamedTuple

from forecue.records.ids import bare, may_be_same

EventKind = Literal["diagnosis", "procedure", "drug", "lab", "allergy", "other"]
Sex = Literal["female", "male"]


class HealthEvent(NamedTuple):
    """A tuple, since an import holds millions of them."""

    patient: str
    code: str  # with its system, in its one spelling: "ICD9:428.0", "DRUG:insulin"
    kind: EventKind
    time: datetime | None  # when it became known, at its own offset from UTC; None without dates
    visit: int | None = None  # orders a record without dates, from 1
    name: str = ""  # as the source gave it
    entry_id: str = ""  # the source's own id for an allergy, which tells duplicates apart
    allergen_codes: tuple[str, ...] = ()  # of an allergy whose ``code`` is its name
    weight_kg: float | None = None  # of a body weight, the one measured value that is kept

    def marks(self) -> set[str]:
        """Return the codes and the bare id by which a retraction may name this event."""
        return {self.code, *self.allergen_codes, bare(self.entry_id)} - {""}


class Person(NamedTuple):
    """What matching and dosing need to know of a patient. Names and addresses are never kept."""

    patient: str
    sex: Sex | None = None
    birth_year: int | None = None
    birth_date: date | None = None
    identifiers: tuple[str, ...] = ()  # the patient's ids that name their assigner
    vouched: bool = False  # this is the patient known by that id, even if the details differ

    def over(self, older: "Person") -> "Person":
        """Return this person, with its gaps filled from ``older``."""
        year = self.birth_year or older.birth_year
        born = self.birth_date or (older.birth_date if year == older.birth_year else None)
        identifiers = tuple(sorted({*self.identifiers, *older.identifiers}))
        return Person(self.patient, self.sex or older.sex, year, born, identifiers)

    def differences(self, other: "Person") -> set[str]:
        """Return the details that both give, and on which they disagree."""
        details = "sex", "birth_year", "birth_date"
        pairs = ((name, getattr(self, name), getattr(other, name)) for name in details)
        return {name for name, ours, theirs in pairs if ours and theirs and ours != theirs}

    def is_stranger_to(self, other: "Person") -> bool:
        """A duplicate or a typing error often has one wrong detail, but hardly both of these."""
        return self.differences(other) >= {"sex", "birth_year"}


class Retraction(NamedTuple):
    """Takes back stored events. One that arrives together with it stands."""

    patient: str
    code: str  # empty where the entry's id is all that is given
    kind: EventKind
    time: datetime | None
    earlier_too: bool = False
    since: datetime | None = None  # how far back ``earlier_too`` reaches
    entry_id: str = ""

    def takes_back(self, events: Iterable[HealthEvent]) -> list[HealthEvent]:
        """Pick from one patient's events: by id where both have one, else by code and time."""
        same_entry, alike = [], []
        for event in events:
            if self.entry_id and event.entry_id:
                same_entry += [event] * may_be_same(self.entry_id, event.entry_id)
            elif self._has_code_of(event) and self._reaches(event.time):
                alike.append(event)
        # Two records that were merged may each have numbered their entries from 1.
        return [*(list(filter(self._has_code_of, same_entry)) or same_entry), *alike]

    def _has_code_of(self, event: HealthEvent) -> bool:
        return self.kind == event.kind and self.code in (event.code, *event.allergen_codes)

    def _reaches(self, time: datetime | None) -> bool:
        if not self.earlier_too:
            return time == self.time
        return not time or (self.since or time) <= time <= (self.time or time)


class Merge(NamedTuple):
    """Two ids turned out to be one person, who is ``patient`` from now on."""

    patient: str
    former: str
    vouched: bool = False  # even if the two differ in both sex and year of birth


RecordEntry = Person | HealthEvent | Retraction | Merge

_KINDS: dict[str, EventKind] = {
    "ICD9": "diagnosis",
    "ICD10": "diagnosis",
    "ICD9PROC": "procedure",
    "ICD10PCS": "procedure",
    "CPT": "procedure",
    "DRUG": "drug",
    "RXNORM": "drug",
    "NDC": "drug",
    "ATC": "drug",
    "CVX": "drug",
    "LOINC": "lab",
    "ALLERGY": "allergy",
}


def usual_kind(code: str) -> EventKind:
    """Return the kind of event that a canonical code's system stands for."""
    return _KINDS.get(code.partition(":")[0], "other")
