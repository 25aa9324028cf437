"""The one exception to append-only: takes a session or a patient out of every table."""

import json
import secrets
from collections.abc import Collection
from datetime import datetime
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

import sqlalchemy as sa

from forecue import store
from forecue.errors import ForecueError
from forecue.store import erasure_record, installation, outbox, patients, tables, tombstones
from forecue.store.database import Database, DatabaseError, among, sortable
from forecue.store.log import stored_heads
from forecue.store.results import results


def erase_sessions(database: Database, sessions: Collection[str], by: str) -> list[str]:
    """Delete sessions, damaged ones too, and return those that were still there."""
    with database.writing(slow=True) as connection:
        heads = stored_heads(connection, sessions, hold=True)
        found = [id_ for id_, head in heads.items() if head.length > 0]
        if found:
            pinned = _pinned_by(connection, found)
            tombstones.mark_sessions(connection, found)
            erasure_record.add(connection, by, "session erased", found)
            _delete(connection, "session", found)
            _delete(connection, "digest", [d for d in pinned if not _is_pinned(connection, d)])
    return found


def erase_patient(database: Database, patient: str, by: str) -> list[str]:
    """Delete a patient's record under all its ids, and return the sessions that had read it."""
    entries = tables.chart_entries.c
    with database.writing(slow=True) as connection:
        tombstones.hold_patients(connection)
        ids = patients.all_ids(connection, patient)
        if ids[0] != patient and tombstones.erased_patients(connection, [patient]):
            raise ForecueError(
                f"A patient with the id {patient} was erased already, and another has that id too. "
                f"To erase the other, give {ids[0]}."
            )
        read_in = sa.select(entries.session).where(among(connection, entries.patient, ids))
        sessions = sorted(connection.scalars(read_in.distinct()))
        if len(ids) > 1 or not tombstones.erased_patients(connection, ids):
            tombstones.mark_patient(connection, ids)
            erasure_record.add(connection, by, "patient erased")
        outbox.blank(connection, sessions)
        # These were judged with the record, and are worked out again when next read.
        connection.execute(results.delete().where(among(connection, results.c.session, sessions)))
        _delete(connection, "patient", ids)
    return sessions


def knows_patient(database: Database, patient: str) -> bool:
    """Return whether anything is stored about a patient, if only a tombstone."""
    with database.reading() as connection:
        ids = patients.all_ids(connection, patient)
        rows = (sa.exists().where(among(connection, key, ids)) for key in _columns("patient"))
        stored = connection.scalar(sa.select(sa.or_(*rows)))
        return bool(stored or tombstones.erased_patients(connection, ids))


def naming_allergies(database: Database, sessions: Collection[str]) -> list[str]:
    """Return those whose log itself names the drugs that a record ruled out, as in 0.1.0."""
    events = tables.events.c
    query = sa.select(events.session, events.body).filter_by(type="chart_read")
    with database.reading() as connection:
        rows = connection.execute(query.where(among(connection, events.session, sessions)))
        return sorted({session for session, body in rows if json.loads(body).get("allergies")})


def begun_before(database: Database, moment: datetime) -> list[str]:
    """Return the sessions that began earlier. One whose start never came dates from its inputs."""
    heads, listings = tables.heads, tables.listings
    begun = sa.func.coalesce(listings.c.started_at, heads.c.first_stored_at)
    query = sa.select(heads.c.session).outerjoin(listings, listings.c.session == heads.c.session)
    with database.reading() as connection:
        return list(connection.scalars(query.where(begun < sortable(moment)).order_by(begun)))


def overwrite(database: Database) -> None:
    """Take what was erased out of a SQLite file's bytes, if an erasure has yet to do so."""
    with database.reading() as connection:
        due = installation.read(connection, "overwrite_due")
    if due is None:
        return
    try:
        database.rewrite_file()
    except DatabaseError as error:
        raise ForecueError(
            "The erasure is recorded, but what it removed may still be in the file's bytes. "
            f"{error} `forecue prune` then finishes it."
        ) from None
    with database.writing() as connection:
        if installation.read(connection, "overwrite_due") == due:  # or another erasure has come
            installation.write(connection, "overwrite_due", None)


@cache
def declared_tables() -> list[sa.Table]:
    """Return every table, whichever module of the store declares it, so that none is missed."""
    for module in iter_modules(store.__path__):
        import_module(f"{store.__name__}.{module.name}")
    return tables.metadata.sorted_tables[::-1]  # those that refer to others come first


def _delete(connection: sa.Connection, column: str, values: Collection[str]) -> None:
    for key in _columns(column):
        connection.execute(key.table.delete().where(among(connection, key, values)))
    if connection.dialect.name == "sqlite":  # noted here, so that an interruption cannot lose it
        installation.write(connection, "overwrite_due", secrets.token_hex(8))


def _pinned_by(connection: sa.Connection, sessions: Collection[str]) -> list[str]:
    """Return the scenarios of these sessions, and keep new sessions from pinning them for now."""
    digest, events = tables.scenarios.c.digest, tables.events.c
    starts = sa.select(events.body).where(
        among(connection, events.session, sessions), events.type == "session_started"
    )
    text = " ".join(connection.scalars(starts))  # not parsed, since a start may be damaged
    named = [each for each in connection.scalars(sa.select(digest)) if each in text]
    held = sa.select(digest).where(among(connection, digest, named)).order_by(digest)
    return list(connection.scalars(held.with_for_update()))


def _is_pinned(connection: sa.Connection, digest: str) -> bool:
    events = tables.events.c  # the log itself, since a read model may have been emptied
    pins = sa.exists().where(events.type == "session_started", events.body.contains(digest))
    return bool(connection.scalar(sa.select(pins)))


def _columns(name: str) -> list[sa.Column[str]]:
    return [table.c[name] for table in declared_tables() if name in table.c]
