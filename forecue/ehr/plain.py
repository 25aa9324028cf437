"""Plain tables: a row names a patient, a code, and a date or a visit."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property, lru_cache

from forecue.ehr.reading import Reading, SkipError, named_code, serial_date
from forecue.ehr.resaved import date_order
from forecue.ehr.sheets import Cells, Sheet
from forecue.records.codes import CodeError, canonical, known_system, possible_systems, system_of
from forecue.records.events import Entry, EventKind, Person, Retraction, usual_kind
from forecue.tables.dates import DateOrder
from forecue.tables.files import stem_of
from forecue.tables.headings import keyword
from forecue.tables.numerals import is_blank
from forecue.tables.reading import cell_text

# Each role's headings, the most telling first. A stay's codes are known at its end.
_ROLES = {
    "patient": "patient patientid patid ptid pid subjectid personid mrn patientnumber patientno "
    "subject person memberid",
    "time": "recordeddate recorded recordedat dischargedate dischargetime dischtime discharged "
    "datetime timestamp date eventdate eventtime diagnosisdate visitdate encounterdate "
    "servicedate time start startdate starttime admissiondate admitdate admittime",
    "visit": "visit visitnumber visitno visitnum visitindex visitid encounter encounterid",
    "system": "system codesystem codingsystem vocabulary vocabularyid icdversion codetype",
    "kind": "kind eventtype type category domain",
    "name": "description display codename codedescription",
    "status": "status clinicalstatus",
    "sex": "sex gender",
    "born": "birthyear yearofbirth yob birthdate dateofbirth dob born",
}
_KINDS: dict[str, EventKind] = {
    **dict.fromkeys("diagnosis diagnoses diag dx condition conditions".split(), "diagnosis"),
    **dict.fromkeys("procedure procedures".split(), "procedure"),
    **dict.fromkeys("drug drugs medication medications prescription prescriptions".split(), "drug"),
    **dict.fromkeys("lab labs measurement observation observations".split(), "lab"),
    **dict.fromkeys("allergy allergies allergen allergyintolerance".split(), "allergy"),
}
_CODE_HEADING = re.compile(
    r"(?:(?:primary|principal|secondary|main|other|known|drug|medication|food)(?=[a-z]))??"
    rf"(?P<of>{'|'.join(_KINDS)}|icd(?:9|10)(?:cm)?(?:dx)?|icd|event|concept|^)(?:codes?)?\d{{0,2}}"
)
_NAME_HEADING = re.compile(r"(?P<of>drug|medication|allergy|allergen)(?:names?|list)")
_VOID = {"enteredinerror", "error", "refuted", "cancelled", "canceled", "deleted", "ruledout"}
_OVER = {"resolved", "inactive"}
_VISIT = re.compile(r"(?:v|visit ?)?(\d{1,9})(?:[.,]0+)?", re.IGNORECASE | re.ASCII)
_LONG_WHOLE = re.compile(r"^(\d{4,})\.0$")  # by pandas. No dotted code has so many digits.
_LIST_MARK = re.compile(r"[;|,\s]+")
_LISTED = re.compile(r"['\"]?((?:\w+:)?[A-Z]?\d[\dA-Z]+(?:\.[\dA-Z]+)?)(?<=...)['\"]?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"^(\d{1,3}),(\d\d?)$")


def score(names: Collection[str]) -> int:
    """Say how much a row looks like the header of events, or of a list of patients."""
    roles, codes = _roles(names), _code_columns(names)
    usable = "patient" in roles and (codes or roles.keys() & {"sex", "born"})
    return len(roles) + len(codes) if usable else 0


def read(sheets: list[Sheet], reading: Reading) -> Iterator[Entry]:
    for sheet in sheets:
        table = _Table(sheet, reading)
        yield from reading.each(sheet.path, sheet.rows(*table.columns), table.entries)


def _roles(names: Collection[str]) -> dict[str, str]:
    found = {role: [n for n in known.split() if n in names] for role, known in _ROLES.items()}
    if "id" in names and (found["sex"] or found["born"]) and not _code_columns(names):
        found["patient"].append("id")  # in a table of events it could be the row's
    return {role: present[0] for role, present in found.items() if present}


def _code_columns(names: Collection[str]) -> list[str]:
    if "code" in names:  # beside it, "diagnosis" or "drug" describes the code
        return ["code", *(n for n in names if _kind_in(n) == "allergy" and _stands_alone(n, names))]
    return [
        name
        for name in names
        if (_system_in(name) or _CODE_HEADING.fullmatch(name) or _kind_in(name))
        and name[:1].isalpha()
        and _stands_alone(name, names)
    ]


def _stands_alone(heading: str, names: Collection[str]) -> bool:
    """Of a column of codes and one of their names, read the codes. Allergies go by name."""
    stem = re.sub("(name|code)$", "", heading)
    endings = ("name", "", "code") if _kind_in(heading) == "allergy" else ("code", "", "name")
    return heading == next(stem + each for each in endings if stem + each in names)


def _kind_in(heading: str) -> EventKind | None:
    found = _CODE_HEADING.fullmatch(heading) or _NAME_HEADING.fullmatch(heading)
    return _KINDS.get(found["of"]) if found else None


def _system_in(heading: str) -> str | None:
    return known_system(re.sub(r"codes?\d*$", "", heading))


def _codes_in(cell: str) -> list[str]:
    """Return the codes of a cell that lists several, or else the cell."""
    cell = _LONG_WHOLE.sub(r"\1", _DECIMAL_COMMA.sub(r"\1.\2", cell))
    parts = [_LISTED.fullmatch(part) for part in _LIST_MARK.split(cell.strip("[]{}")) if part]
    return [part[1] for part in parts if part] if parts and all(parts) else [cell]


class _Table:
    def __init__(self, sheet: Sheet, reading: Reading) -> None:
        self._sheet, self._reading = sheet, reading
        self._roles, self._codes = _roles(sheet.names), _code_columns(sheet.names)
        # "name" is the patient's in most tables. It is the code's only as forecue writes them.
        if "code kind name" in " ".join(sheet.names):
            self._roles.setdefault("name", "name")
        self.columns = [*(self._roles.get(role, "") for role in _ROLES), *self._codes]
        self._kind_of_file = _KINDS.get(keyword(stem_of(sheet.path)))
        self._last: Person | None = None
        self._code = lru_cache(maxsize=1 << 17)(self._read_code)
        self._listed = lru_cache(maxsize=1 << 17)(self._read_list)
        self._when = lru_cache(maxsize=1 << 16)(self._read_when)

    def entries(self, row: Cells) -> Iterator[Entry]:
        patient, when, visit, system, kind, name, status, sex, born, *codes = row
        if patient.startswith("'"):
            patient = cell_text(patient)
        if (sex or born) and (person := self._reading.person(patient, sex, born)) != self._last:
            self._last = person
            yield person
        filled = self._listed(*codes)
        if codes and not filled:
            stated = _KINDS.get(keyword(kind)) or self._kind_of_file
            if stated not in ("allergy", "drug"):  # for which a name is enough
                raise SkipError("no code")
            filled = [(0, named_code(stated.upper(), cell_text(name)))]
        time, number, serial = self._when(when, visit)
        if serial:
            self._reading.assumed["dates are numbers, and were read as Excel's"] += 1
        skip: SkipError | CodeError | None = None
        for at, cell in filled:  # one bad cell must not take the rest of its row with it
            try:
                code, its_kind, assumption = self._code(at, cell, system, kind)
                its_name = cell_text(name) if name and at == 0 and _is_sole(filled) else ""
                if its_kind == "allergy" and code == named_code("ALLERGY", cell_text(cell)):
                    its_name = cell_text(
                        cell
                    )  # and not a description, which may be of the reaction
                event = self._reading.event(patient, code, its_kind, time, its_name, number)
            except (SkipError, CodeError) as error:
                skip = error
                continue
            if status and keyword(status) in (_VOID | _OVER if its_kind == "allergy" else _VOID):
                skip = SkipError("cancelled, in error or over, by its status")
                if time or its_kind == "allergy":
                    yield Retraction(*event[:4], earlier_too=its_kind == "allergy")
                continue
            if assumption:
                self._reading.assumed[assumption] += 1
            yield event
        if skip:
            raise skip

    def _read_list(self, *cells: str) -> list[tuple[int, str]]:
        """Return each code of a row with its column."""
        filled = ((at, cell) for at, cell in enumerate(cells) if not is_blank(cell))
        return [(at, code) for at, cell in filled for code in _codes_in(cell)]

    def _read_when(self, when: str, visit: str) -> tuple[datetime | None, int | None, bool]:
        """Return a row's time or its visit, and whether the time was a spreadsheet's number."""
        if not is_blank(when):
            serial = serial_date(when) if "date" in self._roles["time"] else None
            if len(when := serial or when) < 6:  # a number of days must not pass for a year
                return None, None, False
            order = "ymd" if when[:4].isdigit() else self._date_order
            return self._reading.time(when, order), None, bool(serial)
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
        return date_order(self._sheet, self._reading, self._roles["time"])

    def _read_code(self, at: int, cell: str, system: str, kind: str) -> tuple[str, EventKind, str]:
        """Return a cell's code, its kind, and what had to be assumed for them."""
        heading = self._codes[at]
        of_column = _kind_in(heading)
        stated = of_column or _KINDS.get(keyword(kind)) or self._kind_of_file
        if self._kind_of_file == "allergy":  # whose columns say what one is allergic to
            stated = "allergy"
        cell = cell_text(cell)
        system = _system_in(heading) or ("" if is_blank(system) else system.removesuffix(".0"))
        assumption = ""
        # In a column of allergies or drugs, words are a name, whatever the row's system is.
        coded = cell.isdigit() or known_system(cell.partition(":")[0])
        if stated in ("drug", "allergy") and not coded and (of_column or not system):
            code = named_code(stated.upper(), cell)
        elif ":" in cell or system:
            code = canonical(cell, system, procedure=stated == "procedure")
            if not known_system(system_of(code)):
                assumption = "codes are of a system that forecue does not know"
        elif declared := self._reading.options.code_system:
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
        bare = (code for cell in cells if ":" not in cell for code in _codes_in(cell))
        found = Counter(tuple(possible_systems(cell)) for cell in bare if re.search(r"\d", cell))
        if found[()] > found.total() / 2:
            return set()
        return {systems[0] for systems in found if len(systems) == 1} or {"ICD9", "ICD10"}


def _is_sole(filled: list[tuple[int, str]]) -> bool:
    """Whether the first column holds one code, which a description can then be of."""
    return len(filled) == 1 or filled[1][0] > 0


def _as_written(bare: str) -> str:
    return canonical(bare, procedure=True)  # which tidies it, and guesses no system
