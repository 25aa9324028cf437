"""What the references between FHIR resources lead to: patients, encounters and medications."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar
from urllib.parse import unquote

from forecue.ehr.builder import NOT_RECORD_NUMBERS, RecordBuilder, SkipError
from forecue.ehr.fhir_json import Json, Resource, child, each, text, words
from forecue.records.events import Merge, Person
from forecue.records.ids import assigned_id, assigner_of, bare

REFERRED_TO = "Patient", "Encounter", "Medication"

_LITERAL = re.compile(r"(?:(?:https?://)?([^?]*)/)?([A-Z]\w+)/([^/?]+)(?:/_history/.*)?")
_SEARCH = re.compile(r"(?:.*/)?Patient\?identifier=([^|&]*)\|([^&]+)")
_UUID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_PRIVATE_SYSTEM = re.compile(r"ssn|passport|2\.16\.840\.1\.113883\.4\.(1|3\.\d+)$", re.IGNORECASE)

T = TypeVar("T")


class _Targets(Generic[T]):
    """A reference holds within its own file first, then its folder, then all the files."""

    def __init__(self) -> None:
        self._found: dict[tuple[Path | None, str], T | None] = {}

    def add(self, path: Path, reference: str, target: T) -> None:
        for scope in _scopes(path):
            if self._found.setdefault((scope, reference), target) != target:
                self._found[scope, reference] = None  # it finds two, and so neither

    def get(self, path: Path, reference: str) -> T | None:
        keys = ((scope, reference) for scope in _scopes(path))
        return next((self._found[key] for key in keys if key in self._found), None)


class References:
    """Note every resource that may be referred to, and then ask."""

    def __init__(self, builder: RecordBuilder) -> None:
        self._builder = builder
        self._patients = _Targets[str]()
        self._medications = _Targets[Json]()
        self._encounter_ends: dict[tuple[Path, str], str] = {}
        self._latest_ends: dict[str, str] = {}
        self._servers: dict[str, str] = {}  # of each patient whose URL names one
        self._links: list[tuple[Resource, str, object]] = []

    def note(self, resource: Resource) -> Iterator[Person]:
        path, url, json = resource
        if (type_ := text(json, "resourceType")) not in REFERRED_TO:
            return
        names = set(filter(None, (_relative(url), text(json, "id") and f"{type_}/{json['id']}")))
        if type_ == "Patient":
            yield self._note_patient(resource, names)
        for name in names:
            if type_ == "Medication":
                self._medications.add(path, name, child(json, "code"))
            elif type_ == "Encounter":  # in doubt, the later end cannot leak
                end = self._encounter_ends[path, name] = text(json, "period.end")
                self._latest_ends[name] = max(end, self._latest_ends.get(name, ""))

    def _note_patient(self, resource: Resource, names: set[str]) -> Person:
        path, url, json = resource
        identifiers = [i for i in each(json, "identifier") if isinstance(i, dict)]
        numbers = list(filter(None, map(_record_number, identifiers)))
        id_ = _own_id(resource, numbers)
        for name in (*names, url, *map(_search_for, identifiers)):
            self._patients.add(path, name, id_)
        self._servers[id_] = _server(url)
        self._links += ((Resource(path, url, {}), id_, link) for link in each(json, "link"))
        sex, born = text(json, "gender"), text(json, "birthDate")
        return self._builder.person(id_, sex, born, identifiers=numbers)

    def merges(self) -> Iterator[Merge]:
        for resource, id_, link in self._links:
            other = self.patient(resource, child(link, "other"))
            with suppress(SkipError):
                if text(link, "type") == "replaced-by":
                    yield self._builder.merge(other, id_)
                elif text(link, "type") == "replaces":
                    yield self._builder.merge(id_, other)

    def patient(self, resource: Resource, subject: Json) -> str:
        """A patient is named by a URL, by a search for an identifier, or by the identifier."""
        reference, identifier = text(subject, "reference")[:1000], child(subject, "identifier")
        if "?" in reference and (search := _SEARCH.fullmatch(unquote(reference))):
            reference, identifier = "", {"system": search[1], "value": search[2]}
        if not reference:
            noted = identifier and self._patients.get(resource.path, _search_for(identifier))
            return noted or _record_number(identifier)
        if reference.startswith("urn:"):
            return self._patients.get(resource.path, reference) or _id_in(reference)
        server, id_ = _server(reference) or _server(resource.url), _id_in(reference)
        noted = id_ and self._patients.get(resource.path, f"Patient/{id_}")
        if noted and (not server or self._servers[noted] in ("", server)):
            return noted
        return assigned_id(server, id_) if id_ and not _UUID.fullmatch(id_) else id_

    def encounter_end(self, resource: Resource) -> str:
        name = _relative(text(resource.json, "encounter.reference"))
        return self._encounter_ends.get((resource.path, name)) or self._latest_ends.get(name, "")

    def medication(self, resource: Resource) -> Json:
        reference = text(resource.json, "medicationReference.reference")
        inside = (e for e in each(resource.json, "contained") if f"#{text(e, 'id')}" == reference)
        return (
            child(next(inside, {}), "code")
            or self._medications.get(resource.path, _relative(reference))
            or {"text": text(resource.json, "medicationReference.display")}
        )


def _own_id(resource: Resource, numbers: list[str]) -> str:
    """A resource's id is its server's. Without a URL, the record number says whose that is."""
    id_ = text(resource.json, "id") or _id_in(resource.url)
    if not id_:
        return next(iter(numbers), "")
    if _UUID.fullmatch(id_):
        return id_
    if (server := _server(resource.url)) or not numbers:
        return assigned_id(server, id_)
    same = (number for number in numbers if bare(number) == id_)
    return next(same, assigned_id(f"{assigner_of(numbers[0])}/Patient", id_))


def _record_number(identifier: Json) -> str:
    """Return an identifier with its assigner, unless it is private, or not the patient's alone."""
    system = text(identifier, "system") or text(identifier, "assigner.display")
    kept = NOT_RECORD_NUMBERS.isdisjoint(words(identifier.get("type")))
    value = text(identifier, "value")
    usable = system and value and kept and not _PRIVATE_SYSTEM.search(system)
    return assigned_id(system, value) if usable else ""


def _search_for(identifier: Json) -> str:
    return f"{text(identifier, 'system')}|{text(identifier, 'value')}"


@lru_cache(maxsize=64)
def _scopes(path: Path) -> tuple[Path | None, ...]:
    return path, path.parent, None


def _server(url: str) -> str:
    found = _LITERAL.fullmatch(url[:1000]) if url.startswith("http") else None
    return (found[1] or "") if found else ""


def _relative(reference: str) -> str:
    """Leave out a reference's server and version."""
    found = _LITERAL.fullmatch(reference[:1000])
    return f"{found[2]}/{found[3]}" if found else reference


@lru_cache(maxsize=256)
def _id_in(reference: str) -> str:
    """Return the patient's id in a URL, or nothing if it leads to something else."""
    type_, _, id_ = _relative(reference).replace("urn:uuid:", "Patient/", 1).partition("/")
    return id_ if type_ == "Patient" else ""
