"""Writing to patients' records. Whatever is written twice changes nothing the second time."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from forecue.records.events import Entry, HealthEvent, Merge, Person, Retraction
from forecue.store.database import among, insert
from forecue.store.patient_rows import (
    KEY,
    EventRow,
    former_ids,
    health_events,
    people,
    to_event,
    to_row,
)
from forecue.store.tombstones import erased_patients

_NAMES = tuple(health_events.c.keys())
_UPDATE_PERSON = (
    "(patient) DO UPDATE SET sex = excluded.sex, birth_year = excluded.birth_year, "
    "revision = excluded.revision"
)


@dataclass(slots=True)
class Added:
    """What writing changed. Each event given is new, known, repeated or erased."""

    patients: int = 0  # new ones
    events: int = 0  # new ones
    known: int = 0  # events that were stored already
    repeated: int = 0  # events that were given more than once
    erased: int = 0  # events left out because their patient was erased
    retracted: int = 0
    merged: int = 0
    changed: set[str] = field(default_factory=set)  # the patients whose record differs now


@dataclass(slots=True)
class Changes:
    people: list[Person] = field(default_factory=list)
    rows: list[EventRow] = field(default_factory=list)
    retractions: list[Retraction] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)

    def take(self, entry: Entry) -> None:
        if isinstance(entry, HealthEvent):
            self.rows.append(to_row(entry))
        elif isinstance(entry, Person):
            self.people.append(entry)
        elif isinstance(entry, Retraction):
            self.retractions.append(entry)
        else:
            self.merges.append(entry)

    def ids(self) -> set[str]:
        return {entry[0] for some in (self.people, self.rows, self.retractions) for entry in some}


def current_ids(connection: sa.Connection, ids: Collection[str]) -> dict[str, str]:
    """Return the present id of each of these that was merged into another."""
    query = former_ids.select().where(among(connection, former_ids.c.former, ids))
    return {row.former: row.patient for row in connection.execute(query)}


def stored_people(connection: sa.Connection, ids: Collection[str]) -> dict[str, Person]:
    query = sa.select(*people.c[:3]).where(among(connection, people.c.patient, ids))
    return {row[0]: Person(*row) for row in connection.execute(query)}


def stored_among(connection: sa.Connection, rows: Collection[EventRow]) -> set[tuple[object, ...]]:
    """Return keys of stored events, among them those of all these rows that are stored."""
    if not rows:
        return set()
    ids, times, visits, *_ = zip(*rows, strict=True)
    query = sa.select(*health_events.primary_key).where(
        among(connection, health_events.c.patient, set(ids)),
        health_events.c.time.between(min(times), max(times)),
        health_events.c.visit.between(min(visits), max(visits)),
    )
    return set(map(tuple, connection.execute(query).all()))


class Writer:
    """Applies changes, in one transaction or several, and keeps count in ``added``."""

    def __init__(self) -> None:
        self.added = Added()
        self._erased: set[str] = set()

    def write(self, connection: sa.Connection, changes: Changes) -> None:
        for merge in changes.merges:
            self._merge(connection, merge)
        ids = changes.ids()
        self._erased |= erased_patients(connection, ids)
        moved = current_ids(connection, ids)
        kept = {id_: moved.get(id_, id_) for id_ in ids - self._erased}
        rows = [(kept[row[0]], *row[1:]) for row in changes.rows if row[0] in kept]
        self.added.erased += len(changes.rows) - len(rows)
        given = [p._replace(patient=kept[p.patient]) for p in changes.people if p.patient in kept]
        taken_back = [
            r._replace(patient=kept[r.patient]) for r in changes.retractions if r.patient in kept
        ]
        self._apply(connection, given, rows, taken_back)

    def _apply(
        self,
        connection: sa.Connection,
        given: list[Person],
        rows: list[EventRow],
        retractions: list[Retraction],
    ) -> None:
        present = {entry[0] for some in (given, rows) for entry in some}
        stored = _lock(connection, present, {each.patient for each in retractions})
        persons = {id_: Person(*row[:3]) for id_, row in stored.items()}
        changed = {id_ for id_, row in stored.items() if row.revision == 0}
        self.added.patients += len(changed)
        for person in given:
            if (filled := person.over(persons[person.patient])) != persons[person.patient]:
                persons[person.patient] = filled
                changed.add(person.patient)
        unique = {row[:KEY]: row for row in reversed(rows)}
        known = stored_among(connection, [row for row in rows if stored[row[0]].revision])
        new = [row for key, row in reversed(unique.items()) if key not in known]
        gone = [row for row in _covered(connection, retractions) if row[:KEY] not in unique]
        _delete(connection, gone)
        _insert(connection, new)
        changed |= {row[0] for row in (*new, *gone)}
        updates = [persons[i]._asdict() | {"revision": stored[i].revision + 1} for i in changed]
        insert(connection, people, updates, _UPDATE_PERSON)
        self.added.events += len(new)
        self.added.known += len(unique) - len(new)
        self.added.repeated += len(rows) - len(unique)
        self.added.retracted += len(gone)
        self.added.changed |= changed

    def _merge(self, connection: sa.Connection, merge: Merge) -> None:
        if erased_patients(connection, merge) or self._erased.intersection(merge):
            self._erased.update(merge)  # or the erased record would return under the other id
            return
        moved = current_ids(connection, merge)
        patient, former = (moved.get(id_, id_) for id_ in merge)
        if patient == former:
            return
        stored = _lock(connection, (), {patient, former})
        lost = Person(*stored[former][:3]) if former in stored else Person(former)
        survivor = Person(*stored[patient][:3]) if patient in stored else Person(patient)
        rows = [(patient, *row[1:]) for row in rows_of(connection, [former])]
        # These events only move, so another writer's count takes them.
        Writer()._apply(connection, [survivor.over(lost)], rows, [])
        # The survivor's revision must differ from any that was seen under either id.
        raised = people.c.revision + 1 + (stored[former].revision if former in stored else 0)
        connection.execute(people.update().filter_by(patient=patient).values(revision=raised))
        for table in health_events, people:
            connection.execute(table.delete().filter_by(patient=former))
        connection.execute(former_ids.update().filter_by(patient=former).values(patient=patient))
        insert(connection, former_ids, [{"former": former, "patient": patient}])
        self.added.patients += patient not in stored and former not in stored
        self.added.merged += 1
        self.added.changed |= {patient, *stored}


def rows_of(connection: sa.Connection, ids: Collection[str]) -> list[EventRow]:
    query = health_events.select().where(among(connection, health_events.c.patient, ids))
    return list(map(tuple, connection.execute(query).all()))


def _lock(connection: sa.Connection, create: Collection[str], also: set[str]) -> dict[str, Any]:
    """Return patients' rows, which no other writer can now change. A new one has revision 0."""
    blank = [{"patient": id_, "revision": 0} for id_ in sorted(create)]
    insert(connection, people, blank, "DO NOTHING")
    query = people.select().where(among(connection, people.c.patient, also.union(create)))
    return {row[0]: row for row in connection.execute(query.order_by("patient").with_for_update())}


def _covered(connection: sa.Connection, retractions: Iterable[Retraction]) -> list[EventRow]:
    by_code: dict[tuple[str, str], list[Retraction]] = defaultdict(list)
    for retraction in retractions:
        by_code[retraction.patient, retraction.code].append(retraction)
    if not by_code:
        return []
    return [
        row
        for row in rows_of(connection, {patient for patient, _ in by_code})
        if any(each.covers(to_event(row)) for each in by_code.get((row[0], row[3]), ()))
    ]


def _insert(connection: sa.Connection, rows: list[EventRow]) -> None:
    if connection.dialect.name != "sqlite":
        insert(connection, health_events, [dict(zip(_NAMES, row, strict=True)) for row in rows])
    elif rows:  # naming each value would cost more than storing it
        connection.exec_driver_sql(str(health_events.insert().compile(connection)), list(rows))


def _delete(connection: sa.Connection, rows: list[EventRow]) -> None:
    if rows:
        same = (column == sa.bindparam(column.name) for column in health_events.primary_key)
        keys = [dict(zip(_NAMES[:KEY], row[:KEY], strict=True)) for row in rows]
        connection.execute(health_events.delete().where(*same), keys)
