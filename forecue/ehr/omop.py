"""The clinical tables of the OMOP Common Data Model, version 5."""

from collections.abc import Collection, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from forecue.ehr.reading import Reading, SkipError, latest, named_code
from forecue.ehr.resaved import standard_rows
from forecue.ehr.sheets import Cells, Sheet
from forecue.records import icd
from forecue.records.allergies import states_allergy
from forecue.records.codes import CodeError, canonical
from forecue.records.events import Entry, EventKind
from forecue.tables.numerals import is_blank

# By the first word of their columns: each table's kind, and how the columns of its time begin.
_EVENT_TABLES: dict[str, tuple[EventKind, str]] = {
    "condition": ("diagnosis", "condition_start"),
    "procedure": ("procedure", "procedure"),
    "drug": ("drug", "drug_exposure_start"),
    "measurement": ("lab", "measurement"),
    "observation": ("other", "observation"),
}
_OTHER_TABLES = {
    "person": {"personid", "genderconceptid"},
    "visit": {"visitoccurrenceid", "visitenddate"},
    "concept": {"conceptid", "vocabularyid", "conceptcode"},
}
# The status "admission diagnosis" and the types "problem list": known before the visit ends.
_KNOWN_AT_ONCE = {"32890", "32840", "38000245"}


class _Concept(NamedTuple):
    code: str
    name: str


_UNKNOWN = _Concept("", "")


def table_of(names: Collection[str]) -> str | None:
    for table, (_, start) in _EVENT_TABLES.items():
        dated = any(start.replace("_", "") + end in names for end in ("date", "datetime"))
        if dated and "personid" in names and f"{table}conceptid" in names:
            return table
    return next((table for table, signs in _OTHER_TABLES.items() if signs.issubset(names)), None)


def read(sheets: list[Sheet], reading: Reading) -> Iterator[Entry]:
    tables = [(table_of(sheet.names) or "", sheet) for sheet in sheets]
    model = _Model(reading, tables)
    for table, sheet in tables:
        if table == "person":
            rows = standard_rows(sheet, reading, "person_id", "gender_concept_id", "year_of_birth")
            yield from reading.each(sheet.path, rows, lambda row: [reading.person(*row)])
        elif table in _EVENT_TABLES:
            kind, start = _EVENT_TABLES[table]
            rows = standard_rows(
                sheet,
                reading,
                "person_id",
                *_concept_columns(table),
                f"{table}_source_value",
                f"{start}_datetime",
                f"{start}_date",
                "visit_occurrence_id",
                "condition_status_concept_id",
                "condition_type_concept_id",
            )
            yield from reading.each(sheet.path, rows, partial(model.event, kind))


def _concept_columns(table: str) -> tuple[str, str, str]:
    return f"{table}_concept_id", f"{table}_source_concept_id", "value_as_concept_id"


class _Model:
    def __init__(self, reading: Reading, tables: list[tuple[str, Sheet]]) -> None:
        self._reading = reading
        self._visit_ends: dict[str, datetime | None] = {
            visit: reading.first_time(*end)
            for table, sheet in tables
            if table == "visit"
            for _, (visit, *end) in standard_rows(
                sheet, reading, "visit_occurrence_id", "visit_end_datetime", "visit_end_date"
            )
        }
        self._concepts = dict(_used_concepts(tables, reading))

    def event(self, kind: EventKind, row: Cells) -> Iterator[Entry]:
        patient, standard, source, value, written, at, day, visit, *how_known = row
        code, name = self._concept(kind, standard, source, written)
        time = self._reading.first_time(at, day)
        billed = kind == "diagnosis" or icd.is_nested(code)
        if billed and _KNOWN_AT_ONCE.isdisjoint(how_known):
            # Such a code is commonly given its visit's first day, and assigned after its last.
            if not (end := self._visit_ends.get(visit)):
                self._reading.assumed[
                    "codes have no visit's end, and are dated by their start"
                ] += 1
            time = latest(time, end)
        if kind == "other" and states_allergy(name):
            kind, allergen = "allergy", self._concepts.get(value, _UNKNOWN).name
            name = f"{name}: {allergen}" if allergen else name
        yield self._reading.event(patient, code, kind, time, name)

    def _concept(self, kind: EventKind, standard: str, source: str, written: str) -> _Concept:
        """ICD comes first where the source had it, since it brings its hierarchy."""
        original = self._concepts.get(source, _UNKNOWN)
        if icd.is_nested(original.code):
            return original
        if standard in self._concepts:
            return self._concepts[standard]
        if standard.strip("0") and not is_blank(standard):
            self._reading.assumed["events keep their OMOP id: no concept table names it"] += 1
            return _Concept(canonical(standard, "OMOP"), "")
        if original.code:
            return original
        if not written:
            raise SkipError("no code")
        self._reading.assumed["events have no concept, and go by their source value"] += 1
        if kind == "drug" and not written.isdigit():
            return _Concept(named_code("DRUG", written), written)
        return _Concept(canonical(written, procedure=kind != "diagnosis"), "")


def _used_concepts(
    tables: list[tuple[str, Sheet]], reading: Reading
) -> Iterator[tuple[str, _Concept]]:
    """A full vocabulary has millions of concepts, so only those in use are kept."""
    vocabularies = [sheet for table, sheet in tables if table == "concept"]
    used: set[str] = set()
    for table, sheet in tables:
        if vocabularies and table in _EVENT_TABLES:
            for _, ids in standard_rows(sheet, reading, *_concept_columns(table)):
                used.update(ids)
    used -= {"", "0"}
    for sheet in vocabularies:
        columns = "concept_id", "vocabulary_id", "concept_code", "concept_name"
        for _, (id_, vocabulary, code, name) in standard_rows(sheet, reading, *columns):
            if id_ in used:
                try:
                    yield id_, _Concept(canonical(code, vocabulary or "LOCAL"), name)
                except CodeError:
                    continue
