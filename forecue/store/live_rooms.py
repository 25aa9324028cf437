"""The open sessions that a worker looks after unasked. Stored, so that the next worker goes on."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import sqlalchemy as sa

from forecue.store.database import Database, among, insert
from forecue.store.tables import live_rooms


class Room(NamedTuple):
    partition: int
    ticked: bool = True  # the worker moves its clock through silence
    charted: bool = False  # the worker follows its patient's record
    ahead_s: float = 0  # how far its senders' clock is ahead of the time since its start


def save(connection: sa.Connection, rooms: Mapping[str, Room]) -> None:
    names = live_rooms.c.keys()
    rows = [dict(zip(names, (id_, *room), strict=True)) for id_, room in rooms.items()]
    insert(connection, live_rooms, rows, "(session) DO UPDATE SET ahead_s = excluded.ahead_s")


def remove(connection: sa.Connection, sessions: Collection[str]) -> None:
    if sessions:
        named = among(connection, live_rooms.c.session, sessions)
        connection.execute(live_rooms.delete().where(named))


def in_partitions(
    database: Database, partitions: Collection[int], *, only_charted: bool = False
) -> dict[str, Room]:
    """Return the rooms that are in one of these partitions."""
    with database.reading() as connection:
        query = live_rooms.select().where(among(connection, live_rooms.c.lane, partitions))
        return _rooms(connection, query.where(live_rooms.c.charted) if only_charted else query)


def of_sessions(database: Database, sessions: Collection[str]) -> dict[str, Room]:
    with database.reading() as connection:
        named = among(connection, live_rooms.c.session, sessions)
        return _rooms(connection, live_rooms.select().where(named))


def _rooms(connection: sa.Connection, query: sa.Executable) -> dict[str, Room]:
    return {session: Room(*room) for session, *room in connection.execute(query)}
