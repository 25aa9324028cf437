"""Who erased what, and when. It names no patient, and holds nothing of a session but its id."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import sqlalchemy as sa

from forecue.store.database import Database, insert, sortable, storable
from forecue.store.tables import metadata

Act = Literal["session erased", "patient erased", "patient readmitted"]

erasures = sa.Table(
    "erasures",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("made_at", sa.String(32), nullable=False, index=True),
    sa.Column("made_by", sa.Text, nullable=False),
    sa.Column("act", sa.String(20), nullable=False),
    sa.Column("subject", sa.String(200), nullable=False),
)


class Erasure(NamedTuple):
    made_at: datetime
    made_by: str
    act: Act
    subject: str  # a session's id, or empty


def add(connection: sa.Connection, by: str, act: Act, subjects: Iterable[str] = ("",)) -> None:
    made = {"made_at": sortable(datetime.now(UTC)), "made_by": storable(by), "act": act}
    rows = [{"id": secrets.token_hex(16), **made, "subject": each} for each in subjects]
    insert(connection, erasures, rows)


def newest(database: Database, limit: int, offset: int = 0) -> tuple[list[Erasure], int]:
    """Return one page of the record, and how long it is."""
    query = erasures.select().order_by(erasures.c.made_at.desc(), erasures.c.id)
    with database.reading() as connection:
        rows = connection.execute(query.limit(limit).offset(offset))
        page = [Erasure(datetime.fromisoformat(at), *rest) for _, at, *rest in rows]
        return page, connection.scalar(sa.select(sa.func.count()).select_from(erasures)) or 0
