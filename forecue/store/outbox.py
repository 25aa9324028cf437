"""The outbox: messages that commit with the events behind them, and stay until published."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

import sqlalchemy as sa

from forecue.store.database import Database, among, insert
from forecue.store.rows import PATIENT_FIELDS
from forecue.store.tables import outbox


class OutboxMessage(NamedTuple):
    lane: int
    session: str
    body: str


def add(connection: sa.Connection, letters: Iterable[OutboxMessage]) -> None:
    insert(connection, outbox, [letter._asdict() for letter in letters])


def blank(connection: sa.Connection, sessions: Collection[str], patients: Collection[str]) -> None:
    """Take patients' details out of the sessions' letters. Subscribers count on every letter."""
    query = outbox.select().where(among(connection, outbox.c.session, sessions))
    for letter in connection.execute(query).all():
        body = json.loads(letter.body)
        event = body.get("event", {})
        field = PATIENT_FIELDS.get(event.get("type"))
        if (event.get(field) or {}).get("patient") in patients:
            event[field] = None
            this = outbox.c.id == letter.id
            connection.execute(outbox.update().where(this).values(body=json.dumps(body)))


def pending(
    database: Database, lanes: Collection[int], max_sessions: int
) -> dict[int, OutboxMessage]:
    """Return, by id and oldest first, everything that waits for some of the lanes' sessions."""
    with database.reading() as connection:
        in_lanes = among(connection, outbox.c.lane, lanes)
        some = sa.select(outbox.c.session).where(in_lanes).distinct().limit(max_sessions)
        query = outbox.select().where(in_lanes, outbox.c.session.in_(some.correlate(None)))
        rows = connection.execute(query.order_by(outbox.c.id)).all()
    return {id_: OutboxMessage(*letter) for id_, *letter in rows}


def remove(database: Database, ids: Collection[int]) -> None:
    with database.writing() as connection:
        if not database.is_sqlite:  # if a crash undoes this, the letters only go out again
            connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
        connection.execute(outbox.delete().where(among(connection, outbox.c.id, ids)))
