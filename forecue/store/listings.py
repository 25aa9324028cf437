"""The list of sessions: a read model, kept in the transaction that appends to the log."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sa

from forecue.procedure.events import SessionAmended, SessionEnded, SessionStarted
from forecue.procedure.values import Mode
from forecue.store.database import insert, sortable, storable
from forecue.store.rows import DamagedError, Record
from forecue.store.tables import heads, learners, listings

LISTED_TYPES = "session_started", "session_ended", "session_amended"
MAX_SEARCH_WORDS = 20
_LATIN = "a-z0-9\u00df-\u024f\u1e00-\u1eff"  # other scripts may write no space between names
_ACCENTED = re.compile(r"LATIN SMALL LETTER (?:DOTLESS (\w)|(\w) WITH .+)")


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
    text: str = ""  # each word begins one of the id, title, scenario, room or learners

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
            yield listed.words.regexp_match(_beginning(word[:200]))


@dataclass(frozen=True, slots=True)
class Page:
    listings: list[Listing]
    total: int  # on all pages


def project(connection: sa.Connection, records: Sequence[Record]) -> None:
    starts = {r.session: r.event for r in records if isinstance(r.event, SessionStarted)}
    insert(connection, listings, [_row(session, start) for session, start in starts.items()])
    attended = {session: start.attendance.learners for session, start in starts.items()}
    insert(connection, learners, _attendance(attended))
    for record in records:
        if isinstance(record.event, SessionAmended):
            _amend(connection, record.session, record.event)
    ended = [
        {"id": record.session, "duration_s": record.event.time_s}
        for record in records
        if isinstance(record.event, SessionEnded)
    ]
    if ended:
        this = listings.c.session == sa.bindparam("id")
        connection.execute(listings.update().where(this).values(ended=True), ended)


def _amend(connection: sa.Connection, session: str, amendment: SessionAmended) -> None:
    this, names = listings.c.session == session, list(_learners(amendment.learners).values())
    row = connection.execute(listings.select().where(this)).one()
    connection.execute(
        listings.update()
        .where(this)
        .values(
            started_at=sortable(amendment.started_at),
            learners=json.dumps(names),
            words=_words(session, row.title, row.scenario, row.room or "", *names),
        )
    )
    connection.execute(learners.delete().where(learners.c.session == session))
    insert(connection, learners, _attendance({session: amendment.learners}))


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


def _beginning(word: str) -> str:
    """Return a pattern for the words that begin so, with or without their accents."""
    letters = "".join(_spellings().get(each) or re.escape(each) for each in word)
    return f"(^|[^{_LATIN}]){letters}" if re.match(f"[{_LATIN}]", word) else letters


@cache
def _spellings() -> dict[str, str]:
    """Map each Latin letter to the class of all its forms."""
    forms: dict[str, str] = {}
    for letter in map(chr, (*range(0xDF, 0x250), *range(0x1E00, 0x1F00))):
        if named := _ACCENTED.fullmatch(unicodedata.name(letter)):
            plain = (named[1] or named[2]).lower()
            forms[plain] = forms.get(plain, plain) + letter
    return {letter: f"[{own}]" for own in forms.values() for letter in own}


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
    names, room = (
        list(_learners(start.attendance.learners).values()),
        storable(start.attendance.room or ""),
    )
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
        "words": _words(session, start.title, start.scenario.id, room, *names),
    }


def _words(*texts: str) -> str:
    return folded(" ".join(texts))


def _learners(names: Sequence[str]) -> dict[str, str]:
    return {key: storable(name) for name in names if (key := folded(name))}


def _attendance(teams: Mapping[str, Sequence[str]]) -> list[dict[str, object]]:
    return [
        {"session": session, "folded": key, "name": name}
        for session, team in teams.items()
        for key, name in _learners(team).items()
    ]
