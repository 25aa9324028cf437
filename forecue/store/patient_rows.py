"""The tables of patients and their health records, and an event as a row of them."""

from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache
from typing import Final

from sqlalchemy import Column, Float, Integer, String, Table, Text

from forecue.records.events import EventKind, HealthEvent
from forecue.store.tables import metadata

people = Table(
    "patients",
    metadata,
    Column("patient", String(200), primary_key=True),  # the key of `PatientIndex`
    Column("sex", String(6)),
    Column("birth_year", Integer),
    Column("revision", Integer, nullable=False),  # rises with each change to the record
    Column("birth_date", String(10)),  # ISO 8601
)

# The primary key is what makes an event itself, so none can be stored twice. It has no nulls.
health_events = Table(
    "health_events",
    metadata,
    Column("patient", String(200), primary_key=True),
    Column("time", String(25), primary_key=True),  # ISO 8601 in UTC, or empty
    Column("visit", Integer, primary_key=True, autoincrement=False),  # or NO_VISIT
    Column("code", String(200), primary_key=True),
    Column("kind", String(9), primary_key=True),
    Column("entry_id", String(200), primary_key=True),
    Column("name", Text, nullable=False),
    Column("utc_offset_s", Integer, nullable=False),  # which gives the time its local date
    Column("allergen_codes", Text, nullable=False),  # one on each line
    Column("weight_kg", Float),
    sqlite_with_rowid=False,
)

# Keys that a patient had before a merge or a namesake. ``patient`` is never itself one of them.
former_ids = Table(
    "former_ids",
    metadata,
    Column("former", String(200), primary_key=True),
    Column("patient", String(200), nullable=False, index=True),
)

identifiers = Table(
    "patient_identifiers",
    metadata,
    Column("patient", String(200), primary_key=True),
    Column("identifier", String(200), primary_key=True),  # with its assigner
    Column("bare", String(200), nullable=False, index=True),
)

NO_VISIT = -1
KEY: Final = 6  # a row's first so many cells

EventRow = tuple[str, str, int, str, EventKind, str, str, int, str, float | None]


def to_row(event: HealthEvent) -> EventRow:
    patient, code, kind, time, visit, name, entry_id, allergen_codes, weight_kg = event
    offset = time.utcoffset() if time else None
    return (
        patient,
        _text(time) if time else "",
        NO_VISIT if visit is None else visit,
        code,
        kind,
        entry_id,
        name.replace("\0", ""),
        int(offset.total_seconds()) if offset else 0,
        "\n".join(allergen_codes),
        weight_kg,
    )


def to_event(row: EventRow) -> HealthEvent:
    patient, time, visit, code, kind, entry_id, name, offset_s, allergen_codes, weight_kg = row
    return HealthEvent(
        patient,
        code,
        kind,
        local_time(time, offset_s),
        None if visit == NO_VISIT else visit,
        name,
        entry_id,
        tuple(allergen_codes.splitlines()),
        weight_kg,
    )


@lru_cache(maxsize=4096)
def local_time(stored: str, offset_s: int) -> datetime | None:
    zone = timezone(timedelta(seconds=offset_s))
    return datetime.fromisoformat(stored).astimezone(zone) if stored else None


@lru_cache(maxsize=4096)
def _text(time: datetime) -> str:
    aware = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return aware.isoformat(timespec="seconds")
