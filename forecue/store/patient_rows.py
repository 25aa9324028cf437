"""The tables of patients and their health records, and an event as a row of them."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import Final

from sqlalchemy import Column, Integer, String, Table, Text

from forecue.records.events import EventKind, HealthEvent
from forecue.store.tables import metadata

people = Table(
    "patients",
    metadata,
    Column("patient", String(200), primary_key=True),
    Column("sex", String(6)),
    Column("birth_year", Integer),
    Column("revision", Integer, nullable=False),  # rises with each change to the record
)

# All but the name is the key, so an event cannot be stored twice. A key has no nulls.
health_events = Table(
    "health_events",
    metadata,
    Column("patient", String(200), primary_key=True),
    Column("time", String(25), primary_key=True),  # ISO 8601 in UTC, or empty
    Column("visit", Integer, primary_key=True, autoincrement=False),  # or NO_VISIT
    Column("code", String(200), primary_key=True),
    Column("kind", String(9), primary_key=True),
    Column("name", Text, nullable=False),
    sqlite_with_rowid=False,
)

# Ids that were merged into another. ``patient`` is never itself a former id.
former_ids = Table(
    "former_ids",
    metadata,
    Column("former", String(200), primary_key=True),
    Column("patient", String(200), nullable=False, index=True),
)

NO_VISIT = -1
KEY: Final = 5  # a row's first so many cells

EventRow = tuple[str, str, int, str, EventKind, str]


def to_row(event: HealthEvent) -> EventRow:
    patient, code, kind, time, visit, name = event
    visit = NO_VISIT if visit is None else visit
    return patient, _text(time) if time else "", visit, code, kind, name.replace("\0", "")


def to_event(row: EventRow) -> HealthEvent:
    patient, time, visit, code, kind, name = row
    moment = datetime.fromisoformat(time) if time else None
    return HealthEvent(patient, code, kind, moment, None if visit == NO_VISIT else visit, name)


@lru_cache(maxsize=4096)
def _text(time: datetime) -> str:
    aware = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return aware.isoformat(timespec="seconds")
