"""The entries of a patient's health record."""

from datetime import datetime
from typing import Literal, NamedTuple

EventKind = Literal["diagnosis", "procedure", "drug", "lab", "allergy", "other"]
Sex = Literal["female", "male"]


class HealthEvent(NamedTuple):
    """A tuple, since an import holds millions of them."""

    patient: str
    code: str  # with its system, in its one spelling: "ICD9:428.0", "DRUG:insulin"
    kind: EventKind
    time: datetime | None  # when it became known, aware and in UTC; None in a record without dates
    visit: int | None = None  # orders a record without dates, from 1
    name: str = ""  # as the source gave it


class Person(NamedTuple):
    """What matching needs to know of a patient. Names and addresses are never kept."""

    patient: str
    sex: Sex | None = None
    birth_year: int | None = None

    def over(self, older: "Person") -> "Person":
        """Return this person, with its gaps filled from ``older``."""
        return Person(self.patient, self.sex or older.sex, self.birth_year or older.birth_year)

    def contradicts(self, other: "Person") -> bool:
        return self.over(other)[1:] != other.over(self)[1:]


class Retraction(NamedTuple):
    """Takes back stored events. One that arrives together with it stands."""

    patient: str
    code: str
    kind: EventKind
    time: datetime | None
    earlier_too: bool = False
    since: datetime | None = None  # how far back ``earlier_too`` reaches

    def covers(self, event: HealthEvent) -> bool:
        if (event.patient, event.code, event.kind) != self[:3]:
            return False
        if not self.earlier_too:
            return event.time == self.time
        return not event.time or (self.since or event.time) <= event.time <= (
            self.time or event.time
        )


class Merge(NamedTuple):
    """Two ids turned out to be one person, who is ``patient`` from now on."""

    patient: str
    former: str


Entry = Person | HealthEvent | Retraction | Merge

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
