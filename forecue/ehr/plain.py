"""Plain tables: a row names a patient, a code, and a date or a visit."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import NamedTuple

from forecue.ehr.builder import RecordBuilder, SkipError, if_true, named_code, own_entry_id
from forecue.ehr.code_cells import codes_in
from forecue.ehr.plain_columns import (
    FLAG_HEADINGS,
    KINDS,
    ROLES,
    STATUS_HEADINGS,
    code_columns,
    kind_in,
    roles_of,
    system_in,
)
from forecue.ehr.resaved import date_order, evident_order
from forecue.ehr.sheets import Cells, Sheet
from forecue.ehr.times import serial_date
from forecue.records.body import BODY_WEIGHT
from forecue.records.codes import (
    CodeError,
    canonical,
    known_system,
    possible_systems,
    system_of,
)
from forecue.records.events import EventKind, Person, RecordEntry, usual_kind
from forecue.records.statuses import is_known_status, status_of_answer
from forecue.tables.dates import DateOrder
from forecue.tables.files import stem_of
from forecue.tables.headings import keyword
from forecue.tables.numerals import is_blank
from forecue.tables.reading import cell_text

_VISIT = re.compile(r"(?:v|visit ?)?(\d{1,9})(?:[.,]0+)?", re.IGNORECASE | re.ASCII)
_YEAR_FIRST = re.compile(r"\d{4}")
_PREGNANCY = timedelta(weeks=44)  # a record may begin that long before the birth
_YES = {"1", "1.0", "y", "yes", "t", "true"}

_Filled = list[tuple[int, str, str]]  # each code of a row, after its column and before its name


class _Row(NamedTuple):
    """A cell for each of ``ROLES``, in their order."""

    patient: str
    time: str
    visit: str
    system: str
    kind: str
    name: str
    entry_id: str
    value: str
    unit: str
    weight: str
    sex: str
    born: str


def read(sheets: list[Sheet], builder: RecordBuilder) -> Iterator[RecordEntry]:
    for sheet in sheets:
        table = _Table(sheet, builder)
        yield from builder.each(sheet.path, sheet.rows(*table.columns), table.entries)


class _Table:
    def __init__(self, sheet: Sheet, builder: RecordBuilder) -> None:
        self._sheet, self._builder = sheet, builder
        self._roles, self._codes = roles_of(sheet.names), code_columns(sheet.names)
        # "name" is the patient's in most tables. It is the code's only as forecue writes them.
        if "code kind name" in " ".join(sheet.names):
            self._roles.setdefault("name", "name")
        self._statuses = [n for n in (*STATUS_HEADINGS, *FLAG_HEADINGS) if n in sheet.names]
        self.columns = [*(self._roles.get(r, "") for r in ROLES), *self._statuses, *self._codes]
        self._kind_of_file = KINDS.get(keyword(stem_of(sheet.path)))
        self._last: Person | None = None
        self._code = lru_cache(maxsize=1 << 17)(self._read_code)
        self._listed = lru_cache(maxsize=1 << 17)(self._read_list)
        self._when = lru_cache(maxsize=1 << 16)(self._read_when)

    def entries(self, cells: Cells) -> Iterator[RecordEntry]:
        row, codes = _Row(*cells[: len(ROLES)]), cells[len(ROLES) + len(self._statuses) :]
        if row.patient.startswith("'"):
            row = row._replace(patient=cell_text(row.patient))
        time, visit, serial = self._when(row.time, row.visit)
        if row.sex or row.born:
            person = self._person(row)
            if person != self._last:
                self._last = person
                yield person
        if row.weight and not is_blank(row.weight):
            yield from self._weight(row, time)
        filled = self._listed(row.system, row.kind, *codes)
        if codes and not filled:
            stated = KINDS.get(keyword(row.kind)) or self._kind_of_file
            if stated not in ("allergy", "drug"):  # for which a name is enough
                raise SkipError("no code")
            filled = [(0, named_code(stated.upper(), cell_text(row.name)), "")]
        if serial:
            self._builder.assumed["dates are numbers, and were read as Excel's"] += 1
        statuses = cells[len(ROLES) : len(ROLES) + len(self._statuses)]
        said = self._said(row, statuses) if statuses or row.kind or row.value else {}
        entry_id = row.entry_id and own_entry_id(row.patient, row.entry_id)
        skip: SkipError | CodeError | None = None
        for at, cell, name in filled:  # one bad cell must not take the rest of its row with it
            try:
                code, kind, assumption = self._code(at, cell, row.system, row.kind)
                if row.name and at == 0 and _is_sole(filled):
                    name = cell_text(row.name)
                if kind == "allergy" and code == named_code("ALLERGY", cell_text(cell)):
                    name = cell_text(cell)  # and not a description, which may be of the reaction
                event = self._builder.event(row.patient, code, kind, time, name, visit)
                if row.value:
                    event = self._builder.with_weight(event, row.value, row.unit)
                if name or said or entry_id:
                    yield from if_true(event, self._about(at, kind, filled, said), entry_id)
                else:
                    yield event
            except (SkipError, CodeError) as error:
                skip = error
                continue
            if assumption:
                self._builder.assumed[assumption] += 1
        if skip:
            raise skip

    def _person(self, row: _Row) -> Person:
        if not row.born or _YEAR_FIRST.match(row.born):
            return self._builder.person(row.patient, row.sex, row.born)
        first = self._first_times.get(row.patient)
        born_by = first and first + _PREGNANCY
        return self._builder.person(row.patient, row.sex, row.born, self._birth_order, born_by)

    def _said(self, row: _Row, cells: Cells) -> dict[str, str]:
        """Return, by heading, what a row says about whether it is true of its patient."""
        said = {"kind": row.kind} if row.kind and is_known_status(row.kind) else {}
        if row.value:
            said["value"] = status_of_answer(row.value)
        for heading, cell in zip(self._statuses, cells, strict=True):
            if heading in FLAG_HEADINGS:
                said[heading] = heading if cell.lower() in _YES or keyword(cell) == heading else ""
            elif not is_blank(cell):
                said[heading] = cell
                if not is_known_status(cell):
                    self._builder.assumed["statuses are not known, and their rows were kept"] += 1
        return said

    def _about(self, at: int, kind: EventKind, filled: _Filled, said: dict[str, str]) -> list[str]:
        """The status of a row's diagnosis says nothing of an allergy in a column beside it."""
        columns = {kind_in(self._codes[each]) for each, _, _ in filled}
        if len(columns) > 1 and kind_in(self._codes[at]) == "allergy" != self._kind_of_file:
            return [said.get("allergystatus", "")]
        return [cell for name, cell in said.items() if kind == "allergy" or name != "allergystatus"]

    def _weight(self, row: _Row, time: datetime | None) -> Iterator[RecordEntry]:
        if time is None:
            self._builder.assumed["body weights have no date, and were left out"] += 1
            return
        unit = self._roles["weight"].rpartition("weight")[2] or row.unit
        event = self._builder.event(row.patient, BODY_WEIGHT, "lab", time, "Body weight")
        if (event := self._builder.with_weight(event, row.weight, unit)).weight_kg:
            yield event

    def _read_list(self, system: str, kind: str, *cells: str) -> _Filled:
        """Return each code of a row with its column, and any name written beside it."""
        found = []
        for at, cell in enumerate(cells):
            heading = self._codes[at]
            stated = system_in(heading) or system or self._builder.options.code_system or ""
            codes = [] if is_blank(cell) else codes_in(cell, stated)
            kinds = {kind_in(heading), KINDS.get(keyword(kind)), self._kind_of_file}
            may_be_coded = known_system(stated) in ("RXNORM", "SNOMED")
            labelled = any(name and ":" not in code for code, name in codes)
            if labelled and kinds & {"drug", "allergy"} and not may_be_coded:
                codes = [(cell, "")]  # "Tartrazine (E102)" is no diagnosis
            found += [(at, *each) for each in codes]
        return found

    def _read_when(self, when: str, visit: str) -> tuple[datetime | None, int | None, bool]:
        """Return a row's time or its visit, and whether the time was a spreadsheet's number."""
        if not is_blank(when):
            serial = serial_date(when) if "date" in self._roles["time"] else None
            if len(when := serial or when) < 6:  # a number of days must not pass for a year
                return None, None, False
            order = "ymd" if when[:4].isdigit() else self._date_order
            return self._builder.time(when, order), None, bool(serial)
        if self._is_dated:
            return None, None, False
        number = _VISIT.fullmatch(visit if "visit" in self._roles else "1")
        return None, number and int(number[1]), False

    def _cells(self, column: str) -> Iterator[tuple[int, str]]:
        rows = self._sheet.rows(column, column)
        return ((line, cell) for line, (cell, _) in rows if not is_blank(cell))

    @cached_property
    def _is_dated(self) -> bool:
        return "time" in self._roles and any(self._cells(self._roles["time"]))

    @cached_property
    def _date_order(self) -> DateOrder:
        return date_order(self._sheet, self._builder, self._roles["time"])

    @cached_property
    def _first_times(self) -> dict[str, datetime]:
        """When each patient's record begins, which settles the century of a two-digit birth."""
        found: dict[str, datetime] = {}
        for _, (patient, when) in self._sheet.rows(
            self._roles["patient"], self._roles.get("time", "")
        ):
            if time := self._when(when, "")[0]:
                found[patient] = min(time, found.get(patient, time))
        return found

    @cached_property
    def _birth_order(self) -> DateOrder | None:
        columns = self._roles["born"], self._roles.get("time", "")
        return evident_order(self._sheet, self._builder, *columns)

    def _read_code(self, at: int, cell: str, system: str, kind: str) -> tuple[str, EventKind, str]:
        """Return a cell's code, its kind, and what had to be assumed for them."""
        heading = self._codes[at]
        of_column = kind_in(heading)
        stated = of_column or KINDS.get(keyword(kind)) or self._kind_of_file
        if self._kind_of_file == "allergy":  # whose columns say what one is allergic to
            stated = "allergy"
        cell = cell_text(cell)
        system = system_in(heading) or ("" if is_blank(system) else system.removesuffix(".0"))
        assumption = ""
        # In a column of allergies or drugs, words are a name, whatever the row's system is.
        coded = cell.isdigit() or known_system(cell.partition(":")[0])
        if stated in ("drug", "allergy") and not coded and (of_column or not system):
            code = named_code(stated.upper(), cell)
        elif ":" in cell or system:
            code = canonical(cell, system, procedure=stated == "procedure")
            if not known_system(system_of(code)):
                assumption = "codes are of a system that forecue does not know"
        elif declared := self._builder.options.code_system:
            code = canonical(cell, declared, procedure=stated == "procedure")
        else:
            code = self._diagnosis(cell) if stated in (None, "diagnosis") else _as_written(cell)
            fate = f"read as {system_of(code)}" if system_of(code) else "kept as they are"
            assumption = f"codes name no system, and were {fate}"
        is_allergy = usual_kind(code) == "allergy"
        return code, "allergy" if is_allergy else stated or usual_kind(code), assumption

    def _diagnosis(self, bare: str) -> str:
        """The file's other codes say whether it is in ICD at all, and in which revision."""
        listed, revisions = possible_systems(bare), self._revisions
        if not listed or not ("." in bare or revisions):
            return _as_written(bare)
        settled = len(listed) > 1 and len(revisions) == 1
        return canonical(bare, next(iter(revisions)) if settled else None)

    @cached_property
    def _revisions(self) -> set[str]:
        cells = {cell for column in self._codes for _, cell in self._cells(column)}
        bare = (code for cell in cells for code, _ in codes_in(cell) if ":" not in code)
        found = Counter(tuple(possible_systems(cell)) for cell in bare if re.search(r"\d", cell))
        if found[()] > found.total() / 2:
            return set()
        return {systems[0] for systems in found if len(systems) == 1} or {"ICD9", "ICD10"}


def _is_sole(filled: _Filled) -> bool:
    """Whether the first column holds one code, which a description can then be of."""
    return len(filled) == 1 or filled[1][0] > 0


def _as_written(bare: str) -> str:
    return canonical(bare, procedure=True)  # which tidies it, and guesses no system
