"""The list of sessions: a read model, kept in the transaction that appends to the log."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from forecue.procedure.events import SessionEnded, SessionStarted
from forecue.procedure.values import Mode
from forecue.store.database import insert, sortable, storable
from forecue.store.rows import DamagedError, Record
from forecue.store.tables import heads, learners, listings

LISTED_TYPES = "session_started", "session_ended"
MAX_SEARCH_WORDS = 20


@dataclass(frozen=True, slots=True)
class Listing:
    session: str
    started_at: datetime
    title: str
    scenario: str
    guideline: str
    ended: bool
    duration_s: float | None
    learners: tuple[str, ...]
    room: str | None
    mode: Mode
    consent: bool


@dataclass(frozen=True, slots=True)
class Search:
    """Which sessions to list. Case and spacing do not matter in ``learner`` and ``text``."""

    scenario: str | None = None
    learner: str | None = None
    since: datetime | None = None
    before: datetime | None = None
    ended: bool | None = None
    text: str = ""  # each word must be in the id, title, scenario, room or a learner's name

    def conditions(self) -> Iterator[sa.ColumnElement[bool]]:
        """Yield what a row of ``listings`` must meet, for any query that joins that table."""
        listed = listings.c
        if self.scenario:
            yield listed.scenario == storable(self.scenario)
        if self.learner:
            attended = learners.c.folded == folded(self.learner)
            yield listed.session.in_(sa.select(learners.c.session).where(attended))
        if self.since:
            yield listed.started_at >= sortable(self.since)
        if self.before:
            yield listed.started_at < sortable(self.before)
        if self.ended is not None:
            yield listed.ended == self.ended
        for word in folded(self.text).split()[:MAX_SEARCH_WORDS]:
            yield listed.words.contains(word[:200], autoescape=True)


@dataclass(frozen=True, slots=True)
class Page:
    listings: list[Listing]
    total: int  # on all pages


def project(connection: sa.Connection, records: Sequence[Record]) -> None:
    starts = {r.session: r.event for r in records if isinstance(r.event, SessionStarted)}
    insert(connection, listings, [_row(session, start) for session, start in starts.items()])
    attended = [
        {"session": session, "folded": key, "name": name}
        for session, start in starts.items()
        for key, name in _learners(start).items()
    ]
    insert(connection, learners, attended)
    ended = [
        {"id": record.session, "duration_s": record.event.time_s}
        for record in records
        if isinstance(record.event, SessionEnded)
    ]
    if ended:
        this = listings.c.session == sa.bindparam("id")
        connection.execute(listings.update().where(this).values(ended=True), ended)


def clear(connection: sa.Connection) -> None:
    connection.execute(listings.delete())
    connection.execute(learners.delete())


def newest(
    connection: sa.Connection, search: Search, limit: int | None, offset: int = 0
) -> list[Listing]:
    query = listings.select().where(*search.conditions()).limit(limit).offset(offset)
    rows = connection.execute(query.order_by(listings.c.started_at.desc(), listings.c.session))
    try:
        return [_listing(row) for row in rows]
    except (ValueError, TypeError):
        raise DamagedError(
            "The list of sessions is damaged. `forecue sessions rebuild` makes it again."
        ) from None


def count(connection: sa.Connection, search: Search) -> int:
    query = sa.select(sa.func.count()).select_from(listings).where(*search.conditions())
    return connection.execute(query).scalar_one()


def unstarted(connection: sa.Connection) -> list[str]:
    listed = sa.exists().where(listings.c.session == heads.c.session)
    query = sa.select(heads.c.session).where(~listed).order_by(heads.c.first_stored_at.desc())
    return list(connection.scalars(query))


def known_learners(connection: sa.Connection) -> list[str]:
    """Return one spelling of each learner's name, in alphabetical order."""
    query = sa.select(learners.c.folded, sa.func.min(learners.c.name)).group_by(learners.c.folded)
    return [name for _, name in sorted(map(tuple, connection.execute(query)))]


def folded(text: str) -> str:
    """Return the form in which names are compared. SQL's own folds nothing but ASCII."""
    return " ".join(unicodedata.normalize("NFKC", storable(text)).casefold().split())


def _listing(row: Sequence[Any]) -> Listing:
    session, at, title, scenario, guideline, ended, length, names, room, mode, consent, _ = row
    return Listing(
        session=session,
        started_at=datetime.fromisoformat(at),
        title=title,
        scenario=scenario,
        guideline=guideline,
        ended=ended,
        duration_s=length,
        learners=tuple(json.loads(names)),
        room=room,
        mode=mode,
        consent=consent,
    )


def _row(session: str, start: SessionStarted) -> dict[str, object]:
    names, room = list(_learners(start).values()), storable(start.attendance.room or "")
    return {
        "session": session,
        "started_at": sortable(start.started_at),
        "title": storable(start.title),
        "scenario": start.scenario.id,
        "guideline": start.scenario.guideline,
        "ended": False,
        "learners": json.dumps(names),
        "room": room or None,
        "mode": start.options.mode,
        "consent": start.attendance.consent,
        "words": folded(" ".join([session, start.title, start.scenario.id, room, *names])),
    }


def _learners(start: SessionStarted) -> dict[str, str]:
    return {key: storable(name) for name in start.attendance.learners if (key := folded(name))}
