"""Events as rows of the log, each linked to the one before by a hash."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from pydantic import TypeAdapter

from forecue.errors import ForecueError
from forecue.procedure.events import AnyEvent, SessionStarted
from forecue.procedure.scenario import Scenario
from forecue.store.charts import ChartEntry
from forecue.store.sealing import SEALABLE, Seal

_SEALED = "sealed"  # the type of a row that holds only an event's remnant
# Release 0.1.0 stored just this field of these events outside the log.
_PATIENT_FIELDS = {"chart_read": "chart", "risk_scored": "risk"}


class DamagedError(ForecueError):
    """A stored session is not what was written."""


@dataclass(frozen=True, slots=True)
class Record:
    """An event at its place in a session's log, counted from 0."""

    session: str
    sequence: int
    event: AnyEvent
    input_id: str | None = None


class Head(NamedTuple):
    """Where a session's log ends."""

    length: int = 0
    hash: str = ""


class Row(NamedTuple):
    session: str
    sequence: int
    input_id: str | None
    type: str
    body: str
    hash: str


def encode(record: Record, previous: str, seal: Seal | None) -> tuple[Row, ChartEntry | None]:
    """Return a record's row, and what is to be kept with its session's patient."""
    event, entry = record.event, None
    kind: str = event.type
    if isinstance(event, SessionStarted):
        fields = event.model_dump(mode="json", exclude={"scenario"})
        body = json.dumps({**fields, "scenario": event.scenario.digest})
    else:
        body = event.model_dump_json(exclude_none=kind not in _PATIENT_FIELDS)
    if seal and kind in SEALABLE:
        whole = event.model_dump(mode="json")
        if (remnant := seal.remnant(whole)) != whole:
            entry = ChartEntry.of(record.session, seal.patient, whole) if seal.patient else None
            kind = _SEALED
            body = json.dumps({"entry": entry and entry.reference, "remnant": remnant})
    row = Row(record.session, record.sequence, record.input_id, kind, body, previous)
    return row._replace(hash=_link(row, previous)), entry


def decode(
    row: Row, scenario: Callable[[str], Scenario], detail: Callable[[str], object]
) -> Record:
    """Read a row back. When an event gains a version, its older ones are upcast here."""
    event: AnyEvent
    try:
        if row.type == "session_started":
            fields = json.loads(row.body)
            event = SessionStarted(**{**fields, "scenario": scenario(fields["scenario"])})
        elif row.type == _SEALED:
            fields = json.loads(row.body)
            whole = fields["entry"] and detail(fields["entry"])
            event = _events().validate_python(whole or fields["remnant"])
        elif field := _PATIENT_FIELDS.get(row.type):
            fields = json.loads(row.body)
            fields[field] = fields[field] and detail(fields[field])
            event = _events().validate_python(fields)
        else:
            event = _events().validate_json(row.body)
    except (ValueError, KeyError, TypeError):
        raise DamagedError(
            f"Event {row.sequence} of session {row.session} cannot be read. "
            "It is damaged, or a newer release of forecue wrote it."
        ) from None
    return Record(row.session, row.sequence, event, row.input_id)


def check_chain(session: str, rows: Iterable[Row], head: Head) -> None:
    """Raise ``DamagedError`` unless the rows are exactly those that led to the head."""
    reached = Head()
    for row in rows:
        if row.sequence != reached.length or row.hash != _link(row, reached.hash):
            raise DamagedError(f"Event {reached.length} of session {session} was changed or lost.")
        reached = Head(reached.length + 1, row.hash)
    if reached != head:
        raise DamagedError(
            f"Session {session} does not end where it did: events were cut or added."
        )


def _link(row: Row, previous: str) -> str:
    fields = previous, row.session, row.sequence, row.input_id, row.type, row.body
    return sha256(json.dumps(fields).encode()).hexdigest()


@cache
def _events() -> TypeAdapter[AnyEvent]:
    return TypeAdapter(AnyEvent)
