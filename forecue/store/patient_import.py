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
from forecue.records.events import Entry, HealthEvent, Merge, Person, Retraction
from forecue.store.database import Database, DatabaseError
from forecue.store.patient_changes import Added, Changes, Writer, rows_of, stored_people
from forecue.store.patient_rows import KEY, EventRow, to_row

BATCH = 4000  # entries in a transaction
REST = 0.5  # of each transaction's time. SQLite's waiting writers poll, and must find it free.
SAMPLED_IDS = 1000  # of those that look serial, whose records are compared
FEWEST_LETTERED = 3  # an update may well be about p1 and p2, but hardly about a run of strangers

# A number below 1,000, as in 7 or P007, suggests that a source numbers its own patients.
_SERIAL = re.compile(r"([A-Za-z]{1,12}[ _#-]?)?0*\d{1,3}", re.ASCII)
_KEEP_APART = "If they are other people, import with --source NAME, which sets their ids apart."


def import_entries(
    database: Database,
    entries: Iterable[Entry],
    *,
    same_patients: bool = False,
    progress: Progress = lambda done, total: None,
) -> Added:
    """``same_patients`` vouches that an id in the store and in the source is one person."""
    # With no name, SQLite keeps it in a file that has no path and is gone when it is closed.
    with closing(sqlite3.connect("")) as scratch:
        try:
            source = _Source(scratch, same_patients)
            source.take(entries, progress)
            if not same_patients:
                source.check_against(database)
            return _store(database, source, progress)
        except sqlite3.Error as error:
            raise DatabaseError(
                f"The import's scratch file cannot be written: {error}. "
                "Free some space, or set TMPDIR to a folder that has more."
            ) from None


def _store(database: Database, source: "_Source", progress: Progress) -> Added:
    writer, done = Writer(), 0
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
        self._people: dict[str, Person] = {}
        self._retractions: list[Retraction] = []
        self._merges: list[Merge] = []
        self.size = 0

    def take(self, entries: Iterable[Entry], progress: Progress) -> None:
        self._scratch.execute("CREATE TABLE events (patient, time, visit, code, kind, name)")
        rows = self._rows(entries)
        while some := list(islice(rows, BATCH)):
            self._scratch.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", some)
            self.size += len(some)
            progress(self.size, None)
        self._scratch.execute("CREATE INDEX in_order ON events (patient, time, visit, code, kind)")

    def _rows(self, entries: Iterable[Entry]) -> Iterator[EventRow]:
        for entry in entries:
            if isinstance(entry, HealthEvent):
                yield to_row(entry)
            elif isinstance(entry, Retraction):
                self._retractions.append(entry)
            elif isinstance(entry, Merge):
                self._merges.append(entry)
            else:
                earlier = self._people.get(entry.patient, entry)
                if entry.contradicts(earlier) and not self._same_patients:
                    raise ForecueError(
                        f"These records give patient {entry.patient} two sexes or years of birth. "
                        "If they come from two sources, import each with its own --source NAME. "
                        "If it is one person, add --same-patients. Nothing was imported."
                    )
                self._people[entry.patient] = entry.over(earlier)

    def batches(self) -> Iterator[Changes]:
        """A patient's entries stay in one batch, unless they alone are several batches long."""
        for at in range(0, len(self._merges), 10):
            yield Changes(merges=self._merges[at : at + 10])
        rows = self._scratch.execute("SELECT * FROM events ORDER BY 1, 2, 3, 4, 5, rowid")
        others: list[Person | Retraction] = [*self._people.values(), *self._retractions]
        others.sort(key=itemgetter(0))
        changes, size, last = Changes(), 0, None
        entries: Iterable[Person | Retraction | EventRow] = merge(others, rows, key=itemgetter(0))
        for entry in entries:
            if size >= BATCH and (entry[0] != last or size >= 4 * BATCH):
                yield changes
                changes, size = Changes(), 0
            if isinstance(entry, (Person, Retraction)):
                changes.take(entry)
            else:
                changes.rows.append(entry)
            size, last = size + 1, entry[0]
        yield changes

    def check_against(self, database: Database) -> None:
        """Refuse to join records whose ids look to be the same by chance."""
        with database.reading() as connection:
            people = iter(self._people.values())
            while some := {person.patient: person for person in islice(people, BATCH)}:
                for id_, stored in stored_people(connection, some).items():
                    if stored.contradicts(some[id_]):
                        raise ForecueError(
                            f"Patient {id_} is already stored with another sex or year of birth. "
                            f"{_KEEP_APART} If this corrects the record, add --same-patients. "
                            "Nothing was imported."
                        )
            ids = (id_ for (id_,) in self._scratch.execute("SELECT DISTINCT patient FROM events"))
            serials = stored_people(
                connection, list(islice(filter(_SERIAL.fullmatch, ids), SAMPLED_IDS))
            )
            alike = {id_: self._is_alike(connection, stored) for id_, stored in serials.items()}
        strangers = [id_ for id_, verdict in alike.items() if verdict is False]
        telling = len(strangers) >= FEWEST_LETTERED or any(map(str.isdigit, strangers))
        if telling and len(strangers) > sum(verdict is True for verdict in alike.values()):
            raise ForecueError(
                f"Patient {min(strangers)} is already stored, and nothing shows that "
                "these records are of the same person: many sources number their patients from 1. "
                f"{_KEEP_APART} If they are the same people, add --same-patients. "
                "Nothing was imported."
            )

    def _is_alike(self, connection: sa.Connection, stored: Person) -> bool | None:
        """Whether both records look to be of one person. None where either has no events."""
        query = "SELECT * FROM events WHERE patient = ?"
        ours = {row[:KEY] for row in self._scratch.execute(query, [stored.patient])}
        theirs = {row[:KEY] for row in rows_of(connection, [stored.patient])} if ours else set()
        if not theirs:
            return None
        if None not in stored and self._people.get(stored.patient) == stored:
            return True
        # Strangers may well share a code at their first visit, but hardly at one time.
        return ours <= theirs or theirs <= ours or any(key[1] for key in ours & theirs)
