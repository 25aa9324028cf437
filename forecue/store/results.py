"""What each ended session came to: a read model, filled when it is read.

A row names the length of the log and the analysis that it was made from, and counts only while
both still hold. So no writer of the log needs to know of this table, and it can be emptied.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

import sqlalchemy as sa

from forecue.store.database import Database, among, insert
from forecue.store.listings import Search
from forecue.store.log import stored_heads
from forecue.store.tables import heads, listings, metadata

results = sa.Table(
    "results",
    metadata,
    sa.Column("session", sa.String(200), primary_key=True),
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("analysis", sa.String(100), nullable=False),
    sa.Column("checklist", sa.String(64)),
    sa.Column("outcomes", sa.Text, nullable=False),
    sa.Column("marks", sa.Text, nullable=False),
    sa.Column("overall", sa.Integer),
    sa.Column("first_shock_s", sa.Float),
    sa.Column("pair", sa.Text),
    sa.Column("detail", sa.Text, nullable=False),
    sa.Column("key_times", sa.Text, nullable=False, server_default="[]"),
    sa.Column("critical", sa.Integer, nullable=False, server_default="0"),
)

# The items' texts, by the digest of their scenario.
checklists = sa.Table(
    "checklists",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)


class Result(NamedTuple):
    """One row a session, so that ten thousand are read in milliseconds."""

    session: str
    length: int
    analysis: str
    checklist: str | None = None  # None if the log cannot be read
    outcomes: str = ""  # a letter for each item
    marks: str = ""  # a digit for each item, once it is graded
    overall: int | None = None
    first_shock_s: float | None = None
    pair: str | None = None  # JSON: the two grades that agreement is computed from
    detail: str = ""  # JSON: what only exports need
    key_times: str = "[]"  # JSON: the title, seconds and verdict of each
    critical: int = 0  # errors that were heard, or that the instructor confirmed


class Member(NamedTuple):
    """A session of a cohort, with its result."""

    session: str
    started_at: str  # ISO 8601 in UTC
    title: str
    scenario: str
    guideline: str
    learners: str  # JSON
    checklist: str | None
    outcomes: str
    marks: str
    overall: int | None
    first_shock_s: float | None
    pair: str | None
    key_times: str
    critical: int


def outdated(database: Database, search: Search, analysis: str) -> list[str]:
    """List the ended sessions that have no current result, newest first."""
    joined = _ended().outerjoin(results, _is_current(analysis))
    query = sa.select(listings.c.started_at, listings.c.session).select_from(joined)
    query = query.where(results.c.session.is_(None), *search.conditions())
    with database.reading() as connection:
        # Sorted here: an ORDER BY makes SQLite walk every listing by its index of dates.
        return [session for _, session in sorted(connection.execute(query), reverse=True)]


def members(database: Database, search: Search, analysis: str) -> list[Member]:
    """List the ended sessions that have a current result, newest first."""
    columns = (
        listings.c[name] if name in listings.c else results.c[name] for name in Member._fields
    )
    query = sa.select(*columns).select_from(_ended().join(results, _is_current(analysis)))
    with database.reading() as connection:
        # In parts: ten thousand rows held beside their members cost a full garbage collection.
        parts = connection.execute(query.where(*search.conditions())).partitions(200)
        found = [Member._make(row) for part in parts for row in part]
    return sorted(found, key=attrgetter("started_at"), reverse=True)


def scenarios(database: Database) -> list[str]:
    """List the ids of the scenarios that an ended session ran."""
    with database.reading() as connection:
        query = sa.select(listings.c.scenario).where(listings.c.ended).distinct()
        return sorted(connection.scalars(query))


def details(database: Database, sessions: Collection[str]) -> dict[str, str]:
    with database.reading() as connection:
        wanted = among(connection, results.c.session, sessions)
        rows = connection.execute(sa.select(results.c.session, results.c.detail).where(wanted))
        return {row.session: row.detail for row in rows}


def item_texts(database: Database, digests: Collection[str]) -> dict[str, list[str]]:
    with database.reading() as connection:
        query = checklists.select().where(among(connection, checklists.c.digest, digests))
        return {digest: json.loads(body) for digest, body in connection.execute(query)}


def save(database: Database, rows: Sequence[Result], texts: Mapping[str, Sequence[str]]) -> None:
    """Keep the rows whose session is still as it was read, so that an erased one stays gone."""
    with database.writing() as connection:
        now = stored_heads(connection, [row.session for row in rows], hold=True)
        rows = [row for row in rows if now[row.session].length == row.length > 0]
        replaced = among(connection, results.c.session, [row.session for row in rows])
        connection.execute(results.delete().where(replaced))
        insert(connection, results, [row._asdict() for row in rows])
        used = sorted({row.checklist for row in rows if row.checklist})
        bodies = [{"digest": digest, "body": json.dumps(texts[digest])} for digest in used]
        insert(connection, checklists, bodies, on_conflict="DO NOTHING")


def clear(database: Database) -> None:
    with database.writing(slow=True) as connection:
        connection.execute(results.delete())
        connection.execute(checklists.delete())


def _ended() -> sa.Join:
    return listings.join(heads, (heads.c.session == listings.c.session) & listings.c.ended)


def _is_current(analysis: str) -> sa.ColumnElement[bool]:
    same_log = (results.c.session == heads.c.session) & (results.c.length == heads.c.length)
    return same_log & (results.c.analysis == analysis)
