"""What every reader of health records shares: ids, times, events, and a tally of what is left."""

import calendar
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from forecue.errors import ForecueError
from forecue.records.allergies import allergy_name, denies_allergy
from forecue.records.codes import CodeError, canonical, known_system
from forecue.records.events import Entry, EventKind, HealthEvent, Merge, Person, Sex
from forecue.tables.dates import DateOrder, find_zone, parse_stamp
from forecue.tables.files import quote, tidy
from forecue.tables.numerals import is_blank

MAX_ID_LENGTH = 150
MAX_NAME_LENGTH = 150
MAX_ALLERGY_LENGTH = 5000  # one cell may list all of a patient's
YEARS = range(1800, 2300)  # MIMIC shifts its dates up to two centuries ahead

_SOURCE = re.compile(r"[\w.-]{1,40}")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
# HL7's spelling, and FHIR's where it stops short of a day.
_DIGITS = re.compile(
    r"(\d{4})(?:-?(\d\d)(?:(\d\d)(?:(\d\d)(\d\d)?(\d\d)?(?:\.\d+)?)?)?)?([+-]\d{4})?", re.ASCII
)
_SERIAL = re.compile(r"[1-5]\d{4}([.,]\d+)?", re.ASCII)  # 1927 to 2064
_EXCEL_EPOCH = datetime(1899, 12, 30)
_SEXES: dict[str, Sex] = {
    **dict.fromkeys(["f", "female", "woman", "8532"], "female"),  # the numbers are OMOP's
    **dict.fromkeys(["m", "male", "man", "8507"], "male"),
}

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class RecordOptions:
    source: str | None = None  # --source: put before each patient's id
    code_system: str | None = None  # --code-system: of a plain table's bare codes
    date_order: DateOrder | None = None  # --date-order
    time_zone: str | None = None  # --time-zone: of times without an offset, else UTC
    sheet: str | None = None  # --sheet


class SkipError(Exception):
    """An entry gives no event. The reason holds nothing from the file."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Reading:
    """One pass over one source."""

    def __init__(self, options: RecordOptions) -> None:
        if options.source is not None and not _SOURCE.fullmatch(options.source):
            raise ForecueError("Give --source a short name of letters and digits, such as clinic2.")
        if options.code_system is not None and not known_system(options.code_system):
            raise ForecueError(
                f"{quote(options.code_system)} is not a code system. "
                "Give --code-system one such as icd9, icd10, snomed, rxnorm or loinc."
            )
        self.options = options
        self.skipped: Counter[str] = Counter()
        self.first_skipped: dict[str, str] = {}  # the file and line, for each reason
        self.assumed: Counter[str] = Counter()
        self.furthest_east = timedelta(0)  # the largest offset from UTC among the times read
        self._zone = find_zone(options.time_zone) or UTC
        self._merged: dict[str, str] = {}
        # Ids and times repeat from row to row.
        self.patient = lru_cache(maxsize=4096)(self._patient)
        self.time = lru_cache(maxsize=1 << 16)(self._time)

    def each(
        self, path: Path, items: Iterable[tuple[int, T]], read: Callable[[T], Iterable[Entry]]
    ) -> Iterator[Entry]:
        """Read items that come with their lines, and count those that are skipped."""
        for line, item in items:
            try:
                yield from read(item)
            except (SkipError, CodeError) as error:
                self.skipped[error.reason] += 1
                if error.reason not in self.first_skipped:
                    self.first_skipped[error.reason] = f"{path}, line {line}"

    def _patient(self, written: str) -> str:
        id_ = tidy(written)
        if is_blank(id_):
            raise SkipError("no patient")
        if len(id_) > MAX_ID_LENGTH or not id_.isprintable():
            raise SkipError("patient id that is too long or not text")
        if _ROUNDED.fullmatch(id_):
            raise SkipError("patient id that a spreadsheet rounded, as in 1.2E+11")
        id_ = whole_number(id_)
        return self.current(f"{self.options.source}:{id_}" if self.options.source else id_)

    def current(self, patient: str) -> str:
        """Return the id that a patient has after the merges read so far."""
        path = []
        while patient in self._merged:
            path.append(patient)
            patient = self._merged[patient]
        self._merged.update(dict.fromkeys(path, patient))
        return patient

    def merge(self, patient: str, former: str) -> Iterator[Merge]:
        """From here on, read one id as the other."""
        merge = Merge(self.patient(patient), self.patient(former))
        if merge.patient != merge.former:
            self._merged[merge.former] = merge.patient
            self.patient.cache_clear()
            yield merge

    def _time(self, written: str, order: DateOrder = "ymd") -> datetime | None:
        """Return a time in UTC, or None for a blank or for what is no time."""
        try:
            digits = _DIGITS.fullmatch(written)
            moment = _from_digits(digits) if digits else parse_stamp(written[:60], order)
        except ValueError:
            return None
        if moment is None or moment.year not in YEARS:
            return None
        # A date alone stays that day. East of UTC its midnight would fall on the day before.
        has_clock = digits[4] if digits else ":" in written
        aware = moment if moment.tzinfo else moment.replace(tzinfo=self._zone if has_clock else UTC)
        self.furthest_east = max(self.furthest_east, aware.utcoffset() or timedelta(0))
        return aware.astimezone(UTC).replace(microsecond=0)

    def first_time(self, *written: str) -> datetime | None:
        for text in written:
            if text and (time := self.time(text)):
                return time
        return None

    def person(self, patient: str, sex: str, born: str) -> Person:
        """``born`` is a year, a date that spells its year out, or a spreadsheet's serial date."""
        year = re.search(r"(?<!\d)(18|19|2[012])\d\d", serial_date(born) or born)
        return Person(
            self.patient(patient), _SEXES.get(whole_number(sex.lower())), year and int(year[0])
        )

    def event(
        self,
        patient: str,
        code: str,
        kind: EventKind,
        time: datetime | None,
        name: str = "",
        visit: int | None = None,
    ) -> HealthEvent:
        """``code`` is canonical. An allergy is kept without a date, and may have just a name."""
        name = _clean(name, MAX_ALLERGY_LENGTH) if kind == "allergy" else _clean(name)
        if kind == "allergy":
            code, name = self._allergy(code, name)
        elif time is None and visit is None:
            raise SkipError("no date that can be read")
        if not code:
            raise SkipError("no code")
        return HealthEvent(self.patient(patient), code, kind, time, visit, name)

    def _allergy(self, code: str, name: str) -> tuple[str, str]:
        name = _clean(allergy_name(code, name), MAX_ALLERGY_LENGTH)
        if denies_allergy(code, name):
            raise SkipError("says that no allergy is known")
        if code and not name:
            self.assumed["allergies have a code and no name, so no safety rule can use them"] += 1
        return named_code("ALLERGY", name) if name else code, name


def named_code(system: str, name: str) -> str:
    """Return the code of a drug or an allergy that has only a name."""
    if not (name := _clean(name)):
        raise SkipError("no code")
    return canonical(f"{system}:{name}")


def whole_number(cell: str) -> str:
    """Undo what pandas does to a column of whole numbers that has gaps."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdigit() else cell


def serial_date(cell: str) -> str | None:
    """Spell out a date that a spreadsheet saved as a number of days."""
    if not _SERIAL.fullmatch(cell):
        return None
    return (_EXCEL_EPOCH + timedelta(float(cell.replace(",", ".")))).isoformat()


def latest(*times: datetime | None) -> datetime | None:
    return max(filter(None, times), default=None)


@lru_cache(maxsize=1 << 16)
def _clean(name: str, longest: int = MAX_NAME_LENGTH) -> str:
    return "".join(filter(str.isprintable, tidy(name[: 4 * longest])))[:longest]


def _from_digits(digits: re.Match[str]) -> datetime:
    """A year or a month stands for its last day, by which the event was surely known."""
    year, month, day, hour, minute, second, offset = digits.groups("")
    month = month or "12"
    day = day or str(calendar.monthrange(int(year), int(month))[1])
    clock = f"{hour or '00'}:{minute or '00'}:{second or '00'}"
    return datetime.fromisoformat(f"{year}-{month}-{day}T{clock}{offset}")
