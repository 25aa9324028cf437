"""FHIR R4 resources in JSON: bundles, single resources and the NDJSON of a bulk export."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from forecue.ehr.builder import RecordBuilder, SkipError, if_true, own_entry_id
from forecue.ehr.coded import Coded, Coding, read_concept
from forecue.ehr.fhir_json import (
    ONE_A_LINE,
    Json,
    Pages,
    Resource,
    child,
    each,
    resources,
    text,
    words,
)
from forecue.ehr.fhir_references import REFERRED_TO, References
from forecue.ehr.streaming import lines_of
from forecue.ehr.times import latest
from forecue.records.allergies import observed_allergy, states_allergy
from forecue.records.codes import CodeError
from forecue.records.events import EventKind, HealthEvent, Merge, Person, RecordEntry, Retraction
from forecue.records.statuses import status_of_answer, why_untrue
from forecue.tables.files import suffix_of


class _Type(NamedTuple):
    kind: EventKind
    concept: str
    times: str  # paths to when it became known, the best first


_DRUG = "medicationCodeableConcept"
_TYPES = {
    "AllergyIntolerance": _Type("allergy", "code", "recordedDate assertedDate onsetDateTime"),
    "Condition": _Type("diagnosis", "code", "recordedDate assertedDate"),
    "Flag": _Type("allergy", "code", "period.start"),
    "Immunization": _Type("drug", "vaccineCode", "occurrenceDateTime recorded date"),
    "MedicationAdministration": _Type("drug", _DRUG, "effectiveDateTime effectivePeriod.start"),
    "MedicationDispense": _Type("drug", _DRUG, "whenHandedOver whenPrepared"),
    "MedicationRequest": _Type("drug", _DRUG, "authoredOn"),
    "MedicationStatement": _Type(
        "drug", _DRUG, "dateAsserted effectiveDateTime effectivePeriod.start"
    ),
    "Observation": _Type(
        "lab", "code", "issued effectiveDateTime effectiveInstant effectivePeriod.end"
    ),
    "Procedure": _Type(
        "procedure", "code", "performedDateTime performedPeriod.end performedPeriod.start"
    ),
}
_MENTION = re.compile(f'"({"|".join(REFERRED_TO)})"'.encode())
_STATUSES = "status", "verificationStatus", "clinicalStatus"


def read(paths: list[Path], builder: RecordBuilder) -> Iterator[RecordEntry]:
    references, pages = References(builder), Pages()
    identities: list[Person | Merge] = []
    for path in filter(_may_be_referred_to, paths):
        identities += builder.each(path, resources(path), references.note)
    identities += references.merges()
    builder.identify(identities)
    yield from identities
    reader = _Reader(builder, references)
    for path in paths:
        yield from builder.each(path, resources(path, pages), reader.entries)
    for sentence in pages.missing():
        builder.assumed[f"the bundle {sentence} Import the other pages too."] += 1


def _may_be_referred_to(path: Path) -> bool:
    """Most files of a bulk export hold only events, and a search is quicker than a parse."""
    return suffix_of(path) not in ONE_A_LINE or any(map(_MENTION.search, lines_of(path)))


class _Reader:
    def __init__(self, builder: RecordBuilder, references: References) -> None:
        self._builder, self._references = builder, references

    def entries(self, resource: Resource) -> Iterator[RecordEntry]:
        json = resource.json
        if (type_ := text(json, "resourceType")) in REFERRED_TO:
            return
        is_other_flag = type_ == "Flag" and not any(map(states_allergy, words(json.get("code"))))
        if type_ not in _TYPES or is_other_flag:
            raise SkipError("resource of a type that is not read, such as Claim")
        patient = self._references.patient(
            resource, child(json, "subject") or child(json, "patient")
        )
        id_ = text(json, "id") or text(next(iter(each(json, "identifier")), {}), "value")
        entry_id = own_entry_id(patient, id_ and f"{type_}/{id_}")
        time, statuses = self._time(resource, _TYPES[type_]), _statuses(json)
        kept, skips = False, []
        for concept in self._concepts(resource, _TYPES[type_]):
            try:  # one substance that is unknown must not take the others with it
                event = self._event(json, concept, patient, _TYPES[type_].kind, time)
                yield from if_true(event, statuses, entry_id, text(concept, "text"))
                kept = True
            except (SkipError, CodeError) as error:
                skips.append(error)
        if kept:
            return
        nameless = HealthEvent(self._builder.patient(patient), "", _TYPES[type_].kind, time)
        if why := why_untrue(nameless, statuses):
            if nameless.kind == "allergy" and entry_id:  # its id is enough to take it back
                yield Retraction(*nameless[:4], entry_id=entry_id)
            raise SkipError(why.reason)
        raise skips[-1]

    def _event(
        self, json: Json, concept: Json, patient: str, kind: EventKind, time: datetime | None
    ) -> HealthEvent:
        code, name, codes = _coded(concept, kind)
        if kind == "lab" and (allergy := observed_allergy(name, _answer(json))):
            kind, name, codes = "allergy", allergy, _answer_codes(json)
        event = self._builder.event(patient, code, kind, time, name, allergen_codes=codes)
        if kind != "lab":
            return event
        unit = text(json, "valueQuantity.code") or text(json, "valueQuantity.unit")
        return self._builder.with_weight(event, text(json, "valueQuantity.value"), unit)

    def _concepts(self, resource: Resource, type_: _Type) -> list[Json]:
        concept = child(resource.json, type_.concept)
        if type_.kind == "allergy":
            named = [
                *(child(reaction, "substance") for reaction in each(resource.json, "reaction")),
                _exposure_risk(resource.json, "substance"),
                child(resource.json, "substance"),  # its name before STU3
                concept,
            ]
            return [one for one in named if one.keys() & {"coding", "text"}] or [{}]
        if concept or type_.concept != _DRUG:
            return [concept]
        return [self._references.medication(resource)]

    def _time(self, resource: Resource, type_: _Type) -> datetime | None:
        json = resource.json
        for path in type_.times.split():
            if time := self._builder.first_time(text(json, path)):
                return time
        # An onset is often set in hindsight, so it gives way to the end of the encounter.
        onset = self._builder.first_time(
            text(json, "onsetDateTime"), text(json, "onsetPeriod.start")
        )
        end = self._references.encounter_end(resource)
        if onset and not end and type_.kind == "diagnosis":
            self._builder.assumed["conditions have only an onset, and are dated by it"] += 1
        return latest(onset, self._builder.first_time(end))


def _coded(concept: Json, kind: EventKind) -> Coded:
    codings = [
        Coding(text(coding, "code"), text(coding, "display"), text(coding, "system"))
        for coding in each(concept, "coding")
    ]
    return read_concept(codings, text(concept, "text"), kind)


def _statuses(json: Json) -> list[str]:
    """Return all that a resource says about whether it is true of its patient."""
    concepts = [json[key] for key in _STATUSES if key in json]
    concepts += each(json, "category")
    if "extension" in json:
        concepts.append(_exposure_risk(json, "exposureRisk"))
    statuses = [word for concept in concepts for word in words(concept)]
    if json.get("doNotPerform") is True:
        statuses.append("not-done")
    if json["resourceType"] == "Observation" and (answer := _answer(json)):
        statuses.append(status_of_answer(answer))
    return statuses


def _exposure_risk(json: Json, part: str) -> Json:
    """Return a part of the extension that an allergy may have in place of its code."""
    parts = (
        child(inner, "valueCodeableConcept")
        for outer in each(json, "extension")
        if text(outer, "url").endswith("substanceExposureRisk")
        for inner in each(outer, "extension")
        if text(inner, "url") == part
    )
    return next(parts, {})


def _answer(json: Json) -> str:
    """Return an observation's value, in words if it has any."""
    if concept := words(json.get("valueCodeableConcept")):
        return concept[-1]
    return (
        text(json, "valueString") or text(json, "valueBoolean") or text(json, "valueQuantity.value")
    )


def _answer_codes(json: Json) -> tuple[str, ...]:
    value = child(json, "valueCodeableConcept")
    return _coded(value, "allergy").all_codes if value else ()
