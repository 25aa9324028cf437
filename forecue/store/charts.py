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

from forecue.procedure.charts import Chart, Risk
from forecue.store.database import insert
from forecue.store.tables import chart_entries
from forecue.store.tombstones import erased_patients


class ChartEntry(NamedTuple):
    reference: str
    session: str
    patient: str
    body: str

    @classmethod
    def of(cls, session: str, detail: Chart | Risk) -> "ChartEntry":
        body = json.dumps({"salt": secrets.token_hex(16), "detail": detail.model_dump(mode="json")})
        return cls(_reference(body), session, detail.patient, body)


def add(connection: sa.Connection, entries: Sequence[ChartEntry]) -> set[str]:
    """Store entries, except those of patients who were erased meanwhile. Returns those patients."""
    erased = erased_patients(connection, {entry.patient for entry in entries})
    insert(connection, chart_entries, [e._asdict() for e in entries if e.patient not in erased])
    return erased


def detail(connection: sa.Connection, reference: str) -> object:
    """Return an entry's chart or risk as JSON values, or ``None`` if its patient was erased."""
    stored = chart_entries.c
    body = connection.scalar(sa.select(stored.body).where(stored.reference == reference))
    if body is None:
        return None
    if _reference(body) != reference:
        raise ValueError("the entry was changed")
    return json.loads(body)["detail"]


def _reference(body: str) -> str:
    return sha256(body.encode()).hexdigest()
