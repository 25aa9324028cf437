"""The list of sessions: a read model, kept in the transaction that appends to the log."""

from collections.abc import Sequence
from datetime import UTC

import sqlalchemy as sa
from pydantic import AwareDatetime

from forecue.procedure.events import SessionEnded, SessionStarted
from forecue.procedure.values import Value
from forecue.store.database import insert
from forecue.store.rows import Record
from forecue.store.tables import listings

LISTED_TYPES = "session_started", "session_ended"


class Listing(Value):
    session: str
    started_at: AwareDatetime
    title: str
    scenario: str
    guideline: str
    ended: bool
    duration_s: float | None


def project(connection: sa.Connection, records: Sequence[Record]) -> None:
    started = [
        {
            "session": record.session,
            "started_at": event.started_at.astimezone(UTC).isoformat(timespec="microseconds"),
            "title": event.title.replace("\0", ""),
            "scenario": event.scenario.id,
            "guideline": event.scenario.guideline,
            "ended": False,
        }
        for record in records
        if isinstance(event := record.event, SessionStarted)
    ]
    ended = [
        {"id": record.session, "duration_s": record.event.time_s}
        for record in records
        if isinstance(record.event, SessionEnded)
    ]
    insert(connection, listings, started)
    if ended:
        this = listings.c.session == sa.bindparam("id")
        connection.execute(listings.update().where(this).values(ended=True), ended)


def newest(connection: sa.Connection, limit: int | None, scenario: str | None) -> list[Listing]:
    query = listings.select().order_by(listings.c.started_at.desc()).limit(limit)
    if scenario:
        query = query.where(listings.c.scenario == scenario)
    return [Listing(**row) for row in connection.execute(query).mappings()]
