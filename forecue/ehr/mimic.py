"""The hospital tables of MIMIC-III and MIMIC-IV."""

from collections.abc import Collection, Iterator
from datetime import datetime
from functools import partial

from forecue.ehr.builder import RecordBuilder, SkipError, named_code
from forecue.ehr.resaved import standard_rows
from forecue.ehr.sheets import Cells, Sheet
from forecue.errors import FileError
from forecue.records.codes import canonical
from forecue.records.events import EventKind, RecordEntry
from forecue.tables.files import stem_of

_TABLES = {
    "patients": [{"gender", "dob", "expireflag"}, {"gender", "anchorage", "anchoryear"}],
    "billing": [{"hadmid", "icd9code"}, {"hadmid", "icdcode", "icdversion"}],
    "prescriptions": [{"hadmid", "drug", "startdate"}, {"hadmid", "drug", "starttime"}],
}
# MIMIC-III hides an age over 89 by moving the birth 300 years back.
_HIDDEN_AGE, _OLDEST = 200, 91


def table_of(names: Collection[str]) -> str | None:
    if "subjectid" not in names:
        return None
    # An extract may keep only some columns. One that was joined to its dates is a plain table.
    has_codes = any(name.startswith("icd") for name in names)
    if "dischtime" in names:
        return "admissions" if "hadmid" in names and not has_codes else None
    return next(
        (table for table, signs in _TABLES.items() if any(s.issubset(names) for s in signs)), None
    )


def read(sheets: list[Sheet], builder: RecordBuilder) -> Iterator[RecordEntry]:
    stays = _Stays(builder, [sheet for sheet in sheets if table_of(sheet.names) == "admissions"])
    for sheet in sheets:
        match table_of(sheet.names):
            case "patients":
                rows = standard_rows(
                    sheet, builder, "subject_id", "gender", "dob", "anchor_year", "anchor_age"
                )
                yield from builder.each(sheet.path, rows, stays.person)
            case "billing":
                yield from stays.billing(sheet)
            case "prescriptions":
                rows = standard_rows(sheet, builder, "subject_id", "drug", "starttime", "startdate")
                yield from builder.each(sheet.path, rows, stays.prescription)


class _Stays:
    def __init__(self, builder: RecordBuilder, admissions: list[Sheet]) -> None:
        self._builder = builder
        self._discharges: dict[str, datetime] = {}
        self._first_years: dict[str, int] = {}
        for sheet in admissions:
            for _, (patient, stay, end) in standard_rows(
                sheet, builder, "subject_id", "hadm_id", "dischtime"
            ):
                if time := builder.time(end):
                    self._discharges[stay] = time
                    first = self._first_years.get(patient, time.year)
                    self._first_years[patient] = min(first, time.year)

    def person(self, row: Cells) -> Iterator[RecordEntry]:
        patient, sex, born, year, age = row
        if year.isdecimal() and age.isdecimal():
            born = str(int(year[:4]) - int(age[:3]))
        person = self._builder.person(patient, sex, born)
        seen = self._first_years.get(patient, 0)
        hidden = person.birth_year and seen - person.birth_year > _HIDDEN_AGE
        yield person._replace(birth_year=seen - _OLDEST, birth_date=None) if hidden else person

    def billing(self, sheet: Sheet) -> Iterator[RecordEntry]:
        """Coders assign these after the stay, so they are dated at its end."""
        if not self._discharges:
            cause = (
                "its codes are dated by the admissions table, which is missing or has no "
                "discharge times. Import the folder that holds both."
            )
            raise FileError(sheet.path, cause)
        # The two tables of MIMIC-III have the same columns, and codes that look alike.
        name = f"{sheet.path.parent.name} {stem_of(sheet.path)}".lower()
        procedures, diagnoses = name.rfind("proc"), name.rfind("diag")
        if procedures == diagnoses:
            raise FileError(sheet.path, "name it diagnoses_icd or procedures_icd, as MIMIC does.")
        billed = partial(self._billed, "procedure" if procedures > diagnoses else "diagnosis")
        rows = standard_rows(
            sheet, self._builder, "subject_id", "hadm_id", "icd9_code", "icd_code", "icd_version"
        )
        return self._builder.each(sheet.path, rows, billed)

    def _billed(self, kind: EventKind, row: Cells) -> Iterator[RecordEntry]:
        patient, stay, icd9, icd, version = row
        if not icd9 and not icd:
            raise SkipError("no code")
        if stay not in self._discharges:
            raise SkipError("its stay has no discharge time")
        system = "ICD9" if icd9 else version
        code = canonical(icd9 or icd, system, procedure=kind == "procedure")
        yield self._builder.event(patient, code, kind, self._discharges[stay])

    def prescription(self, row: Cells) -> Iterator[RecordEntry]:
        patient, drug, *start = row
        time = self._builder.first_time(*start)
        yield self._builder.event(patient, named_code("DRUG", drug), "drug", time, drug)
