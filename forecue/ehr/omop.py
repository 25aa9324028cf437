"""The clinical tables of the OMOP Common Data Model, version 5."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from forecue.ehr.builder import RecordBuilder, SkipError, if_true, named_code, whole_number
from forecue.ehr.resaved import standard_rows
from forecue.ehr.sheets import Cells, Sheet
from forecue.ehr.times import latest
from forecue.records import icd
from forecue.records.allergies import observed_allergy, states_allergy
from forecue.records.codes import CodeError, canonical, split_label
from forecue.records.events import EventKind, RecordEntry
from forecue.records.statuses import status_of_answer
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


class _Row(NamedTuple):
    """The columns that are read. Those without a table's name are the same in each table."""

    person_id: str
    concept_id: str
    source_concept_id: str
    source_value: str
    datetime: str
    date: str
    value_as_concept_id: str
    unit_concept_id: str
    qualifier_concept_id: str
    condition_status_concept_id: str
    condition_type_concept_id: str
    visit_occurrence_id: str
    value_as_string: str
    value_source_value: str
    value_as_number: str
    unit_source_value: str
    qualifier_source_value: str
    condition_status_source_value: str


_UNKNOWN = _Concept("", "")
# What these mean must not depend on whether an export came with its concept table.
_WELL_KNOWN = {
    "439224": "Allergy to drug",
    "43530807": "Allergic disposition",
    "9189": "Negative",
    "4188540": "No",
    "4132135": "Absent",
    "9529": "kg",
    "8739": "lb",
    "8504": "g",
}
_BIRTH = "year_of_birth", "month_of_birth", "day_of_birth"


def table_of(names: Collection[str]) -> str | None:
    for table, (_, start) in _EVENT_TABLES.items():
        dated = any(start.replace("_", "") + end in names for end in ("date", "datetime"))
        if dated and "personid" in names and f"{table}conceptid" in names:
            return table
    return next((table for table, signs in _OTHER_TABLES.items() if signs.issubset(names)), None)


def read(sheets: list[Sheet], builder: RecordBuilder) -> Iterator[RecordEntry]:
    tables = [(table_of(sheet.names) or "", sheet) for sheet in sheets]
    model = _Model(builder, tables)
    for table, sheet in tables:
        if table == "person":
            rows = standard_rows(sheet, builder, "person_id", "gender_concept_id", *_BIRTH)
            yield from builder.each(sheet.path, rows, model.person)
        elif table in _EVENT_TABLES:
            kind, start = _EVENT_TABLES[table]
            own = [f"{table}_{name}" for name in _Row._fields[1:4]]
            dates = [f"{start}_{name}" for name in _Row._fields[4:6]]
            rows = standard_rows(sheet, builder, "person_id", *own, *dates, *_Row._fields[6:])
            yield from builder.each(sheet.path, rows, partial(model.event, kind))


def _concept_columns(table: str) -> tuple[str, ...]:
    return f"{table}_concept_id", f"{table}_source_concept_id", *_Row._fields[6:10]


class _Model:
    def __init__(self, builder: RecordBuilder, tables: list[tuple[str, Sheet]]) -> None:
        self._builder = builder
        self._visit_ends: dict[str, datetime | None] = {
            visit: builder.first_time(*end)
            for table, sheet in tables
            if table == "visit"
            for _, (visit, *end) in standard_rows(
                sheet, builder, "visit_occurrence_id", "visit_end_datetime", "visit_end_date"
            )
        }
        self._concepts = dict(_used_concepts(tables, builder))
        self._names = {id_: each.name for id_, each in self._concepts.items()} | _WELL_KNOWN

    def person(self, row: Cells) -> Iterator[RecordEntry]:
        patient, sex, *born = row
        year, month, day = map(whole_number, born)
        is_day = month.isdigit() and day.isdigit()
        yield self._builder.person(
            patient, sex, f"{year}-{month:0>2}-{day:0>2}" if is_day else year
        )

    def event(self, kind: EventKind, cells: Cells) -> Iterator[RecordEntry]:
        row = _Row(*cells)
        code, name = self._concept(kind, row.concept_id, row.source_concept_id, row.source_value)
        time = self._builder.first_time(row.datetime, row.date)
        how_known = row.condition_status_concept_id, row.condition_type_concept_id
        billed = kind == "diagnosis" or icd.is_nested(code)
        if billed and _KNOWN_AT_ONCE.isdisjoint(how_known):
            # Such a code is commonly given its visit's first day, and assigned after its last.
            if not (end := self._visit_ends.get(row.visit_occurrence_id)):
                self._builder.assumed[
                    "codes have no visit's end, and are dated by their start"
                ] += 1
            time = latest(time, end)
        answer = self._name(row.value_as_concept_id) or _filled(
            row.value_as_string, row.value_source_value
        )
        codes: tuple[str, ...] = ()
        if kind == "other" and (allergy := self._allergy(row, name, answer)):
            kind, name = "allergy", allergy
            codes = (self._concepts.get(row.value_as_concept_id, _UNKNOWN).code,)
        elif kind == "diagnosis" and states_allergy(name) and _is_words(row.source_value):
            name = f"{name}: {row.source_value}"  # the concept may be just "Allergy to drug"
        event = self._builder.event(row.person_id, code, kind, time, name, allergen_codes=codes)
        unit = self._name(row.unit_concept_id) or row.unit_source_value
        statuses = (
            answer and status_of_answer(answer),
            self._name(row.qualifier_concept_id),
            self._name(row.condition_status_concept_id),
            row.qualifier_source_value,
            row.condition_status_source_value,
        )
        weighed = self._builder.with_weight(event, row.value_as_number, unit)
        yield from if_true(weighed, statuses, text=self._name(row.concept_id))

    def _name(self, concept_id: str) -> str:
        return self._names.get(concept_id, "")

    def _allergy(self, row: _Row, name: str, answer: str) -> str:
        """The allergen is in the concept, the value or, failing those, the source's own words."""
        allergen = answer or (row.source_value if _is_words(row.source_value) else "")
        if not allergen and row.value_as_concept_id.strip("0"):
            allergen = f"OMOP:{row.value_as_concept_id}"
        questions = name, self._name(row.concept_id)
        found = (observed_allergy(each, "" if allergen == each else allergen) for each in questions)
        return next(filter(None, found), "")

    def _concept(self, kind: EventKind, standard: str, source: str, written: str) -> _Concept:
        """ICD comes first where the source had it, since it brings its hierarchy."""
        original = self._concepts.get(source, _UNKNOWN)
        if icd.is_nested(original.code):
            return original
        if standard in self._concepts:
            return self._concepts[standard]
        if standard.strip("0") and not is_blank(standard):
            self._builder.assumed["events keep their OMOP id: no concept table names it"] += 1
            return _Concept(canonical(standard, "OMOP"), "")
        if original.code:
            return original
        if not written:
            raise SkipError("no code")
        self._builder.assumed["events have no concept, and go by their source value"] += 1
        if kind == "drug" and not written.isdigit():
            return _Concept(named_code("DRUG", written), written)
        code, name = split_label(written)
        name = name or (written if states_allergy(written) else "")
        return _Concept(canonical(code, procedure=kind != "diagnosis"), name)


def _filled(*cells: str) -> str:
    return next((cell for cell in cells if not is_blank(cell)), "")


def _is_words(source_value: str) -> bool:
    """Whether a source value is a name, and not a code."""
    return bool(re.search(r"[^\W\d]{4}", source_value))


def _used_concepts(
    tables: list[tuple[str, Sheet]], builder: RecordBuilder
) -> Iterator[tuple[str, _Concept]]:
    """A full vocabulary has millions of concepts, so only those in use are kept."""
    vocabularies = [sheet for table, sheet in tables if table == "concept"]
    used: set[str] = set()
    for table, sheet in tables:
        if vocabularies and table in _EVENT_TABLES:
            for _, ids in standard_rows(sheet, builder, *_concept_columns(table)):
                used.update(ids)
    used -= {"", "0"}
    for sheet in vocabularies:
        columns = "concept_id", "vocabulary_id", "concept_code", "concept_name"
        for _, (id_, vocabulary, code, name) in standard_rows(sheet, builder, *columns):
            if id_ in used:
                try:
                    yield id_, _Concept(canonical(code, vocabulary or "LOCAL"), name)
                except CodeError:
                    continue
