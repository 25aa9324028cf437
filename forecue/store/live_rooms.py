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


def add(connection: sa.Connection, rooms: Mapping[str, Room]) -> None:
    rows = [
        dict(zip(live_rooms.c.keys(), (id_, *room), strict=True)) for id_, room in rooms.items()
    ]
    insert(connection, live_rooms, rows, on_conflict="DO NOTHING")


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
        query = query.where(live_rooms.c.charted) if only_charted else query
        return {session: Room(*room) for session, *room in connection.execute(query)}
