"""The messages on the topic of health records: one entry of a patient's record, or a list."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictStr

from forecue.procedure.values import Name, Text, Value
from forecue.records.allergies import allergy_name
from forecue.records.codes import CodeError, canonical
from forecue.records.events import (
    Entry,
    EventKind,
    HealthEvent,
    Merge,
    Person,
    Retraction,
    Sex,
    usual_kind,
)
from forecue.streams.inputs import MAX_BYTES, RefusedError, check_version, json_of, parsed

SORTED_AT_ONCE = 50_000  # entries, by patient, so that a message holds many
MAX_NAMED = 150  # of a name that stands for a code
_YEARS = range(1800, 2400)  # research data shift their dates by up to two centuries


def _moment(written: object) -> datetime | None:
    """Read ISO 8601 alone: a number could be a year, a day or seconds since 1970."""
    if written is None:
        return None
    try:
        moment = datetime.fromisoformat(written)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError("it must be ISO 8601, such as 2025-03-01T12:00:00Z") from None
    if moment.year not in _YEARS:
        raise ValueError(f"its year must be from {_YEARS[0]} to {_YEARS[-1]}")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _patient_id(written: object) -> str:
    id_ = str(written).strip() if type(written) in (str, int) else ""
    if not (0 < len(id_) <= 200 and id_.isprintable()):
        raise ValueError("a patient's id is 1 to 200 printable characters")
    return id_


def _printable(written: object) -> object:
    """An allergy must not be refused for the tab or the NUL that an export left in its name."""
    if not isinstance(written, str):
        return "" if written is None else written
    return "".join(filter(str.isprintable, " ".join(written.split())))


def _folded(written: object) -> object:
    return written.strip().lower() if isinstance(written, str) else written


Moment = Annotated[datetime | None, BeforeValidator(_moment)]
PatientId = Annotated[str, BeforeValidator(_patient_id)]


class _Entry(Value):
    version: Literal[1] = 1
    patient: PatientId | None = Field(None, description="By default, the message's key.")
    id: Name | None = Field(None, description="Ignored: an event is known by its content.")
    origin: Name | None = Field(None, description="Names the sender.")


class _Coded(_Entry):
    code: StrictStr | None = Field(None, description='Such as "ICD10:I50.9". Or give `system`.')
    system: Name | None = None
    kind: Annotated[EventKind | None, BeforeValidator(_folded)] = Field(
        None, description="By default, the usual one of its system."
    )
    time: Moment = Field(None, description="When it became known. UTC unless it has an offset.")
    name: Annotated[Text, BeforeValidator(_printable)] = ""

    def coded(self) -> tuple[str, EventKind]:
        code, kind = self.code, self.kind
        try:
            if code is not None:
                code = canonical(code, self.system, procedure=kind == "procedure")
                kind = kind or usual_kind(code)
            name = allergy_name(code or "", self.name) if kind == "allergy" else self.name
            named = kind == "allergy" or (kind == "drug" and code is None)
            if named and (name := name[:MAX_NAMED].strip()):
                code = canonical(f"{kind}:{name}")
        except CodeError as error:
            raise RefusedError("invalid", f"code: it is a {error.reason}.") from None
        if code is None or kind is None:
            raise RefusedError("invalid", "code: only a named drug or allergy needs none.")
        return code, kind


class EventMessage(_Coded):
    """One event of a record. With neither ``time`` nor ``visit``, it is dated by its arrival."""

    type: Literal["event"] = "event"
    visit: int | None = Field(None, ge=0, lt=2**31, description="Orders a record without dates.")

    def entry(self, patient: str, arrived: datetime) -> Entry:
        time = self.time if "time" in self.model_fields_set or self.visit is not None else arrived
        return HealthEvent(patient, *self.coded(), time, self.visit, self.name)


class RetractionMessage(_Coded):
    """Takes back an event. Without a ``time``, it takes back every event of its code."""

    type: Literal["retraction"]
    earlier_too: bool | None = None

    def entry(self, patient: str, _: datetime) -> Entry:
        earlier_too = self.time is None if self.earlier_too is None else self.earlier_too
        return Retraction(patient, *self.coded(), self.time, earlier_too)


class PersonMessage(_Entry):
    """What matching needs to know of a patient."""

    type: Literal["person"]
    sex: Annotated[Sex | None, BeforeValidator(_folded)] = None
    birth_year: int | None = Field(None, ge=_YEARS[0], le=_YEARS[-1])

    def entry(self, patient: str, _: datetime) -> Entry:
        return Person(patient, self.sex, self.birth_year)


class MergeMessage(_Entry):
    """Another id turned out to be this patient's."""

    type: Literal["merge"]
    former: PatientId

    def entry(self, patient: str, _: datetime) -> Entry:
        return Merge(patient, self.former)


HealthMessage = EventMessage | RetractionMessage | PersonMessage | MergeMessage
TYPES: dict[str, type[HealthMessage]] = {
    "event": EventMessage,
    "retraction": RetractionMessage,
    "person": PersonMessage,
    "merge": MergeMessage,
}
_TYPE_NAMES = {HealthEvent: "event", Retraction: "retraction", Person: "person", Merge: "merge"}


@dataclass(frozen=True, slots=True)
class Decoded:
    entries: list[Entry]
    refusal: RefusedError | None  # of the rest. It quotes nothing of the record.


def decode_entries(key: bytes | None, value: bytes | None, arrived: datetime) -> Decoded:
    """Read what can be read. One bad code in a list must not cost the allergy beside it."""
    try:
        body = json_of(value)
    except RefusedError as error:
        return Decoded([], error)
    listed = body if isinstance(body, list) else [body]
    entries, faults = [], []
    for number, fields in enumerate(listed, 1):
        try:
            entries.append(_entry(key, fields, arrived))
        except RefusedError as error:
            faults.append((number, error.with_traceback(None)))
    if not faults or listed is not body:
        return Decoded(entries, faults[0][1] if faults else None)
    number, first = faults[0]
    left_out = f"{len(faults):,} of {len(listed):,} entries were left out."
    return Decoded(entries, RefusedError(first.code, f"{left_out} Entry {number}: {first}"))


def _entry(key: bytes | None, fields: Any, arrived: datetime) -> Entry:
    if not isinstance(fields, dict):
        raise RefusedError("malformed", "An entry must be a JSON object.")
    check_version(fields)
    name = fields.get("type", "event")
    if not isinstance(name, str) or name not in TYPES:
        raise RefusedError("invalid", f"type: it must be one of {', '.join(TYPES)}.")
    if fields.keys() - TYPES[name].model_fields.keys():  # its name may be part of the record
        known = ", ".join(TYPES[name].model_fields)
        raise RefusedError("invalid", f"It has an unknown field. The fields are {known}.")
    message = parsed(TYPES[name], fields)
    return message.entry(_patient(key, message.patient), arrived)


def _patient(key: bytes | None, named: str | None) -> str:
    try:
        keyed = _patient_id(key.decode(errors="surrogateescape")) if key else None
    except ValueError as error:
        raise RefusedError("invalid", f"The key: {error}.") from None
    if keyed and named and keyed != named:
        raise RefusedError("invalid", "patient: it differs from the message's key.")
    if patient := keyed or named:
        return patient
    raise RefusedError("invalid", "Name the patient in the message's key or its 'patient'.")


def encode_entries(entries: Iterable[Entry]) -> Iterator[tuple[bytes, bytes]]:
    """Yield keys and values, with each patient's entries in their order."""
    entries = iter(entries)
    while some := list(islice(entries, SORTED_AT_ONCE)):
        by_patient: dict[str, list[bytes]] = defaultdict(list)
        for entry in some:
            by_patient[entry.patient].append(_encoded(entry))
        for patient, encoded in by_patient.items():
            yield from ((patient.encode(), value) for value in _lists(encoded))


def _encoded(entry: Entry) -> bytes:
    given = entry._asdict().items()
    # A null time is kept, or an undated event would be dated by its arrival.
    fields = {n: v for n, v in given if n != "patient" and (v not in (None, "") or n == "time")}
    if not isinstance(entry, HealthEvent):
        fields["type"] = _TYPE_NAMES[type(entry)]
    return json.dumps(fields, separators=(",", ":"), default=datetime.isoformat).encode()


def _lists(encoded: list[bytes]) -> Iterator[bytes]:
    first, size = 0, 1
    for at, each in enumerate(encoded):
        if size + len(each) + 1 > MAX_BYTES // 4 and at > first:
            yield b"[" + b",".join(encoded[first:at]) + b"]"
            first, size = at, 1
        size += len(each) + 1
    yield b"[" + b",".join(encoded[first:]) + b"]"
