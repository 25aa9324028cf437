"""What sessions know of patients. It is kept outside the log, so that a patient can be erased.

The log holds the hash of an entry. Each entry is salted, so its hash proves it unchanged while it
exists, and tells nothing once it is gone.
"""

import json
import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import sqlalchemy as sa

from forecue.store.database import insert
from forecue.store.tables import chart_entries
from forecue.store.tombstones import erased_patients


class ChartEntry(NamedTuple):
    reference: str
    session: str
    patient: str
    body: str

    @classmethod
    def of(cls, session: str, patient: str, detail: object) -> "ChartEntry":
        body = json.dumps({"salt": secrets.token_hex(16), "detail": detail})
        return cls(_reference(body), session, patient, body)


def add(connection: sa.Connection, entries: Sequence[ChartEntry]) -> set[str]:
    """Store entries, except those of patients erased meanwhile. Returns their sessions."""
    erased = erased_patients(connection, {entry.patient for entry in entries})
    insert(connection, chart_entries, [e._asdict() for e in entries if e.patient not in erased])
    return {entry.session for entry in entries if entry.patient in erased}


def detail(connection: sa.Connection, reference: str) -> object:
    """Return what an entry holds as JSON values, or ``None`` if its patient was erased."""
    stored = chart_entries.c
    body = connection.scalar(sa.select(stored.body).where(stored.reference == reference))
    if body is None:
        return None
    if _reference(body) != reference:
        raise ValueError("the entry was changed")
    return json.loads(body)["detail"]


def _reference(body: str) -> str:
    return sha256(body.encode()).hexdigest()
