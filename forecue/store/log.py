"""The append-only log of every session."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import Self

import sqlalchemy as sa

from forecue.errors import ForecueError
from forecue.procedure.events import AnyEvent, SessionStarted
from forecue.procedure.scenario import Scenario
from forecue.store import listings, tables
from forecue.store.database import ConflictError, Database, among, insert
from forecue.store.listings import Listing
from forecue.store.rows import DamagedError, Head, Record, Row, check_chain, decode, encode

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
        self._scenarios: dict[str, Scenario] = {}  # those known to be stored, by digest

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def append(
        self, records: Sequence[Record], heads: Mapping[str, Head], also: Writes | None = None
    ) -> dict[str, Head]:
        """Commit records of any number of sessions in one transaction, and return the new heads.

        Raises ``ConflictError``, and writes nothing, if any of them is no longer at its head.
        ``also`` writes more in the same transaction.
        """
        moved: dict[str, Head] = {}
        rows = []
        # Sorted, so that two writers take their locks in one order and cannot deadlock.
        for record in sorted(records, key=lambda record: record.session):
            head = moved.get(record.session) or heads[record.session]
            if record.sequence != head.length:
                raise ConflictError
            row = encode(record, head.hash)
            moved[record.session] = Head(row.sequence + 1, row.hash)
            rows.append(row._asdict())
        if not rows:
            return dict(heads)
        pinned = {s.digest: s for s in _pinned(records) if s.digest not in self._scenarios}
        packs = [{"digest": d, "body": pinned[d].model_dump_json()} for d in sorted(pinned)]
        ends = [{"session": id_, **head._asdict()} for id_, head in moved.items()]
        with self.database.writing() as connection:
            # The primary key stops a writer that is behind. This stops one that is ahead, as
            # after the database was restored from a backup.
            if any(heads[id_] != head for id_, head in _heads(connection, moved).items()):
                raise ConflictError
            insert(connection, tables.scenarios, packs, on_conflict="DO NOTHING")
            insert(connection, tables.events, rows)
            insert(connection, tables.heads, ends, on_conflict=_MOVE_HEAD)
            listings.project(connection, records)
            if also:
                also(connection)
        self._scenarios |= pinned
        return {**heads, **moved}

    def heads(self, sessions: Collection[str]) -> dict[str, Head]:
        """Return where each session's log ends."""
        with self.database.reading() as connection:
            return _heads(connection, sessions)

    def read(self, session: str, *, check: bool = False) -> Stream:
        """Read a session. With ``check``, raise ``DamagedError`` if its hash chain is broken."""
        events = tables.events.c
        with self.database.reading() as connection:
            query = sa.select(tables.events).where(events.session == session)
            rows = [Row(*row) for row in connection.execute(query.order_by(events.sequence))]
            head = _heads(connection, [session])[session]
            if check:
                check_chain(session, rows, head)
                self._scenarios.clear()  # so that the stored text is hashed again
            return Stream(self._decoded(connection, rows), head)

    def sessions(self, limit: int | None = None, scenario: str | None = None) -> list[Listing]:
        """List the started sessions, newest first."""
        with self.database.reading() as connection:
            return listings.newest(connection, limit, scenario)

    def find(self, prefix: str | None) -> str:
        """Return the one session whose id begins with a prefix. ``None`` is the newest."""
        if prefix is None:
            if newest := self.sessions(limit=1):
                return newest[0].session
            raise ForecueError("No session is stored yet. `forecue demo` makes one.")
        session = tables.heads.c.session
        # Not LIKE, which ignores case on SQLite and heeds it on PostgreSQL.
        query = sa.select(session).where(sa.func.substr(session, 1, len(prefix)) == prefix)
        shortest = sa.func.length(session)
        with self.database.reading() as connection:
            found: list[str] = list(connection.scalars(query.order_by(shortest).limit(2)))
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
            connection.execute(tables.listings.delete())
            listings.project(connection, self._decoded(connection, rows))

    def _decoded(self, connection: sa.Connection, rows: Iterable[Row]) -> list[Record]:
        scenario = partial(self._scenario, connection)
        return [decode(row, scenario) for row in rows]

    def _scenario(self, connection: sa.Connection, digest: str) -> Scenario:
        if digest not in self._scenarios:
            stored = tables.scenarios.c
            body = connection.scalar(sa.select(stored.body).where(stored.digest == digest))
            if body is None or sha256(body.encode()).hexdigest() != digest:
                raise DamagedError("The scenario that this session pinned was changed or lost.")
            self._scenarios[digest] = Scenario.model_validate_json(body)
        return self._scenarios[digest]


def _heads(connection: sa.Connection, sessions: Collection[str]) -> dict[str, Head]:
    query = tables.heads.select().where(among(connection, tables.heads.c.session, sessions))
    stored = {id_: Head(length, hash_) for id_, length, hash_ in connection.execute(query)}
    return dict.fromkeys(sessions, Head()) | stored


def _pinned(records: Iterable[Record]) -> list[Scenario]:
    return [r.event.scenario for r in records if isinstance(r.event, SessionStarted)]
