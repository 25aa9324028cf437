"""The messages on the topic of health records: one entry of a patient's record, or a list."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictStr

from forecue.procedure.values import Name, Text, Value
from forecue.records.allergies import is_allergy, named_allergy
from forecue.records.body import HEAVIEST_KG, LIGHTEST_KG, WEIGHT_CODES, kilograms
from forecue.records.codes import CodeError, canonical, split_label
from forecue.records.events import (
    EventKind,
    HealthEvent,
    Merge,
    Person,
    RecordEntry,
    Retraction,
    Sex,
    usual_kind,
)
from forecue.records.ids import assigned_id, assigner_of
from forecue.records.statuses import is_known_status, why_untrue
from forecue.streams.inputs import RefusedError, check_version, json_of, parsed

MAX_IDENTIFIERS = 100  # in one entry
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
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _day(written: object) -> date | None:
    return moment.date() if (moment := _moment(written)) else None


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


class _Message(Value):
    version: Literal[1] = 1
    patient: PatientId | None = Field(None, description="By default, the message's key.")
    assigner: Name | None = Field(None, description="Who gave the patient that id.")
    id: Name | None = Field(None, description="Ignored. See `entry_id`.")
    origin: Name | None = Field(None, description="Names the sender.")

    def whole_id(self, id_: str) -> str:
        if not self.assigner or assigner_of(id_):
            return id_
        if len(whole := assigned_id(self.assigner, id_)) > 200:
            raise RefusedError("invalid", "assigner: with the id, it is over 200 characters.")
        return whole


class _Coded(_Message):
    code: StrictStr | None = Field(None, description='Such as "ICD10:I50.9". Or give `system`.')
    system: Name | None = None
    kind: Annotated[EventKind | None, BeforeValidator(_folded)] = Field(
        None, description="By default, the usual one of its system."
    )
    time: Moment = Field(None, description="When it became known. UTC unless it has an offset.")
    name: Annotated[Text, BeforeValidator(_printable)] = ""
    entry_id: Annotated[Name | Literal[""], BeforeValidator(_printable)] = Field(
        "", description="The source's own id for an allergy, which tells duplicates apart."
    )

    def event(self, patient: str, allergen_codes: tuple[str, ...] = ()) -> HealthEvent:
        code, kind, name = self.code or "", self.kind, self.name
        try:
            if self.code is not None:
                if kind not in ("allergy", "drug") or self.system:
                    code, label = split_label(code, self.system)
                    name = name or label
                code = canonical(code, self.system, procedure=kind == "procedure")
                kind = kind or usual_kind(code)
            elif kind == "drug" and name:
                code = canonical(f"DRUG:{name[:MAX_NAMED]}")
            event = HealthEvent(patient, code, kind or "other", self.time, name=name)
            if kind == "allergy":
                codes = tuple(map(canonical, allergen_codes))
                event = named_allergy(event._replace(allergen_codes=codes))
        except CodeError as error:
            raise RefusedError("invalid", f"code: it is a {error.reason}.") from None
        if not event.code:
            raise RefusedError("invalid", "code: only a named drug or allergy needs none.")
        return event


class EventMessage(_Coded):
    """One event of a record. With neither ``time`` nor ``visit``, it is dated by its arrival."""

    type: Literal["event"] = "event"
    visit: int | None = Field(None, ge=0, lt=2**31, description="Orders a record without dates.")
    status: Name | None = Field(None, description='Such as "active", "resolved" or "refuted".')
    allergen_codes: tuple[Name, ...] = Field((), max_length=MAX_IDENTIFIERS)
    value: float | None = Field(None, description="Kept only of a body weight.")
    unit: Name | None = None
    weight_kg: float | None = Field(None, ge=LIGHTEST_KG, le=HEAVIEST_KG)

    def entry(self, patient: str, arrived: datetime) -> RecordEntry:
        time = self.time if "time" in self.model_fields_set or self.visit is not None else arrived
        event = self.event(patient, self.allergen_codes)._replace(time=time, visit=self.visit)
        if self.entry_id and is_allergy(event):
            event = event._replace(entry_id=self.entry_id)
        if self.status and not is_known_status(self.status):
            raise RefusedError("invalid", "status: it is not known. Leave it out if this is true.")
        if not (why := why_untrue(event, [self.status or ""])):
            return event._replace(weight_kg=self._weight(event))
        if not why.retracts:
            raise RefusedError("invalid", f"It is not true of the patient: {why.reason}.")
        earlier_too = event.kind == "allergy" and not (event.entry_id and self.time)
        return Retraction(*event[:4], earlier_too, entry_id=event.entry_id)

    def _weight(self, event: HealthEvent) -> float | None:
        if event.code not in WEIGHT_CODES:
            if self.weight_kg:
                raise RefusedError("invalid", "weight_kg: its code must be LOINC:29463-7.")
            return None
        if self.value is None:
            return self.weight_kg
        if weight_kg := kilograms(str(self.value), self.unit or ""):
            return weight_kg
        raise RefusedError("invalid", "value: give a possible weight, in the unit kg, g, lb or oz.")


class RetractionMessage(_Coded):
    """Takes back an event. Without a ``time``, it takes back every event of its code."""

    type: Literal["retraction"]
    earlier_too: bool | None = None
    since: Moment = Field(None, description="How far back `earlier_too` reaches.")

    def entry(self, patient: str, _: datetime) -> RecordEntry:
        only_id = self.entry_id and not (self.code or self.name)
        code, kind = ("", self.kind or "allergy") if only_id else self.event(patient)[1:3]
        earlier_too = self.time is None if self.earlier_too is None else self.earlier_too
        return Retraction(patient, code, kind, self.time, earlier_too, self.since, self.entry_id)


class PersonMessage(_Message):
    """What matching and dosing need to know of a patient."""

    type: Literal["person"]
    sex: Annotated[Sex | None, BeforeValidator(_folded)] = None
    birth_year: int | None = Field(None, ge=_YEARS[0], le=_YEARS[-1])
    birth_date: Annotated[date | None, BeforeValidator(_day)] = None
    identifiers: tuple[PatientId, ...] = Field(
        (), max_length=MAX_IDENTIFIERS, description='Their other ids, each as "ASSIGNER::id".'
    )
    same_patient: bool = Field(False, description="This corrects the stored sex or birth.")

    def entry(self, patient: str, _: datetime) -> RecordEntry:
        year = self.birth_date.year if self.birth_date else self.birth_year
        if self.birth_year not in (None, year):
            raise RefusedError("invalid", "birth_year: it is not that of birth_date.")
        if not all(map(assigner_of, self.identifiers)):
            raise RefusedError("invalid", "identifiers: write each as ASSIGNER::id.")
        return Person(patient, self.sex, year, self.birth_date, self.identifiers, self.same_patient)


class MergeMessage(_Message):
    """Another id turned out to be this patient's."""

    type: Literal["merge"]
    former: PatientId
    same_patient: bool = Field(False, description="Even if both sex and year of birth differ.")

    def entry(self, patient: str, _: datetime) -> RecordEntry:
        return Merge(patient, self.whole_id(self.former), self.same_patient)


HealthMessage = EventMessage | RetractionMessage | PersonMessage | MergeMessage
TYPES: dict[str, type[HealthMessage]] = {
    "event": EventMessage,
    "retraction": RetractionMessage,
    "person": PersonMessage,
    "merge": MergeMessage,
}


@dataclass(frozen=True, slots=True)
class Decoded:
    entries: list[RecordEntry]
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


def _entry(key: bytes | None, fields: Any, arrived: datetime) -> RecordEntry:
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
    return message.entry(message.whole_id(_patient(key, message.patient)), arrived)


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
