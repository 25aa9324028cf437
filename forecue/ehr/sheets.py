"""A table of any size as a stream of rows: text, a workbook or Parquet."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from forecue.ehr import parquet
from forecue.ehr.streaming import lines_of, not_utf8
from forecue.errors import FileError
from forecue.tables.files import MEGABYTE, quote, suffix_of
from forecue.tables.headings import keyword
from forecue.tables.reading import (
    HEADER_WITHIN_ROWS,
    MAX_COLUMNS,
    TABLE_SUFFIXES,
    WORKBOOK_SUFFIXES,
    HeaderScore,
    Row,
    Table,
    read_table,
    with_literal_quotes,
)

SHEET_SUFFIXES = (*TABLE_SUFFIXES, ".parquet")
MAX_HELD_BYTES = 8 * MEGABYTE  # a larger text file is streamed; a tenth of this if compressed

_NO_HEADER = (
    "no columns name a patient and a code. Add a header row such as patient,date,code "
    "or patient,visit,code."
)

Cells = Sequence[str]


class NotRecordsError(FileError):
    """A file that can be read, and holds something else."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """A table's header. Its rows can be read any number of times."""

    path: Path
    names: tuple[str, ...]  # as `keyword` spells them: "subjectid" for SUBJECT_ID
    score: HeaderScore
    tab: str | None

    def has(self, *names: str) -> bool:
        return all(keyword(name) in self.names for name in names)

    def rows(self, *columns: str) -> Iterator[tuple[int, Cells]]:
        """Yield each row's line, and its cells in two or more columns. Missing ones are blank."""
        wanted = [keyword(name) for name in columns]
        for name in filter(None, wanted):
            if self.names.count(name) > 1:
                raise FileError(self.path, f"two columns are named {quote(name)}. Rename one.")
        places = [self.names.index(name) if name and name in self.names else -1 for name in wanted]
        if suffix_of(self.path) == ".parquet":
            yield from enumerate(parquet.rows(self.path, places), 1)
            return
        pick = itemgetter(*places)
        for line, row in _open(self.path, self.score, self.tab).even_rows():
            yield line, pick([*row, ""])


def open_sheet(path: Path, score: HeaderScore, tab: str | None) -> Sheet:
    if suffix_of(path) != ".parquet":
        header = _open(path, score, tab).header
    elif not score(header := parquet.header(path)):
        raise NotRecordsError(path, _NO_HEADER)
    return Sheet(path, tuple(map(keyword, header)), score, tab)


def _open(path: Path, score: HeaderScore, tab: str | None) -> Table:
    held = MAX_HELD_BYTES // 10 if path.suffix.lower() == ".gz" else MAX_HELD_BYTES
    if suffix_of(path) not in WORKBOOK_SUFFIXES and path.stat().st_size > held:
        return _streamed(path, score)
    try:
        return read_table(path, score, _NO_HEADER, tab)
    except FileError as error:
        if str(error).endswith(_NO_HEADER):  # and without the first row, which may be a patient
            raise NotRecordsError(path, _NO_HEADER) from None
        raise


def _streamed(path: Path, score: HeaderScore) -> Table:
    lines = _decoded(path)
    top = list(islice(lines, HEADER_WITHIN_ROWS))
    candidates = [
        ([cell.strip().strip('"') for cell in text.split(mark, MAX_COLUMNS)], mark, line)
        for line, text in enumerate(top, 1)
        for mark in ",;\t|"
    ]
    header, mark, line = max(candidates, key=lambda candidate: score(candidate[0]))
    if not score(header):
        raise NotRecordsError(path, _NO_HEADER)
    below = islice(with_literal_quotes(chain(top[line - 1 :], lines), mark), 1, None)
    return Table(path, mark, [], line, header, _split(path, below, mark, line))


def _decoded(path: Path) -> Iterator[str]:
    for line, content in enumerate(lines_of(path), 1):
        try:
            yield content.decode()
        except UnicodeDecodeError:
            raise not_utf8(path, line) from None


def _split(path: Path, lines: Iterator[str], mark: str, above: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if any(row := list(map(str.strip, row))):
                yield above + reader.line_num, row
    except csv.Error:
        cause = "a double quote is out of place, or the file is cut off. Export it again."
        raise FileError(path, cause, line=above + reader.line_num) from None
