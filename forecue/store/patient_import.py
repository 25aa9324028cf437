"""Importing any number of entries, without holding up the sessions that share the database.

All of a source is first read into a scratch database and checked, so a bad one changes nothing.
It is then stored some patients at a time. If that is interrupted, importing again completes it.
"""

import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from heapq import merge
from itertools import islice
from operator import itemgetter

import sqlalchemy as sa

from forecue.errors import ForecueError
from forecue.progress import Progress
from forecue.records.events import HealthEvent, Merge, Person, RecordEntry, Retraction
from forecue.records.ids import bare
from forecue.records.patient_index import ClashError, PatientIndex
from forecue.store.database import Database, DatabaseError
from forecue.store.patient_changes import Added, Changes, Writer, rows_of
from forecue.store.patient_rows import KEY, EventRow, health_events, to_row

BATCH = 4000  # entries in a transaction
REST = 0.5  # of each transaction's time. SQLite's waiting writers poll, and must find it free.
SAMPLED_IDS = 1000  # of those that look serial, whose records are compared
FEWEST_LETTERED = 3  # an update may well be about p1 and p2, but hardly about a run of strangers

# A number below 1,000, as in 7 or P007, suggests that a source numbers its own patients.
_SERIAL = re.compile(r"([A-Za-z]{1,12}[ _#-]?)?0*\d{1,3}", re.ASCII)
_KEEP_APART = "If they are other people, import with --source NAME, which sets their ids apart."


def import_entries(
    database: Database,
    entries: Iterable[RecordEntry],
    *,
    same_patients: bool = False,
    progress: Progress = lambda done, total: None,
) -> Added:
    """``same_patients`` vouches that an id in the store and in the source is one person."""
    # With no name, SQLite keeps it in a file that has no path and is gone when it is closed.
    with closing(sqlite3.connect("")) as scratch:
        try:
            source, writer = _Source(scratch, same_patients), Writer()
            source.take(entries, progress)
            source.check_against(database, writer)
            return _store(database, source, writer, progress)
        except ClashError as error:
            raise ForecueError(f"{error} Nothing was imported.") from None
        except sqlite3.Error as error:
            raise DatabaseError(
                f"The import's scratch file cannot be written: {error}. "
                "Free some space, or set TMPDIR to a folder that has more."
            ) from None


def _store(database: Database, source: "_Source", writer: Writer, progress: Progress) -> Added:
    done = 0
    for changes in source.batches():
        started = time.monotonic()
        with database.writing() as connection:
            writer.write(connection, changes)
        done += len(changes.rows)
        progress(done, source.size)
        if database.is_sqlite and done < source.size:
            time.sleep(REST * min(time.monotonic() - started, 1))
    return writer.added


class _Source:
    def __init__(self, scratch: sqlite3.Connection, same_patients: bool) -> None:
        self._scratch, self._same_patients = scratch, same_patients
        self._people: dict[Person, None] = {}  # each once, in their order
        self._retractions: list[Retraction] = []
        self._merges: list[Merge] = []
        self._index = PatientIndex()  # of this source alone
        self.size = 0

    def take(self, entries: Iterable[RecordEntry], progress: Progress) -> None:
        columns = health_events.c.keys()
        self._scratch.execute(f"CREATE TABLE events ({', '.join(columns)})")
        insertion = f"INSERT INTO events VALUES ({', '.join('?' * len(columns))})"
        rows = self._rows(entries)
        while some := list(islice(rows, BATCH)):
            self._scratch.executemany(insertion, some)
            self.size += len(some)
            progress(self.size, None)
        self._scratch.execute(f"CREATE INDEX in_order ON events ({', '.join(columns[:KEY])})")
        self._index.take([*self._people, *self._merges])

    def _rows(self, entries: Iterable[RecordEntry]) -> Iterator[EventRow]:
        for entry in entries:
            if isinstance(entry, HealthEvent):
                yield to_row(entry)
            elif isinstance(entry, Retraction):
                self._retractions.append(entry)
            elif isinstance(entry, Merge):
                self._merges.append(entry._replace(vouched=self._same_patients))
            else:
                self._people[entry._replace(vouched=self._same_patients)] = None

    def batches(self) -> Iterator[Changes]:
        """Who is who comes first. A patient's events stay in one batch, or fill several."""
        people = list(self._people)
        for at in range(0, len(people), BATCH):
            yield Changes([*people[at : at + BATCH]])
        for at in range(0, len(self._merges), 10):
            yield Changes([*self._merges[at : at + 10]])
        rows = self._scratch.execute("SELECT * FROM events ORDER BY 1, 2, 3, 4, 5, 6, rowid")
        retractions = sorted(self._retractions, key=itemgetter(0))
        changes, size, last = Changes(), 0, None
        entries: Iterable[Retraction | EventRow] = merge(retractions, rows, key=itemgetter(0))
        for entry in entries:
            if size >= BATCH and (entry[0] != last or size >= 4 * BATCH):
                yield changes
                changes, size = Changes(), 0
            if isinstance(entry, Retraction):
                changes.retractions.append(entry)
            else:
                changes.rows.append(entry)
            size, last = size + 1, entry[0]
        yield changes

    def check_against(self, database: Database, writer: Writer) -> None:
        """Decide who is who without storing it, which raises whatever storing would."""
        ids = [id_ for (id_,) in self._scratch.execute("SELECT DISTINCT patient FROM events")]
        named = {*ids, *(each.patient for each in self._retractions)}
        identities: list[Person | Merge] = [*self._people, *self._merges]
        with database.reading() as connection:
            stored = writer.index_for(connection, identities, named)
            if not self._same_patients:
                self._refuse_strangers(
                    connection, stored, [i for i in ids if i not in writer.erased]
                )
        try:
            stored.take(each for each in identities if each.patient not in writer.erased)
        except ClashError as error:
            raise ForecueError(
                f"Patient {error.patient} is already stored with another sex or date of birth. "
                f"{_KEEP_APART} If this corrects the record, add --same-patients. "
                "Nothing was imported."
            ) from None
        for id_ in named - writer.erased:
            stored.find(id_)

    def _refuse_strangers(
        self, connection: sa.Connection, stored: PatientIndex, ids: list[str]
    ) -> None:
        """Refuse to join records whose ids look to be the same by chance."""
        serials = islice((id_ for id_ in ids if _SERIAL.fullmatch(bare(id_))), SAMPLED_IDS)
        found = {id_: stored.people[key] for id_ in serials if (key := stored.find(id_))}
        alike = {
            bare(id_): self._is_alike(connection, id_, person)
            for id_, person in found.items()
            if id_ not in person.identifiers  # its assigner says that it is the same
        }
        strangers = [id_ for id_, verdict in alike.items() if verdict is False]
        telling = len(strangers) >= FEWEST_LETTERED or any(map(str.isdigit, strangers))
        if telling and len(strangers) > sum(verdict is True for verdict in alike.values()):
            raise ForecueError(
                f"Patient {min(strangers)} is already stored, and nothing shows that "
                "these records are of the same person: many sources number their patients from 1. "
                f"{_KEEP_APART} If they are the same people, add --same-patients. "
                "Nothing was imported."
            )

    def _is_alike(self, connection: sa.Connection, id_: str, stored: Person) -> bool | None:
        """Whether both records look to be of one person. None where either has no events."""
        query = "SELECT * FROM events WHERE patient = ?"
        ours = {row[1:5] for row in self._scratch.execute(query, [id_])}
        theirs = {row[1:5] for row in rows_of(connection, [stored.patient])}
        if not theirs:
            return None
        given = self._index.people.get(self._index.find(id_) or "", Person(id_))
        if stored.sex and stored.birth_year and given[1:3] == stored[1:3]:
            return True
        # Strangers may well share a code at their first visit, but hardly at one time.
        return ours <= theirs or theirs <= ours or any(time for time, *_ in ours & theirs)
