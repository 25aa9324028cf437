"""Which sessions a rater has signed, without reading each one whole."""

import json
from collections.abc import Collection

import sqlalchemy as sa

from forecue.store.database import Database, among
from forecue.store.listings import folded
from forecue.store.tables import events


def signed_by(database: Database, rater: str, sessions: Collection[str]) -> set[str]:
    query = sa.select(events.c.session, events.c.type, events.c.body).order_by(events.c.sequence)
    query = query.where(events.c.type.in_(("session_graded", "grade_withdrawn")))
    with database.reading() as connection:
        rows = connection.execute(query.where(among(connection, events.c.session, sessions)))
        last = {
            id_: type_
            for id_, type_, body in rows
            if folded(json.loads(body)["rater"]) == folded(rater)
        }
    return {id_ for id_, type_ in last.items() if type_ == "session_graded"}
