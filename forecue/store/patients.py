"""Patients and their health records. Any id finds its patient, while only one has it."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa

from forecue.records.allergies import TELLING_CODES, TELLING_WORDS, allergies_in
from forecue.records.body import age_years, dosing_weight
from forecue.records.events import HealthEvent, Person, RecordEntry
from forecue.records.ids import SEPARATOR, bare
from forecue.store.database import Database, among
from forecue.store.patient_changes import Added, Changes, Writer, rows_of
from forecue.store.patient_ids import PERSON_COLUMNS, current_keys, load_index, to_person
from forecue.store.patient_rows import (
    EventRow,
    former_ids,
    health_events,
    local_time,
    people,
    to_event,
)

# A record that runs further ahead than this has had its calendar shifted, as MIMIC's has.
_SHIFTED = timedelta(days=5 * 365)


class PatientListing(NamedTuple):
    person: Person
    events: int
    latest: str  # the day of the latest event, or empty


class DosingFacts(NamedTuple):
    allergies: dict[str, tuple[str, ...]]  # each one's name, with its codes
    age_years: float | None = None
    weight_kg: float | None = None


class Revision(NamedTuple):
    key: str  # under which the patient is listed now
    number: int  # changes whenever the record does


def add(database: Database, entries: Iterable[RecordEntry]) -> Added:
    """Store some entries in one transaction. `patient_import` is for whole files."""
    changes, writer = Changes(), Writer()
    for entry in entries:
        changes.take(entry)
    with database.writing() as connection:
        writer.write(connection, changes)
    return writer.added


def person(database: Database, patient: str) -> Person | None:
    with database.reading() as connection:
        return _find(connection, patient)


def events_of(database: Database, patient: str) -> list[HealthEvent]:
    """Return a patient's events: undated ones by visit, then dated ones, oldest first."""
    with database.reading() as connection:
        who = _find(connection, patient)
        return _in_order(rows_of(connection, [who.patient])) if who else []


def dosing_facts(database: Database, patient: str, today: date) -> DosingFacts:
    """Return what decides which drugs a patient may have, and how much."""
    event = health_events.c
    may_be_allergy = sa.or_(
        event.kind == "allergy",
        *map(event.name.icontains, TELLING_WORDS),
        *map(event.code.startswith, TELLING_CODES),
    )
    with database.reading() as connection:
        if not (who := _find(connection, patient)):
            return DosingFacts({})
        own = health_events.select().filter_by(patient=who.patient)

        def latest(*conditions: sa.ColumnElement[bool]) -> HealthEvent | None:
            query = own.where(*conditions).order_by(event.time.desc()).limit(1)
            return next(iter(_in_order(map(tuple, connection.execute(query)))), None)

        allergies = allergies_in(
            _in_order(map(tuple, connection.execute(own.where(may_be_allergy))))
        )
        ahead = latest(event.time > str(today + _SHIFTED))
        # One mistyped year is no shift: the whole record must lie ahead.
        if ahead and ahead.time and not latest(event.time.between("0", str(today + _SHIFTED))):
            today = ahead.time.date()
        weighed = latest(event.weight_kg.is_not(None), event.time < str(today + timedelta(days=2)))
    age = age_years(who, today)
    return DosingFacts(allergies, age, dosing_weight(weighed, age, today))


def everyone(database: Database) -> Iterator[tuple[Person, list[HealthEvent]]]:
    """Yield each patient with their events, as the store was at one moment."""
    joined = people.outerjoin(health_events, people.c.patient == health_events.c.patient)
    query = sa.select(*PERSON_COLUMNS, *health_events.c).select_from(joined)
    split = len(PERSON_COLUMNS)
    with database.reading() as connection:
        found = connection.execute(
            query.order_by(people.c.patient).execution_options(yield_per=10_000)
        )
        for who, rows in groupby(found, key=lambda row: row[:split]):
            yield to_person(*who), _in_order(row[split:] for row in rows if row[split] is not None)


def revisions(database: Database, keys: Collection[str]) -> dict[str, Revision]:
    """Follow patients by a key that they have had, whoever has come to share that id since."""
    with database.reading() as connection:
        current = {key: key for key in keys} | current_keys(connection, keys)
        wanted = among(connection, people.c.patient, current.values())
        query = sa.select(people.c.patient, people.c.revision).where(wanted)
        found = {row.patient: Revision(*row) for row in connection.execute(query)}
    return {key: found[now] for key, now in current.items() if now in found}


def count(database: Database, prefix: str = "") -> int:
    with database.reading() as connection:
        query = sa.select(sa.func.count()).select_from(people).where(_starts_with(prefix))
        return connection.scalar(query) or 0


def listing(database: Database, prefix: str = "", limit: int | None = 50) -> list[PatientListing]:
    """Return the patients whose id starts with ``prefix`` in any case, shortest id first."""
    order = sa.func.length(people.c.patient), people.c.patient
    chosen = sa.select(*PERSON_COLUMNS).where(_starts_with(prefix)).order_by(*order).limit(limit)
    event = health_events.c
    with database.reading() as connection:
        found = {row[0]: to_person(*row) for row in connection.execute(chosen)}
        rows = connection.execute(
            sa.select(event.patient, event.utc_offset_s, sa.func.count(), sa.func.max(event.time))
            .where(among(connection, event.patient, found))
            .group_by(event.patient, event.utc_offset_s)
        ).all()
    listed = {key: PatientListing(who, 0, "") for key, who in found.items()}
    for key, offset_s, events, time in rows:
        who, so_far, latest = listed[key]
        day = str(local_time(time, offset_s) or "")[:10]
        listed[key] = PatientListing(who, so_far + events, max(latest, day))
    return list(listed.values())


def all_ids(connection: sa.Connection, patient: str) -> list[str]:
    """Return a patient's key, then every other id of theirs that is no one else's key."""
    if not (who := _find(connection, patient)):
        return [_storable(patient)]
    formers = connection.scalars(sa.select(former_ids.c.former).filter_by(patient=who.patient))
    others = {*who.identifiers, *map(bare, who.identifiers)}
    keys = sa.select(people.c.patient).where(among(connection, people.c.patient, others))
    taken = {*connection.scalars(keys), *current_keys(connection, others)}
    return [who.patient, *sorted({*formers, *others - taken})]


def _find(connection: sa.Connection, patient: str) -> Person | None:
    patient = _storable(patient)
    index = load_index(connection, [patient])
    key = index.find(patient)
    return index.people[key] if key else None


def _starts_with(prefix: str) -> sa.ColumnElement[bool]:
    key, prefix = people.c.patient, _storable(prefix)
    return key.istartswith(prefix, autoescape=True) | key.icontains(
        SEPARATOR + prefix, autoescape=True
    )


def _storable(typed: str) -> str:
    """No stored id has a control character, and a database would choke on some."""
    return typed if typed.isprintable() else "\x7f"


def _in_order(rows: Iterable[EventRow]) -> list[HealthEvent]:
    return [to_event(row) for row in sorted(rows)]
