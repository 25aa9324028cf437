"""One line of a patient's health record."""

from datetime import datetime
from typing import Literal, NamedTuple

EventKind = Literal["diagnosis", "procedure", "drug", "lab", "allergy", "other"]
Sex = Literal["female", "male"]


class HealthEvent(NamedTuple):
    """A tuple, since an import holds millions of them."""

    patient: str
    code: str  # with its system, in its one spelling: "ICD9:428.0", "DRUG:insulin"
    kind: EventKind
    time: datetime | None  # when it became known, in UTC; None in a record without dates
    visit: int | None = None  # orders a record without dates, from 1
    name: str = ""  # as the source gave it


class Person(NamedTuple):
    """What matching needs to know of a patient. Names and addresses are never kept."""

    patient: str
    sex: Sex | None = None
    birth_year: int | None = None
