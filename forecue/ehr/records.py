"""Finds the health records in a file or a folder, and hands each file to its format's reader."""

import gzip
import os
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from forecue.ehr import fhir, hl7, meds, mimic, omop, plain, plain_columns
from forecue.ehr.builder import RecordBuilder, RecordOptions
from forecue.ehr.hl7_messages import FRAMING
from forecue.ehr.sheets import SHEET_SUFFIXES, NotRecordsError, Sheet, open_sheet
from forecue.ehr.streaming import check_expansion, chunks_of, not_utf8
from forecue.errors import FileError
from forecue.records.events import HealthEvent, Merge, Person, RecordEntry, Retraction
from forecue.records.patient_index import IdentityError, PatientIndex
from forecue.tables.files import listing, suffix_of
from forecue.tables.headings import keyword

MAX_FILES = 1_000_000
NAMED_FILES = 40  # of those not read. All of MIMIC's other tables fit.

_DATA_MODELS = {"MIMIC": mimic, "OMOP": omop, "MEDS": meds}
_EMPTY_WITHIN_BYTES = 500
_TABLE = "table"
_READERS = {"FHIR": fhir.read, "HL7 v2": hl7.read}
_JSON_SUFFIXES = ".json", ".ndjson", ".jsonl"
_FORMATS = (
    "forecue reads tables (CSV, Excel, Parquet), MIMIC, MEDS, OMOP, FHIR as JSON, and HL7 v2. "
    "Unpack an archive first."
)


class Records:
    """The entries of a source. Once they are read, the tallies say what was left or assumed.

    Retractions and merges are already applied to the events beside them. They are for a store,
    which may hold what they undo.
    """

    def __init__(self, path: Path, options: RecordOptions) -> None:
        self._path = path
        self._builder = RecordBuilder(options)
        self.skipped = self._builder.skipped
        self.first_skipped = self._builder.first_skipped
        self.assumed = self._builder.assumed
        self.unread: list[Path] = []  # the files of a folder that hold no records
        self._files: dict[str, list[Path]] = defaultdict(list)
        self._sheets: dict[str, list[Sheet]] = defaultdict(list)
        if path.is_dir():
            self._sort_folder()
        else:
            self._sort(path)
        self.formats = sorted([*self._files, *self._sheets])

    def __iter__(self) -> Iterator[RecordEntry]:
        found = useful = False
        for entry in self._entries():
            found = True
            useful = useful or isinstance(entry, HealthEvent | Retraction)
            yield entry
        if not found and not self.skipped:
            raise FileError(self._path, "there are no patients and no events. Export it again.")
        faults = [reason for reason, _ in self.skipped.most_common() if _is_fault(reason)]
        if faults and not useful:
            cause = f"no event can be read. The commonest cause: {faults[0]}. See docs/records.md."
            raise FileError(self.first_skipped[faults[0]], cause)

    def collected(self) -> tuple[list[Person], list[HealthEvent]]:
        """Read everything, and keep what an import would: each person and each event once."""
        identities: dict[Person | Merge, None] = {}
        events: dict[tuple[object, ...], HealthEvent] = {}
        for entry in self:
            if isinstance(entry, HealthEvent):
                events.setdefault(entry[:5], entry)
            elif isinstance(entry, Person | Merge):
                identities[entry] = None
        index = self.index_of(identities, {event.patient: None for event in events.values()})
        keys = cache(lambda id_: index.find(id_) or id_)
        renamed = (
            event
            if keys(event.patient) == event.patient
            else event._replace(patient=keys(event.patient))
            for event in events.values()
        )
        return list(index.people.values()), list(renamed)

    def index_of(self, identities: Iterable[Person | Merge], others: Iterable[str]) -> PatientIndex:
        """Decide who is who among this source's people, and the ids that only its events name."""
        index = PatientIndex()
        try:
            index.take(identities)
            index.take(map(Person, others))
        except IdentityError as error:
            raise FileError(self._path, str(error)) from None
        return index

    @property
    def skip_notes(self) -> list[str]:
        return [f"Rows skipped, {count:,}: {why}." for why, count in self.skipped.items()]

    @property
    def notes(self) -> list[str]:
        """What was assumed and what was not read, once the entries are."""
        notes = [
            what[0].upper() + what[1:] + ("" if what.endswith(".") else f" ({n:,} in all).")
            for what, n in self.assumed.most_common()
        ]
        if self.unread:
            names = listing((path.name for path in self.unread), NAMED_FILES)
            notes.append(f"Files not read: {names}.")
        return notes

    def _entries(self) -> Iterator[RecordEntry]:
        # Those that can merge patients come first, so that the rest follow the merges.
        for name, paths in self._files.items():
            yield from _READERS[name](paths, self._builder)
        for name, sheets in self._sheets.items():
            yield from _DATA_MODELS.get(name, plain).read(sheets, self._builder)

    def _sort_folder(self) -> None:
        for path in _files_in(self._path):
            try:
                if path.is_file() and _has_content(path):
                    self._sort(path)
                    continue
            except NotRecordsError:
                pass
            self.unread.append(path)
        if self._sheets.keys() & _DATA_MODELS:  # whose other tables would pass for plain ones
            self.unread += [sheet.path for sheet in self._sheets.pop(_TABLE, [])]
        if not self._files and not self._sheets:
            raise FileError(self._path, f"the folder holds no health records. {_FORMATS}")

    def _sort(self, path: Path) -> None:
        if not path.exists():
            raise FileError(path, "there is no such file or folder. Check the name.")
        if not path.is_file():
            raise FileError(path, "this is a pipe or a device. Save the records in a file first.")
        check_expansion(path)
        suffix, head = suffix_of(path), next(chunks_of(path))
        start = head.lstrip(FRAMING)
        if start[:3] in (b"MSH", b"FHS", b"BHS") and not start[3:4].isalnum():
            self._files["HL7 v2"].append(path)
        elif start[:1] in (b"{", b"[") and b'"resourceType"' in head:
            self._files["FHIR"].append(path)
        elif suffix in SHEET_SUFFIXES:
            sheet = open_sheet(path, _score, self._builder.options.sheet)
            self._sheets[_data_model(sheet.names) or _TABLE].append(sheet)
        elif suffix in (".hl7", *_JSON_SUFFIXES) and b"\0" in head:
            raise not_utf8(path, 1)
        elif suffix == ".hl7":
            raise FileError(path, "the file does not start with an MSH segment. Export it again.")
        else:
            raise NotRecordsError(path, f"this is not a health record. {_FORMATS}")


def read_records(path: Path, options: RecordOptions | None = None) -> Records:
    return Records(path, options or RecordOptions())


def _files_in(folder: Path) -> list[Path]:
    def fail(error: OSError) -> None:
        raise FileError(error.filename, f"the folder cannot be read ({error.strerror}).")

    found: list[Path] = []
    for root, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += (Path(root, name) for name in names if not name.startswith((".", "~$")))
        if len(found) > MAX_FILES:
            raise FileError(folder, f"the folder has over {MAX_FILES:,} files. Import it in parts.")
    return sorted(found)


def _has_content(path: Path) -> bool:
    """An export writes an empty file for a table or a type that has no rows."""
    if path.stat().st_size > _EMPTY_WITHIN_BYTES:
        return True
    content = path.read_bytes()
    with suppress(EOFError, OSError, zlib.error):  # a damaged file is reported when it is read
        content = gzip.decompress(content)
    return bool(content.strip(FRAMING))


def _is_fault(reason: str) -> bool:
    """Whether entries were skipped for being unreadable, and not for what they say."""
    return reason.startswith(("no ", "code ", "patient id ", "its stay "))


def _data_model(names: Collection[str]) -> str | None:
    return next((name for name, model in _DATA_MODELS.items() if model.table_of(names)), None)


def _score(row: list[str]) -> int:
    names = {keyword(cell[:100]) for cell in row}
    return len(names) if _data_model(names) else plain_columns.score(names)
