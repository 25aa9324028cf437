"""Messages that a session refused. Kafka may deliver one again, and it must not count then."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from forecue.store.database import Database, among, insert
from forecue.store.tables import heads, refusals

# For a key under which nothing is stored. The others' refusals go when their session does.
KEPT_FOR = timedelta(days=30)


class Refusal(NamedTuple):
    delivery: str  # the message's place in Kafka
    session: str
    sent_s: float  # since 1970
    code: str
    reason: str
    closes_key: bool  # what is sent after it is meant for a session that did not start


def add(connection: sa.Connection, refused: Iterable[Refusal]) -> None:
    insert(connection, refusals, [each._asdict() for each in refused], on_conflict="DO NOTHING")


def reopen(connection: sa.Connection, sessions: Collection[str]) -> None:
    if sessions:
        named = among(connection, refusals.c.session, sessions)
        connection.execute(refusals.update().where(named).values(closes_key=False))


def find(
    database: Database, deliveries: Collection[str], sessions: Collection[str]
) -> list[Refusal]:
    """Return the refusals of these deliveries, and those that closed these sessions' keys."""
    with database.reading() as connection:
        again = among(connection, refusals.c.delivery, deliveries)
        closing = among(connection, refusals.c.session, sessions) & refusals.c.closes_key.is_(True)
        return [
            Refusal(*row) for row in connection.execute(refusals.select().where(again | closing))
        ]


def forget_old(database: Database) -> None:
    old = refusals.c.sent_s < (datetime.now(UTC) - KEPT_FOR).timestamp()
    stored = sa.exists().where(heads.c.session == refusals.c.session)
    with database.writing() as connection:
        connection.execute(refusals.delete().where(old, ~stored))
