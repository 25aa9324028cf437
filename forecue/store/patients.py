"""Patients and their health records. A patient is also found by an id merged into theirs."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa

from forecue.records.allergies import STATUS, allergy_names
from forecue.records.events import Entry, HealthEvent, Person
from forecue.store.database import Database, among
from forecue.store.patient_changes import (
    Added,
    Changes,
    Writer,
    current_ids,
    rows_of,
    stored_people,
)
from forecue.store.patient_rows import EventRow, former_ids, health_events, people, to_event


class Listing(NamedTuple):
    person: Person
    events: int
    latest: str  # the day of the latest event, or empty


def add(database: Database, entries: Iterable[Entry]) -> Added:
    """Store some entries in one transaction. `patient_import` is for whole files."""
    entries = list(entries)
    with database.writing() as connection:
        return add_within(connection, entries)


def add_within(connection: sa.Connection, entries: Iterable[Entry]) -> Added:
    changes, writer = Changes(), Writer()
    for entry in entries:
        changes.take(entry)
    writer.write(connection, changes)
    return writer.added


def person(database: Database, patient: str) -> Person | None:
    with database.reading() as connection:
        current = _current(connection, patient)
        return stored_people(connection, [current]).get(current)


def events_of(database: Database, patient: str) -> list[HealthEvent]:
    """Return a patient's events: undated ones by visit, then dated ones, oldest first."""
    with database.reading() as connection:
        return _in_order(rows_of(connection, [_current(connection, patient)]))


def allergies(database: Database, patient: str) -> tuple[str, ...]:
    """Return the names of a patient's allergies."""
    _, _, _, code, kind, name = health_events.c
    possible = sa.or_(kind == "allergy", name.icontains("allergy"), *map(code.startswith, STATUS))
    with database.reading() as connection:
        query = health_events.select().filter_by(patient=_current(connection, patient))
        return allergy_names(_in_order(map(tuple, connection.execute(query.where(possible)))))


def everyone(database: Database) -> Iterator[tuple[Person, list[HealthEvent]]]:
    """Yield each patient with their events, as the store was at one moment."""
    joined = people.outerjoin(health_events, people.c.patient == health_events.c.patient)
    query = sa.select(*people.c[:3], *health_events.c).select_from(joined)
    with database.reading() as connection:
        found = connection.execute(
            query.order_by(people.c.patient).execution_options(yield_per=10_000)
        )
        for who, rows in groupby(found, key=lambda row: row[:3]):
            yield Person(*who), _in_order(row[3:] for row in rows if row[3] is not None)


def revisions(database: Database, patients: Collection[str]) -> dict[str, int]:
    """Return a number for each known patient that changes whenever their record does."""
    with database.reading() as connection:
        current = {id_: id_ for id_ in patients} | current_ids(connection, patients)
        wanted = among(connection, people.c.patient, current.values())
        query = sa.select(people.c.patient, people.c.revision).where(wanted)
        found = {row.patient: row.revision for row in connection.execute(query)}
    return {id_: found[now] for id_, now in current.items() if now in found}


def count(database: Database, prefix: str = "") -> int:
    with database.reading() as connection:
        query = sa.select(sa.func.count()).select_from(people).where(_starts_with(prefix))
        return connection.scalar(query) or 0


def listing(database: Database, prefix: str = "", limit: int | None = 50) -> list[Listing]:
    """Return the patients whose id starts with ``prefix`` in any case, shortest id first."""
    order = sa.func.length(people.c.patient), people.c.patient
    chosen = sa.select(*people.c[:3]).where(_starts_with(prefix)).order_by(*order).limit(limit)
    whose = health_events.c.patient
    sizes = sa.select(whose, sa.func.count(), sa.func.max(health_events.c.time)).group_by(whose)
    with database.reading() as connection:
        found = {row[0]: Person(*row) for row in connection.execute(chosen)}
        rows = connection.execute(sizes.where(among(connection, whose, found)))
        size = {id_: (events, latest[:10]) for id_, events, latest in rows}
    return [Listing(who, *size.get(id_, (0, ""))) for id_, who in found.items()]


def all_ids(connection: sa.Connection, patient: str) -> list[str]:
    """Return a patient's present id, then those that were merged into it."""
    current = _current(connection, patient)
    formers = sa.select(former_ids.c.former).filter_by(patient=current).order_by("former")
    return [current, *connection.scalars(formers)]


def remove(connection: sa.Connection, patient: str) -> int | None:
    """Delete a patient. Returns how many events went, or None if there was no such patient."""
    current = _current(connection, patient)
    events, found, _ = (
        connection.execute(table.delete().filter_by(patient=current)).rowcount
        for table in (health_events, people, former_ids)
    )
    return events if found else None


def _current(connection: sa.Connection, patient: str) -> str:
    patient = _storable(patient)
    return current_ids(connection, [patient]).get(patient, patient)


def _starts_with(prefix: str) -> sa.ColumnElement[bool]:
    return people.c.patient.istartswith(_storable(prefix), autoescape=True)


def _storable(typed: str) -> str:
    """No stored id has a control character, and a database would choke on some."""
    return typed if typed.isprintable() else "\x7f"


def _in_order(rows: Iterable[EventRow]) -> list[HealthEvent]:
    return [to_event(row) for row in sorted(rows)]
