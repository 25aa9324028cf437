"""What every reader of health records shares: ids, events, and a tally of what is left out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

from forecue.ehr.times import read_birth, read_time
from forecue.errors import FileError, ForecueError
from forecue.records.allergies import denies_allergy, is_allergy, named_allergy
from forecue.records.body import WEIGHT_CODES, kilograms
from forecue.records.codes import CodeError, canonical, known_system
from forecue.records.events import EventKind, HealthEvent, Merge, Person, RecordEntry, Sex
from forecue.records.ids import assigned_id, assigner_of, bare
from forecue.records.patient_index import IdentityError, PatientIndex
from forecue.records.statuses import retraction_of, why_untrue
from forecue.tables.dates import DateOrder, find_zone
from forecue.tables.files import quote, tidy
from forecue.tables.numerals import is_blank

MAX_ID_LENGTH = 150
MAX_NAME_LENGTH = 150
MAX_ALLERGY_LENGTH = 5000  # one cell may list all of a patient's
MAX_IDENTIFIERS = 50  # that come with one person
# HL7's types of identifier that are private (social security, driving licence, passport), or that
# change or are shared in a family (account, visit, subscriber, member).
PRIVATE_NUMBERS = frozenset({"SS", "DL", "PPN"})
NOT_RECORD_NUMBERS = PRIVATE_NUMBERS | {"AN", "VN", "SN", "MB"}

_SOURCE = re.compile(r"[\w.-]{1,40}")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[0 -]+|[9 -]{5,}|x+|unk(nown)?|none|pending", re.IGNORECASE)
_SEXES: dict[str, Sex] = {
    **dict.fromkeys(["f", "female", "woman", "8532"], "female"),  # the numbers are OMOP's
    **dict.fromkeys(["m", "male", "man", "8507"], "male"),
}

T = TypeVar("T")
E = TypeVar("E", bound=RecordEntry)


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


class RecordBuilder:
    """Turns what one source says into entries, and counts what it skips or has to assume."""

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
        self._index = PatientIndex()
        # Ids and times repeat from row to row.
        self.patient = lru_cache(maxsize=4096)(self._patient)
        self.own_id = lru_cache(maxsize=4096)(self._own_id)
        self.time = lru_cache(maxsize=1 << 16)(partial(read_time, find_zone(options.time_zone)))

    def each(
        self, path: Path, items: Iterable[tuple[int, T]], read: Callable[[T], Iterable[E]]
    ) -> Iterator[E]:
        """Read items that come with their lines, and count those that are skipped."""
        for line, item in items:
            try:
                yield from read(item)
            except (SkipError, CodeError) as error:
                self.skipped[error.reason] += 1
                if error.reason not in self.first_skipped:
                    self.first_skipped[error.reason] = f"{path}, line {line}"
            except IdentityError as error:
                raise FileError(path, str(error), line=line) from None

    def _own_id(self, written: str) -> str:
        """Return an id as it is stored: tidy, and marked with the source."""
        id_ = tidy(bare(written))
        if is_blank(id_):
            raise SkipError("no patient")
        if len(id_) > MAX_ID_LENGTH or not id_.isprintable():
            raise SkipError("patient id that is too long or not text")
        if _ROUNDED.fullmatch(id_):
            raise SkipError("patient id that a spreadsheet rounded, as in 1.2E+11")
        id_, source = whole_number(id_), self.options.source
        return assigned_id(assigner_of(written), f"{source}:{id_}" if source else id_)

    def _patient(self, written: str) -> str:
        """Return the one id that a patient goes by in this source, whichever is written."""
        id_ = self.own_id(written)
        key = self._index.find(id_)
        return self._index.whole_id(key) if key else id_

    def identify(self, entries: Iterable[Person | Merge]) -> None:
        """Learn who is who, before reading events. Whoever takes the entries refuses a clash."""
        for entry in entries:
            with suppress(IdentityError):
                self._index.take([entry])
        self.patient.cache_clear()

    def merge(self, patient: str, former: str) -> Merge:
        return Merge(self.own_id(patient), self.own_id(former))

    def first_time(self, *written: str) -> datetime | None:
        for text in written:
            if text and (time := self.time(text)):
                return time
        return None

    def person(
        self,
        patient: str,
        sex: str = "",
        born: str = "",
        order: DateOrder | None = None,
        born_by: datetime | None = None,
        identifiers: Iterable[str] = (),
    ) -> Person:
        """``born`` is a year or a date. ``born_by`` settles the century of a two-digit one."""
        year, day = read_birth(born, order or self.options.date_order, born_by and born_by.date())
        if not year and not is_blank(born):
            self.assumed["dates of birth cannot be read, and were left out"] += 1
        ids = set()
        for written in list(identifiers)[:MAX_IDENTIFIERS]:
            if not _PLACEHOLDER.fullmatch(bare(written)):
                with suppress(SkipError):
                    ids.add(self.own_id(written))
        known_sex = _SEXES.get(whole_number(sex.lower()))
        return Person(self.own_id(patient), known_sex, year, day, tuple(sorted(ids)))

    def event(
        self,
        patient: str,
        code: str,
        kind: EventKind,
        time: datetime | None,
        name: str = "",
        visit: int | None = None,
        allergen_codes: tuple[str, ...] = (),
    ) -> HealthEvent:
        """``code`` is canonical. An allergy is kept without a date, and may have just a name."""
        name = _clean(name, MAX_ALLERGY_LENGTH) if kind == "allergy" else _clean(name)
        event = HealthEvent(self.patient(patient), code, kind, time, visit, name)
        if kind != "allergy" and time is None and visit is None and not is_allergy(event):
            raise SkipError("no date that can be read")
        if kind == "allergy" or (time is None and visit is None):
            event = named_allergy(event._replace(kind="allergy", allergen_codes=allergen_codes))
            if denies_allergy(event.code, event.name):
                raise SkipError("says that no allergy is known")
            if event.code and not event.name:
                self.assumed["allergies have only a code, which a safety rule may not know"] += 1
        if not event.code:
            raise SkipError("no code")
        return event

    def with_weight(self, event: HealthEvent, value: str, unit: str) -> HealthEvent:
        """Add a measured value to its event, if that is a body weight."""
        if not value or event.code not in WEIGHT_CODES:
            return event
        if (weight_kg := kilograms(value, unit)) is None:
            self.assumed["body weights lack a unit or are impossible, and were left out"] += 1
        return event._replace(weight_kg=weight_kg)


def if_true(
    event: HealthEvent, statuses: Iterable[str] = (), entry_id: str = "", text: str = ""
) -> Iterator[RecordEntry]:
    """Yield an event that is true of its patient. Skip any other, and take back its copy."""
    if entry_id and is_allergy(event):
        event = event._replace(entry_id=entry_id)
    why = why_untrue(event, statuses, text)
    # An entry that has an id replaces its earlier copy, which may have named another allergen.
    if (why or event.entry_id) and (retraction := retraction_of(event, why)):
        yield retraction
    if why:
        raise SkipError(why.reason)
    yield event


def own_entry_id(patient: str, written: str) -> str:
    """An entry's id belongs to whoever assigned its patient's."""
    id_ = whole_number(_clean(written))
    return "" if is_blank(id_) else assigned_id(assigner_of(patient), id_)


def named_code(system: str, name: str) -> str:
    """Return the code of a drug or an allergy that has only a name."""
    if not (name := _clean(name)):
        raise SkipError("no code")
    return canonical(f"{system}:{name}")


def whole_number(cell: str) -> str:
    """Undo what pandas does to a column of whole numbers that has gaps."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdigit() else cell


@lru_cache(maxsize=1 << 16)
def _clean(name: str, longest: int = MAX_NAME_LENGTH) -> str:
    return "".join(filter(str.isprintable, tidy(name[: 4 * longest])))[:longest]
