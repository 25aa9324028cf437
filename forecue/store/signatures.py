"""Which sessions a rater has signed, without reading each one whole."""

import json
from collections.abc import Collection

import sqlalchemy as sa

from forecue.store.database import Database, among
from forecue.store.listings import folded
from forecue.store.tables import events


def signed_by(database: Database, rater: str, sessions: Collection[str]) -> set[str]:
    grades = sa.select(events.c.session, events.c.body).filter_by(type="session_graded")
    with database.reading() as connection:
        rows = connection.execute(grades.where(among(connection, events.c.session, sessions)))
        return {id_ for id_, body in rows if folded(json.loads(body)["rater"]) == folded(rater)}
