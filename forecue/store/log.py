"""The append-only log of every session."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from typing import Self

import sqlalchemy as sa

from forecue.errors import ForecueError
from forecue.procedure.events import AnyEvent, SessionStarted
from forecue.procedure.scenario import Scenario
from forecue.store import charts, listings, outbox, sealing, tables
from forecue.store.database import ConflictError, Database, among, insert, sortable, storable
from forecue.store.listings import Listing, Page, Search
from forecue.store.rows import DamagedError, Head, Record, Row, check_chain, decode, encode
from forecue.store.tombstones import ErasedError, ErasedMeanwhileError, erased_sessions

ERASED = Head(-1)  # where no writer can be
_HEADS = sa.select(tables.heads.c.session, tables.heads.c.length, tables.heads.c.hash)
_MOVE_HEAD = "(session) DO UPDATE SET length = excluded.length, hash = excluded.hash"

Writes = Callable[[sa.Connection], None]


@dataclass(frozen=True, slots=True)
class Stream:
    """One session's log. An unknown session has an empty one."""

    records: Sequence[Record]
    head: Head

    @property
    def events(self) -> list[AnyEvent]:
        return [record.event for record in self.records]


class EventLog:
    def __init__(self, url: str) -> None:
        self.database = Database(url)
        self._scenarios: dict[str, Scenario] = {}  # those already read, by digest

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def append(
        self, records: Sequence[Record], heads: Mapping[str, Head], also: Writes | None = None
    ) -> dict[str, Head]:
        """Commit records of any number of sessions in one transaction, and return the new heads.

        Raises ``ConflictError``, and writes nothing, if any of them is no longer at its head.
        If that is because one was erased, the error is also an ``ErasedError``.
        ``also`` writes more in the same transaction.
        """
        moved: dict[str, Head] = {}
        rows, entries = [], []
        seals = sealing.seals_for(self.database, [(each.session, each.event) for each in records])
        # Sorted, so that two writers take their locks in one order and cannot deadlock.
        for record in sorted(records, key=lambda record: record.session):
            head = moved.get(record.session) or heads[record.session]
            if record.sequence != head.length:
                raise ConflictError
            row, entry = encode(record, head.hash, seals.get(record.session))
            moved[record.session] = Head(row.sequence + 1, row.hash)
            rows.append(row._asdict())
            entries += [entry] if entry else []
        if not (rows or also):
            return dict(heads)
        pinned = {scenario.digest: scenario for scenario in _pinned(records)}
        now = sortable(datetime.now(UTC))
        ends = [
            {"session": id_, **head._asdict(), "first_stored_at": now}
            for id_, head in moved.items()
        ]
        with self.database.writing() as connection:
            stored = stored_heads(connection, moved, hold=True)
            if erased := [id_ for id_, head in stored.items() if head == ERASED]:
                raise ErasedMeanwhileError(erased)
            # The primary key stops a writer that is behind. This stops one that is ahead, as
            # after the database was restored from a backup.
            if any(heads[id_] != head for id_, head in stored.items()):
                raise ConflictError
            _pin(connection, pinned)
            sealing.save(connection, seals)
            patient_erased = charts.add(connection, entries)
            patient_erased |= {id_ for id_, seal in seals.items() if not seal.patient}
            insert(connection, tables.events, rows)
            insert(connection, tables.heads, ends, on_conflict=_MOVE_HEAD)
            listings.project(connection, records)
            if also:
                also(connection)
            if patient_erased:
                outbox.blank(connection, patient_erased)
        self._scenarios |= pinned
        return {**heads, **moved}

    def heads(self, sessions: Collection[str]) -> dict[str, Head]:
        """Return where each session's log ends: at ``ERASED``, if it was."""
        with self.database.reading() as connection:
            return stored_heads(connection, sessions)

    def read(
        self, session: str, *, after: int = -1, limit: int | None = None, check: bool = False
    ) -> Stream:
        """Read a session's events, or up to ``limit`` with a sequence number above ``after``.

        Raises ``ErasedError``. With ``check``, it reads the whole log, and raises ``DamagedError``
        if the hash chain is broken.
        """
        events = tables.events.c
        with self.database.reading() as connection:
            head = stored_heads(connection, [session])[session]
            if head == ERASED:
                raise ErasedError([session])
            query = sa.select(tables.events).where(events.session == session)
            query = query if check else query.where(events.sequence > after).limit(limit)
            rows = [Row(*row) for row in connection.execute(query.order_by(events.sequence))]
            if check:
                check_chain(session, rows, head)
                self._scenarios.clear()  # so that the stored text is hashed again
            return Stream(self._decoded(connection, (r for r in rows if r.sequence > after)), head)

    def input(self, session: str, input_id: str) -> AnyEvent | None:
        """Return the event that was logged under an input's id."""
        events = tables.events.c
        query = tables.events.select().where(events.session == session, events.input_id == input_id)
        with self.database.reading() as connection:
            records = self._decoded(connection, [Row(*row) for row in connection.execute(query)])
        return records[0].event if records else None

    def unstarted(self) -> list[str]:
        """List the sessions that have inputs, and whose start has not come."""
        with self.database.reading() as connection:
            return listings.unstarted(connection)

    def sessions(self, limit: int | None = None, scenario: str | None = None) -> list[Listing]:
        """List the started sessions, newest first."""
        with self.database.reading() as connection:
            return listings.newest(connection, Search(scenario), limit)

    def search(self, search: Search, limit: int | None = None, offset: int = 0) -> Page:
        """List one page of the sessions that a search finds, newest first."""
        with self.database.reading() as connection:
            found = listings.newest(connection, search, limit, offset)
            return Page(found, listings.count(connection, search))

    def learners(self) -> list[str]:
        """List everyone who took part in a stored session."""
        with self.database.reading() as connection:
            return listings.known_learners(connection)

    def find(self, prefix: str | None) -> str:
        """Return the one session whose id begins with a prefix. ``None`` is the newest."""
        if prefix is None:
            if newest := self.sessions(limit=1):
                return newest[0].session
            raise ForecueError("No session is stored yet. `forecue demo` makes one.")
        prefix = storable(prefix)
        session = tables.heads.c.session
        # Not LIKE, which ignores case on SQLite and heeds it on PostgreSQL.
        query = sa.select(session).where(sa.func.substr(session, 1, len(prefix)) == prefix)
        shortest = sa.func.length(session)
        with self.database.reading() as connection:
            found: list[str] = list(connection.scalars(query.order_by(shortest).limit(2)))
            if prefix not in found and erased_sessions(connection, [prefix]):
                raise ErasedError([prefix])
        if prefix in found or len(found) == 1:
            return found[0]
        cause = "Several sessions begin with" if found else "There is no session"
        raise ForecueError(f"{cause} {prefix!r}. `forecue sessions list` shows their ids.")

    def rebuild(self) -> None:
        """Rebuild the read models from the log."""
        events = tables.events.c
        query = sa.select(tables.events).where(events.type.in_(listings.LISTED_TYPES))
        with self.database.writing(slow=True) as connection:
            rows = [Row(*row) for row in connection.execute(query.order_by(events.sequence))]
            listings.clear(connection)
            listings.project(connection, self._decoded(connection, rows))

    def _decoded(self, connection: sa.Connection, rows: Iterable[Row]) -> list[Record]:
        scenario = partial(self._scenario, connection)
        detail = partial(charts.detail, connection)
        return [decode(row, scenario, detail) for row in rows]

    def _scenario(self, connection: sa.Connection, digest: str) -> Scenario:
        if digest not in self._scenarios:
            stored = tables.scenarios.c
            body = connection.scalar(sa.select(stored.body).where(stored.digest == digest))
            if body is None or sha256(body.encode()).hexdigest() != digest:
                raise DamagedError("The scenario that this session pinned was changed or lost.")
            self._scenarios[digest] = Scenario.model_validate_json(body)
        return self._scenarios[digest]


def stored_heads(
    connection: sa.Connection, sessions: Collection[str], *, hold: bool = False
) -> dict[str, Head]:
    """With ``hold``, no one else appends to the sessions or erases them in this transaction."""
    session = tables.heads.c.session
    query = _HEADS.where(among(connection, session, sessions))
    if hold and connection.dialect.name == "postgresql":  # SQLite has one writer at a time
        query = query.order_by(session).with_for_update()
    stored = {id_: Head(length, hash_) for id_, length, hash_ in connection.execute(query)}
    erased = erased_sessions(connection, [id_ for id_ in sessions if id_ not in stored])
    return dict.fromkeys(sessions, Head()) | dict.fromkeys(erased, ERASED) | stored


def _pin(connection: sa.Connection, scenarios: Mapping[str, Scenario]) -> None:
    """Store the scenarios that are new, and keep an erasure from removing the others meanwhile."""
    if not scenarios:
        return
    digest = tables.scenarios.c.digest
    query = sa.select(digest).where(among(connection, digest, scenarios)).order_by(digest)
    new = sorted(scenarios.keys() - set(connection.scalars(query.with_for_update(read=True))))
    rows = [{"digest": each, "body": scenarios[each].model_dump_json()} for each in new]
    insert(connection, tables.scenarios, rows, on_conflict="DO NOTHING")


def _pinned(records: Iterable[Record]) -> list[Scenario]:
    return [r.event.scenario for r in records if isinstance(r.event, SessionStarted)]
