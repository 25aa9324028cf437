"""The outbox: messages that commit with the events behind them, and stay until published."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

import sqlalchemy as sa

from forecue.store.database import Database, among, insert
from forecue.store.sealing import Seal, stored_seals
from forecue.store.tables import outbox


class OutboxMessage(NamedTuple):
    partition: int
    session: str
    body: str


def add(connection: sa.Connection, messages: Iterable[OutboxMessage]) -> None:
    rows = [{"lane": m.partition, "session": m.session, "body": m.body} for m in messages]
    insert(connection, outbox, rows)


def blank(connection: sa.Connection, sessions: Collection[str]) -> None:
    """Take erased patients' details out of their sessions' messages. Subscribers count on each."""
    seals = stored_seals(connection, sessions)
    query = outbox.select().where(among(connection, outbox.c.session, sessions))
    for message in connection.execute(query).all():
        body = json.loads(message.body)
        event = body.get("event", {})
        if (remnant := seals.get(message.session, Seal()).remnant(event)) != event:
            body["event"] = remnant
            this = outbox.c.id == message.id
            connection.execute(outbox.update().where(this).values(body=json.dumps(body)))


def counts(database: Database, partitions: Collection[int]) -> dict[str, int]:
    """Return how many messages wait for each of the partitions' sessions."""
    query = sa.select(outbox.c.session, sa.func.count().label("waiting")).group_by(outbox.c.session)
    with database.reading() as connection:
        rows = connection.execute(query.where(among(connection, outbox.c.lane, partitions)))
        return {row.session: row.waiting for row in rows}


def pending(
    database: Database,
    partitions: Collection[int],
    sessions: Collection[str],
    limit: int | None = None,
) -> dict[int, OutboxMessage]:
    """Return, by id and oldest first, what waits for some of the partitions' sessions."""
    with database.reading() as connection:
        query = outbox.select().where(
            among(connection, outbox.c.lane, partitions),
            among(connection, outbox.c.session, sessions),
        )
        rows = connection.execute(query.order_by(outbox.c.id).limit(limit)).all()
    return {id_: OutboxMessage(*message) for id_, *message in rows}


def remove(database: Database, ids: Collection[int]) -> None:
    with database.writing() as connection:
        if not database.is_sqlite:  # if a crash undoes this, the messages only go out again
            connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
        connection.execute(outbox.delete().where(among(connection, outbox.c.id, ids)))
