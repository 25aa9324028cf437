"""The Medical Event Data Standard, with the codes of its MIMIC-IV and OMOP conversions."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import lru_cache

from forecue.ehr.builder import RecordBuilder, SkipError, if_true, named_code
from forecue.ehr.resaved import standard_rows
from forecue.ehr.sheets import Cells, Sheet
from forecue.records import icd
from forecue.records.body import WEIGHT_CODES
from forecue.records.codes import canonical, known_system
from forecue.records.events import EventKind, RecordEntry, usual_kind
from forecue.records.statuses import status_of_answer

_KINDS: dict[str, EventKind] = {
    "DIAGNOSIS": "diagnosis",
    "PROCEDURE": "procedure",
    "HCPCS": "procedure",
    "MEDICATION": "drug",
    "DRUG": "drug",
    "INFUSION_START": "drug",
    "LAB": "lab",
    "ALLERGY": "allergy",
}
_SEX = re.compile(r"(?:GENDER|SEX)/+(.*)", re.IGNORECASE)
_NO_EVENT = re.compile(
    r"(HOSPITAL|ICU|ED)_|TRANSFER_TO|MEDS_DEATH|INFUSION_END|\w+//(END|STOP)//", re.IGNORECASE
)
_NOT_GIVEN = re.compile(r"\b(not|hold|held|stopped|removed|refused)\b", re.IGNORECASE)


def table_of(names: Collection[str]) -> str | None:
    if {"code", "description", "parentcodes"}.issubset(names):
        return "codes"
    identified = "subjectid" in names or "patientid" in names
    return "data" if identified and {"time", "code", "numericvalue"}.issubset(names) else None


def read(sheets: list[Sheet], builder: RecordBuilder) -> Iterator[RecordEntry]:
    data = [sheet for sheet in sheets if table_of(sheet.names) == "data"]
    shards = _Shards(builder, data, [sheet for sheet in sheets if sheet not in data])
    for sheet in data:
        rows = _rows(sheet, builder, "numeric_value", "unit", "text_value")
        yield from builder.each(sheet.path, rows, shards.entries)


def _rows(sheet: Sheet, builder: RecordBuilder, *more: str) -> Iterator[tuple[int, Cells]]:
    patient = "subject_id" if sheet.has("subject_id") else "patient_id"
    return standard_rows(sheet, builder, patient, "time", "code", *more)


class _Shards:
    def __init__(self, builder: RecordBuilder, data: list[Sheet], metadata: list[Sheet]) -> None:
        self._builder = builder
        self._about = {
            code: (name, parent)
            for sheet in metadata
            for _, (code, name, parent) in sheet.rows("code", "description", "parent_codes")
        }
        self._admissions: dict[str, list[datetime]] = defaultdict(list)
        self._discharges: dict[str, list[datetime]] = defaultdict(list)
        ends = {"HOSPITAL_ADMISSION": self._admissions, "HOSPITAL_DISCHARGE": self._discharges}
        for sheet in data:
            for _, (patient, when, code) in _rows(sheet, builder):
                if (end := ends.get(code[:18])) is not None and (time := builder.time(when)):
                    end[patient].append(time)
        for times in (*self._admissions.values(), *self._discharges.values()):
            times.sort()
        self._meaning = lru_cache(maxsize=1 << 17)(self._read_code)

    def entries(self, row: Cells) -> Iterator[RecordEntry]:
        patient, when, written, value, unit, answer = row
        if written == "MEDS_BIRTH":
            yield self._builder.person(patient, "", when)
        elif sex := _SEX.match(written):
            yield self._builder.person(patient, sex[1], "")
        else:
            code, kind, name = self._meaning(written)
            time = self._builder.time(when)
            if time and icd.is_nested(code):
                time = self._end_of_stay(patient, time)
            event = self._builder.event(patient, code, kind, time, name)
            if code in WEIGHT_CODES:  # without a column for the unit, the code ends with it
                event = self._builder.with_weight(event, value, unit or written.rpartition("//")[2])
            if kind in ("drug", "procedure") or not (answer or name):
                yield event
            else:
                yield from if_true(event, [answer and status_of_answer(answer)])

    def _end_of_stay(self, patient: str, time: datetime) -> datetime:
        """A billing code from within a stay, or from its first day, was assigned after it."""
        discharges = self._discharges.get(patient, [])
        if (at := bisect_left(discharges, time)) == len(discharges):
            return time
        admissions = self._admissions.get(patient, [])
        before = bisect_right(admissions, discharges[at])
        return discharges[at] if before and admissions[before - 1].date() <= time.date() else time

    def _read_code(self, written: str) -> tuple[str, EventKind, str]:
        if not written:
            raise SkipError("no code")
        if _NO_EVENT.match(written):
            raise SkipError("admission, transfer, discharge, death or end of a treatment")
        name, parent = self._about.get(written, ("", ""))
        first, *rest = written.split("//") if "//" in written else written.split("/", 1)
        kind = _KINDS.get(first.upper())
        rest = [part for part in rest if part not in ("ICD", "START")]
        if kind and len(rest) > 1 and "//START//" not in written and _is_system(rest[0], written):
            code = canonical(rest[1], rest[0], procedure=kind == "procedure")
        elif kind in ("drug", "allergy") and rest and not rest[0].isdigit():
            if kind == "drug" and _NOT_GIVEN.search(" ".join(rest[1:])):
                raise SkipError("drug that was not given")
            code, name = named_code(kind.upper(), rest[0]), rest[0]
        elif rest and known_system(first):
            code = canonical(rest[0], first)
        elif known_system(system := parent.partition("/")[0]):
            code = canonical(parent.partition("/")[2], system)
        else:
            code = canonical(f"MEDS:{written[:150]}" if rest else written)
        return code, kind or usual_kind(code), name


def _is_system(part: str, written: str) -> bool:
    """In ``LAB//10//mg``, 10 is an item and no revision of ICD."""
    return bool(known_system(part)) and (not part.isdigit() or "//ICD//" in written)
