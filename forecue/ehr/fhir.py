"""FHIR R4 resources in JSON: bundles, single resources and the NDJSON of a bulk export."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from forecue.ehr.coded import Coding, code_and_name
from forecue.ehr.reading import Reading, SkipError, latest
from forecue.ehr.streaming import json_lines, json_values, lines_of
from forecue.records.codes import CodeError
from forecue.records.events import Entry, EventKind, Retraction
from forecue.tables.files import suffix_of

Json = dict[str, Any]


class _Type(NamedTuple):
    kind: EventKind
    concept: str
    times: str  # paths to when it became known, the best first


_DRUG = "medicationCodeableConcept"
_TYPES = {
    "AllergyIntolerance": _Type("allergy", "code", "recordedDate assertedDate onsetDateTime"),
    "Condition": _Type("diagnosis", "code", "recordedDate assertedDate"),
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
_REFERRED_TO = "Patient", "Encounter", "Medication"
_MENTION = re.compile(f'"({"|".join(_REFERRED_TO)})"'.encode())
_ONE_A_LINE = ".ndjson", ".jsonl"
_VOID = {"entered-in-error", "refuted", "cancelled", "not-done", "not-taken", "declined"}
_NOT_YET = {"draft", "preparation", "registered", "intended", "differential"}
_OVER = {"inactive", "resolved"}  # of an allergy. A condition that is over is still history.
_LITERAL = re.compile(r"(?:[^?]*/)?([A-Z]\w+/[^/?]+)(?:/_history/.*)?")
_PATIENT = re.compile(r"(?:.*/)?Patient/([^/?]+)(?:/_history/.*)?|urn:uuid:(.+)")


def read(paths: list[Path], reading: Reading) -> Iterator[Entry]:
    server = _Server(reading)
    for path in filter(_may_be_referred_to, paths):
        yield from reading.each(path, _resources(path), partial(server.note, path))
    for path in paths:
        yield from reading.each(path, _resources(path), partial(server.entries, path))


def _may_be_referred_to(path: Path) -> bool:
    """Most files of a bulk export hold only events, and a search is quicker than a parse."""
    return suffix_of(path) not in _ONE_A_LINE or any(map(_MENTION.search, lines_of(path)))


def _resources(path: Path) -> Iterator[tuple[int, tuple[str, Json]]]:
    """Yield each resource with its line and its URL within its bundle."""
    values = json_lines(path) if suffix_of(path) in _ONE_A_LINE else json_values(path, "entry")
    for line, value in values:
        waiting = [value]
        while waiting:
            node, url = waiting.pop(), ""
            if isinstance(node, dict) and "resourceType" not in node:
                node, url = node.get("resource"), _text(node, "fullUrl")
            if not isinstance(node, dict):
                yield line, ("", {})
            elif node.get("resourceType") == "Bundle":
                waiting += reversed(_each(node, "entry"))
            else:
                yield line, (url, node)


class _Server:
    """Reads resources, once it has seen all those that they may refer to."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        # By reference. A bundle's URLs hold within its own file, and often in the others too.
        self._patients: dict[tuple[Path | None, str], str] = {}
        self._encounter_ends: dict[str, str] = {}
        self._medications: dict[str, Json] = {}

    def note(self, path: Path, found: tuple[str, Json]) -> Iterator[Entry]:
        url, resource = found
        if (type_ := resource.get("resourceType")) not in _REFERRED_TO:
            return
        id_ = _text(resource, "id")
        references = filter(None, (_relative(url), id_ and f"{type_}/{id_}"))
        if type_ == "Encounter":
            self._encounter_ends |= dict.fromkeys(references, _text(resource, "period.end"))
        elif type_ == "Medication":
            self._medications |= dict.fromkeys(references, _object(resource, "code"))
        else:
            id_ = id_ or _id_in(url)
            if url:
                self._patients[path, url] = self._patients[None, url] = id_
            for search in map(_search_for, _each(resource, "identifier")):
                if self._patients.setdefault((None, search), id_) != id_:
                    self._patients[None, search] = ""  # it finds two, and so neither
            for link in _each(resource, "link"):
                other = _id_in(_text(link, "other.reference"))
                if _text(link, "type") == "replaced-by":
                    yield from self._reading.merge(other, id_)
                elif _text(link, "type") == "replaces":
                    yield from self._reading.merge(id_, other)

    def entries(self, path: Path, found: tuple[str, Json]) -> Iterator[Entry]:
        url, resource = found
        name = _text(resource, "resourceType")
        if name in _TYPES:
            yield from self._events(path, resource, _TYPES[name])
        elif name == "Patient":
            id_ = _text(resource, "id") or _id_in(url)
            person = self._reading.person(
                id_, *(_text(resource, k) for k in ("gender", "birthDate"))
            )
            if not any(_text(link, "type") == "replaced-by" for link in _each(resource, "link")):
                yield person
        elif name not in _REFERRED_TO:
            raise SkipError("resource of a type that is not read, such as Claim")

    def _events(self, path: Path, resource: Json, type_: _Type) -> Iterator[Entry]:
        patient, kind, time = self._subject(path, resource), type_.kind, self._time(resource, type_)
        fault = _fault(resource, kind)
        for concept in self._concepts(resource, type_):
            codings = [
                Coding(_text(coding, "code"), _text(coding, "display"), _text(coding, "system"))
                for coding in _each(concept, "coding")
            ]
            try:
                code, name = code_and_name(codings, _text(concept, "text"), kind)
                event = self._reading.event(patient, code, kind, time, name)
            except (SkipError, CodeError):
                if fault:
                    break
                raise
            if not fault:
                yield event
            elif fault not in _NOT_YET:  # an earlier export may have had it as true
                over = kind == "allergy" and fault != "entered-in-error"
                yield Retraction(*event[:4], earlier_too=over)
        if fault:
            raise SkipError(f"status {fault}")

    def _subject(self, path: Path, resource: Json) -> str:
        """A patient is named by a URL, by a search for an identifier, or by the identifier."""
        subject = _object(resource, "subject") or _object(resource, "patient")
        if not (reference := _text(subject, "reference")) and "identifier" in subject:
            reference = _search_for(subject["identifier"])
        elif "?" in reference:
            reference = unquote(reference)
        known = self._patients.get((path, reference)) or self._patients.get((None, reference))
        return known or _id_in(reference)

    def _concepts(self, resource: Json, type_: _Type) -> list[Json]:
        concept = _object(resource, type_.concept)
        if type_.kind == "allergy":
            substances = (_object(each, "substance") for each in _each(resource, "reaction"))
            return [c for c in (*substances, concept) if c.keys() & {"coding", "text"}] or [{}]
        if concept or type_.concept != _DRUG:
            return [concept]
        reference = _text(resource, "medicationReference.reference")
        inside = (e for e in _each(resource, "contained") if f"#{_text(e, 'id')}" == reference)
        found = _object(next(inside, {}), "code") or self._medications.get(_relative(reference))
        return [found or {"text": _text(resource, "medicationReference.display")}]

    def _time(self, resource: Json, type_: _Type) -> datetime | None:
        for path in type_.times.split():
            if time := self._reading.first_time(_text(resource, path)):
                return time
        # An onset is often set in hindsight, so it gives way to the end of the encounter.
        onset = self._reading.first_time(
            _text(resource, "onsetDateTime"), _text(resource, "onsetPeriod.start")
        )
        end = self._encounter_ends.get(_relative(_text(resource, "encounter.reference")), "")
        if onset and not end and type_.kind == "diagnosis":
            self._reading.assumed["conditions have only an onset, and are dated by it"] += 1
        return latest(onset, self._reading.first_time(end))


def _fault(resource: Json, kind: EventKind) -> str | None:
    """Return the status by which a resource is no event."""
    if resource.get("doNotPerform") is True:
        return "not-done"
    states = [_text(resource, "status"), *_states(resource, "verificationStatus")]
    if found := [state for state in states if state in _VOID or state in _NOT_YET]:
        return found[0]
    return (
        min(_OVER & {*_states(resource, "clinicalStatus")}, default=None)
        if kind == "allergy"
        else None
    )


def _states(resource: Json, key: str) -> list[str]:
    if key not in resource:
        return []
    codes = (_text(coding, "code") for coding in _each(resource[key], "coding"))
    return [_text(resource, key), *codes]  # before R4 it was a plain word


def _search_for(identifier: object) -> str:
    return f"Patient?identifier={_text(identifier, 'system')}|{_text(identifier, 'value')}"


def _relative(reference: str) -> str:
    """Leave out a reference's server and version."""
    found = _LITERAL.fullmatch(reference[:1000])
    return found[1] if found else reference


@lru_cache(maxsize=256)
def _id_in(reference: str) -> str:
    found = _PATIENT.fullmatch(reference[:1000])
    return (found[1] or found[2]) if found else ""


def _text(node: object, path: str) -> str:
    """Return the string at a dotted path, or nothing where the resource has another shape."""
    for key in path.split(".") if "." in path else (path,):
        if not isinstance(node, dict):
            return ""
        node = node.get(key)
    return node if isinstance(node, str) else str(node) if type(node) is int else ""


def _object(node: object, key: str) -> Json:
    found = node.get(key) if isinstance(node, dict) else None
    return found if isinstance(found, dict) else {}


def _each(node: object, key: str) -> list[object]:
    found = node.get(key) if isinstance(node, dict) else None
    return found if isinstance(found, list) else []
