"""What erasure leaves, so that a message sent again cannot bring anything back."""

import hmac
import secrets
from collections.abc import Collection

import sqlalchemy as sa

from forecue.errors import ForecueError
from forecue.records.ids import SEPARATOR, assigner_of, bare
from forecue.store import installation
from forecue.store.database import ConflictError, among, insert
from forecue.store.tables import erased_patient_hashes, erased_session_ids

_PATIENTS_LOCK = 0x657261736564  # "erased"


class ErasedError(ForecueError):
    """A session was erased. It cannot be read, and its id cannot be used again."""

    def __init__(self, sessions: Collection[str]) -> None:
        self.sessions = frozenset(sessions)
        ForecueError.__init__(self, f"Session {', '.join(sorted(sessions))} was erased.")


class ErasedMeanwhileError(ErasedError, ConflictError):
    """A commit held an erased session. Its other sessions can be loaded and tried again."""


def erased_sessions(connection: sa.Connection, sessions: Collection[str]) -> set[str]:
    """Return those of the sessions that were erased."""
    if not sessions:
        return set()
    erased = erased_session_ids.c.id
    return set(connection.scalars(sa.select(erased).where(among(connection, erased, sessions))))


def erased_patients(connection: sa.Connection, patients: Collection[str]) -> set[str]:
    """Return those of the patients who were erased.

    Call it first in a transaction that writes about patients: none is erased until that ends.
    """
    if not patients:
        return set()
    if connection.dialect.name == "postgresql":  # SQLite has one writer at a time
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock_shared(_PATIENTS_LOCK)))
    erased = erased_patient_hashes.c.hash
    if connection.scalar(sa.select(erased).limit(1)) is None:
        return set()
    hashed = _by_hash(connection, {mark for id_ in patients for mark in _marks_against(id_)})
    found = connection.scalars(sa.select(erased).where(among(connection, erased, hashed)))
    marks = {hashed[each] for each in found}
    return {id_ for id_ in patients if marks.intersection(_marks_against(id_))}


def mark_sessions(connection: sa.Connection, sessions: Collection[str]) -> None:
    insert(connection, erased_session_ids, [{"id": id_} for id_ in sessions], "DO NOTHING")


def hold_patients(connection: sa.Connection) -> None:
    """Wait for every transaction that writes about patients, and keep new ones waiting."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_PATIENTS_LOCK)))


def mark_patient(connection: sa.Connection, ids: Collection[str]) -> None:
    """Leave a tombstone for all of one patient's ids."""
    assigned = {bare(id_) for id_ in ids if assigner_of(id_)}
    marks = [SEPARATOR + id_ if id_ in assigned else id_ for id_ in ids]
    erasure = secrets.token_hex(16)
    rows = [{"hash": hashed, "erasure": erasure} for hashed in _by_hash(connection, marks)]
    insert(connection, erased_patient_hashes, rows)


def lift_patient(connection: sa.Connection, patient: str) -> bool:
    """Let an erased patient's record be stored again. Returns whether there was a tombstone."""
    table = erased_patient_hashes
    hashed = _by_hash(connection, _marks_against(patient))
    query = sa.select(table.c.erasure).where(among(connection, table.c.hash, hashed))
    erasures = set(connection.scalars(query))
    if len(erasures) > 1 and not assigner_of(patient):
        raise ForecueError(
            f"Several erased patients had the id {patient}. Give it as ASSIGNER::{patient}."
        )
    connection.execute(table.delete().where(among(connection, table.c.erasure, erasures)))
    return bool(erasures)


def _marks_against(id_: str) -> tuple[str, str]:
    """Return the marks that stop an id.

    An id that was erased bare stops that id of any assigner. One that was erased with its assigner
    also leaves ``::id``, which stops the bare id and lets another assigner's patient in.
    """
    return id_, bare(id_) if assigner_of(id_) else SEPARATOR + id_


def _by_hash(connection: sa.Connection, patients: Collection[str]) -> dict[str, str]:
    key = installation.secret(connection)
    return {
        hmac.digest(key, f"tombstone\0{id_}".encode(errors="surrogatepass"), "sha256").hex(): id_
        for id_ in patients
    }
