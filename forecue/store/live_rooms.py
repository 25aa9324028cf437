"""The sessions whose clock a worker moves. Stored, so that the next worker can go on doing it."""

from collections.abc import Collection, Mapping

import sqlalchemy as sa

from forecue.store.database import Database, among, insert
from forecue.store.tables import live_rooms


def add(connection: sa.Connection, lanes: Mapping[str, int]) -> None:
    rows = [{"session": session, "lane": lane} for session, lane in lanes.items()]
    insert(connection, live_rooms, rows, on_conflict="DO NOTHING")


def remove(connection: sa.Connection, sessions: Collection[str]) -> None:
    if sessions:
        named = among(connection, live_rooms.c.session, sessions)
        connection.execute(live_rooms.delete().where(named))


def in_lanes(database: Database, lanes: Collection[int]) -> dict[str, int]:
    """Return the lane of each live room that is in one of these."""
    with database.reading() as connection:
        query = live_rooms.select().where(among(connection, live_rooms.c.lane, lanes))
        return {room.session: room.lane for room in connection.execute(query)}
