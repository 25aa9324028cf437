"""A table of any size as a stream of rows: text, a workbook or Parquet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

from forecue.ehr import parquet
from forecue.ehr.streaming import size_limit
from forecue.errors import FileError
from forecue.tables.files import quote, suffix_of
from forecue.tables.headings import keyword
from forecue.tables.reading import TABLE_SUFFIXES, HeaderScore, NoHeaderError, Table, read_table

SHEET_SUFFIXES = (*TABLE_SUFFIXES, ".parquet")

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
            row.append("")  # place -1
            yield line, pick(row)


def open_sheet(path: Path, score: HeaderScore, tab: str | None) -> Sheet:
    if suffix_of(path) != ".parquet":
        header = _open(path, score, tab).header
    elif not score(header := parquet.header(path)):
        raise NotRecordsError(path, _NO_HEADER)
    return Sheet(path, tuple(map(keyword, header)), score, tab)


def _open(path: Path, score: HeaderScore, tab: str | None) -> Table:
    try:
        return read_table(path, score, _NO_HEADER, tab, stream_limit=size_limit(path))
    except NoHeaderError:  # whose message shows the first row, which may be a patient
        raise NotRecordsError(path, _NO_HEADER) from None
