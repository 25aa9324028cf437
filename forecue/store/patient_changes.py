"""Writing to patients' records. Whatever is written twice changes nothing the second time."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import sqlalchemy as sa

from forecue.records.events import HealthEvent, Merge, Person, RecordEntry, Retraction
from forecue.records.ids import bare
from forecue.records.patient_index import PatientIndex
from forecue.store.database import among, insert
from forecue.store.patient_ids import load_index, save_index
from forecue.store.patient_rows import KEY, EventRow, health_events, people, to_event, to_row
from forecue.store.tombstones import erased_patients

_NAMES = tuple(health_events.c.keys())
_WRITERS_LOCK = 0x7265636F726473  # "records"

_Key = tuple[object, ...]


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
    identities: list[Person | Merge] = field(default_factory=list)
    rows: list[EventRow] = field(default_factory=list)
    retractions: list[Retraction] = field(default_factory=list)

    def take(self, entry: RecordEntry) -> None:
        if isinstance(entry, HealthEvent):
            self.rows.append(to_row(entry))
        elif isinstance(entry, Retraction):
            self.retractions.append(entry)
        else:
            self.identities.append(entry)


class Writer:
    """Applies changes, in one transaction or several, and keeps count in ``added``."""

    def __init__(self) -> None:
        self.added = Added()
        self.erased: set[str] = set()
        self._created: set[str] = set()

    def write(self, connection: sa.Connection, changes: Changes) -> None:
        """Raises ``IdentityError``, before anything is written, if it is unclear who is who."""
        if connection.dialect.name == "postgresql":  # two writers could each decide who is who
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITERS_LOCK)))
        present = dict.fromkeys(row[0] for row in changes.rows)
        ids = {*present, *(each.patient for each in changes.retractions)}
        index = self.index_for(connection, changes.identities, ids)
        loaded = dict(index.people)
        index.take(each for each in changes.identities if each.patient not in self.erased)
        for id_ in present:
            if id_ not in self.erased:
                index.admit(Person(id_))
        keys = {id_: key for id_ in ids - self.erased if (key := index.find(id_))}
        changed = save_index(connection, index, loaded)
        self._count_patients(index, loaded)

        rows = [(keys[row[0]], *row[1:]) for row in changes.rows if row[0] in keys]
        self.added.erased += len(changes.rows) - len(rows)
        retractions: dict[str, list[Retraction]] = defaultdict(list)
        for each in changes.retractions:
            if each.patient in keys:
                retractions[keys[each.patient]].append(each)
        changed |= self._write_events(connection, rows, retractions)
        raised = people.update().values(revision=people.c.revision + 1)
        connection.execute(raised.where(among(connection, people.c.patient, changed)))
        self.added.changed |= changed

    def index_for(
        self, connection: sa.Connection, identities: list[Person | Merge], ids: Collection[str]
    ) -> PatientIndex:
        """Load who these may be, and note those who are an erased patient under any id."""
        groups = [
            {each.patient, *(each.identifiers if isinstance(each, Person) else [each.former])}
            for each in identities
        ]
        named = set(ids).union(*groups)
        tombstoned = erased_patients(connection, {*named, *map(bare, named)})
        index = load_index(connection, named, reserved=tombstoned)
        # An id that a stored patient has is theirs, whoever else once had it too.
        held = {id_ for who in index.people.values() for id_ in who.identifiers}
        self.erased |= (tombstoned & named) - held
        while linked := [g for g in groups if g & self.erased and not g <= self.erased]:
            self.erased.update(*linked)  # or the record would return under its other ids
        return index

    def _count_patients(self, index: PatientIndex, loaded: Collection[str]) -> None:
        older = {index.current(key) for key in loaded if key not in self._created}
        self._created.difference_update(loaded)
        self._created |= index.people.keys() - older
        self.added.changed.difference_update(key for key in loaded if key not in index.people)
        self.added.patients = len(self._created)
        self.added.merged += index.merges

    def _write_events(
        self,
        connection: sa.Connection,
        rows: list[EventRow],
        retractions: dict[str, list[Retraction]],
    ) -> set[str]:
        given: dict[_Key, EventRow] = {}
        for row in rows:
            earlier = given.get(row[:KEY])
            given[row[:KEY]] = _completed(earlier, row) if earlier else row
        stored = _stored_around(connection, rows)
        new, outdated, rewritten = [], {}, []
        for key, row in given.items():
            # An allergy that was stored without its id is the same one when it comes with it.
            unnumbered = (*key[:-1], "") if row[5] else key
            if not (old := stored.get(key)) and unnumbered not in given:
                old = stored.pop(unnumbered, None)
            if old is None:
                new.append(row)
            elif old != row and (completed := _completed(old, row)) != old:
                outdated[old[:KEY]] = old
                rewritten.append(completed)
        gone = _taken_back(connection, retractions) - given.keys() - outdated.keys()
        _delete(connection, [*gone, *outdated])
        _insert(connection, [*new, *rewritten])
        self.added.events += len(new)
        self.added.known += len(given) - len(new)
        self.added.repeated += len(rows) - len(given)
        self.added.retracted += len(gone)
        return {str(row[0]) for some in (new, rewritten, gone) for row in some}


def rows_of(connection: sa.Connection, keys: Collection[str]) -> list[EventRow]:
    query = health_events.select().where(among(connection, health_events.c.patient, keys))
    return list(map(tuple, connection.execute(query).all()))


def _completed(old: EventRow, new: EventRow) -> EventRow:
    """Return an event with what a later copy adds: its id, local time, codes or weight."""
    return (*new[:KEY], old[6] or new[6], old[7] or new[7], new[8] or old[8], new[9] or old[9])


def _stored_around(connection: sa.Connection, rows: Collection[EventRow]) -> dict[_Key, EventRow]:
    """Return stored events, among them all that these rows repeat."""
    if not rows:
        return {}
    keys, times, visits, *_ = zip(*rows, strict=True)
    query = health_events.select().where(
        among(connection, health_events.c.patient, set(keys)),
        health_events.c.time.between(min(times), max(times)),
        health_events.c.visit.between(min(visits), max(visits)),
    )
    return {row[:KEY]: tuple(row) for row in connection.execute(query).all()}


def _taken_back(connection: sa.Connection, retractions: dict[str, list[Retraction]]) -> set[_Key]:
    # Each retraction looks only at the events that have its code or an id.
    candidates: dict[tuple[str, str], list[HealthEvent]] = defaultdict(list)
    for event in map(to_event, rows_of(connection, retractions) if retractions else ()):
        for mark in event.marks():
            candidates[event.patient, mark].append(event)
    return {
        to_row(event)[:KEY]
        for key, some in retractions.items()
        for each in some
        for event in each.takes_back(
            {*candidates[key, each.code], *candidates[key, bare(each.entry_id)]}
        )
    }


def _insert(connection: sa.Connection, rows: list[EventRow]) -> None:
    if connection.dialect.name != "sqlite":
        insert(connection, health_events, [dict(zip(_NAMES, row, strict=True)) for row in rows])
    elif rows:  # naming each value would cost more than storing it
        connection.exec_driver_sql(str(health_events.insert().compile(connection)), list(rows))


def _delete(connection: sa.Connection, keys: Iterable[_Key]) -> None:
    if named := [dict(zip(_NAMES[:KEY], key, strict=True)) for key in keys]:
        same = (column == sa.bindparam(column.name) for column in health_events.primary_key)
        connection.execute(health_events.delete().where(*same), named)
