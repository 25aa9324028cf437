"""The one table reader: CSV, TSV, gzip and workbooks, with the header found wherever it is."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat, zip_longest
from pathlib import Path

from forecue.errors import FileError
from forecue.tables.files import (
    MAX_CELLS,
    decode_lines,
    empty,
    is_text,
    listing,
    quote,
    read_chunks,
    read_text_lines,
    suffix_of,
    tidy,
    too_large,
)
from forecue.tables.headings import heading, keyword, unit_in
from forecue.tables.numerals import is_blank, readings

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)
SUMMARY_WORDS = {"total", "totals", "grandtotal", "sum", "mean", "average", "avg", "median", "sd"}
MAX_COLUMNS = 16_384
HEADER_WITHIN_ROWS = 200

# A spreadsheet runs text that starts like this, unless an apostrophe comes first.
FORMULA = re.compile(r"['\s]*[=+\-@]")

_SEPARATORS = "\t;,|"  # the comma comes late because it also occurs in speech and in numbers
_SAMPLED_LINES = 2000  # to find the separator and the header in
_FOOTER_ROWS = 5
_BATCH_ROWS = 100
_QUOTED = re.compile(r'"[^"]*+(?:""[^"]*+)*+"')

Row = tuple[int, list[str]]  # the line on which the row starts, and its cells
HeaderScore = Callable[[list[str]], int]  # 0 for a row that cannot be the header


class NoHeaderError(FileError):
    """A table that can be read, and is about something else."""


@dataclass(frozen=True, slots=True)
class Table:
    path: Path
    separator: str  # empty for a workbook
    above: list[Row]
    header_line: int
    header: list[str]
    below: Iterator[Row]  # read once; holds no blank rows and no totals

    def read_columns(self, places: dict[str, int]) -> tuple[list[int], dict[str, list[str]]]:
        """Return each row's line, and the cells of the columns at ``places``."""
        for at in places.values():
            if self.header.count(self.header[at]) > 1:
                cause = f"two columns are named {quote(self.header[at])}. Rename one."
                raise FileError(self.path, cause, line=self.header_line)
        lines: list[int] = []
        cells: dict[str, list[str]] = {role: [] for role in places}
        keepers = [(cells[role].append, at) for role, at in places.items()]
        for line, row in self.even_rows():
            lines.append(line)
            for keep, at in keepers:
                keep(row[at])
        if not lines:
            cause = "there are no rows below the header. Export the file again with its rows."
            raise FileError(self.path, cause, line=self.header_line)
        return lines, cells

    def even_rows(self) -> Iterator[Row]:
        width = len(self.header)
        named = max(at for at, name in enumerate(self.header, 1) if name)
        line, length, shortest_before = 0, named, named
        for line, row in self.below:
            if length < shortest_before:
                shortest_before = length
            length = len(row)
            if length < width:
                row += [""] * (width - length)
            elif length > width and any(row[width:]):
                cause = (
                    f"the row has {length} cells and the header has {width}. "
                    f"Put double quotes around any value that contains {quote(self.separator)}."
                )
                raise FileError(self.path, cause, line=line)
            if row != self.header:  # files that were joined end to end repeat it
                yield line, row
        # People leave out empty cells at the end of a row, but rarely in the last row alone.
        if length < shortest_before:
            cause = (
                f"the last row has {length} of {named} cells, so the file looks cut off. "
                "Copy it again, or complete the row."
            )
            raise FileError(self.path, cause, line=line)


def cell_text(cell: str) -> str:
    """Return a cell as the text that was meant, without the guard against formulas."""
    return tidy(cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell)


def read_table(
    path: Path,
    score: HeaderScore,
    wanted: str,
    sheet: str | None = None,
    *,
    stream_limit: int | None = None,
) -> Table:
    """Open the table whose header scores best. ``wanted`` says what to do if there is none.

    A caller that keeps no rows gives ``stream_limit``, in bytes. Text of that size is then read
    in flat memory, and the limits on lines and cells do not apply.
    """
    # Many systems export plain text under the ending .xls, so that Excel opens it.
    if suffix_of(path) in WORKBOOK_SUFFIXES and not (suffix_of(path) == ".xls" and is_text(path)):
        table, first = _sheets(path, score, sheet)
    elif stream_limit:
        table, first = _delimited(path, decode_lines(path, read_chunks(path, stream_limit)), score)
    else:
        lines = read_text_lines(path)
        table, first = _delimited(path, iter(lines), score)
        if table:
            _check_cells(table, lines)
    if table:
        return table
    if first is None:
        raise empty(path)
    line, cells = first
    raise NoHeaderError(path, f"the first row holds {listing(cells)}, but {wanted}", line=line)


def _check_cells(table: Table, lines: list[str]) -> None:
    width = max([len(table.header), *(len(row) for _, row in table.above)])
    written = sum(map(str.count, lines, repeat(table.separator))) + len(lines)
    if max(width * len(lines), written) > MAX_CELLS:
        raise too_large(table.path, f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells")


def _sheets(path: Path, score: HeaderScore, only: str | None) -> tuple[Table | None, Row | None]:
    from forecue.tables.workbooks import read_sheets

    found: dict[str, tuple[int, Table]] = {}
    first = None
    for name, grid in read_sheets(path, only):
        rows = ((line, row) for line, row in enumerate(grid, 1) if any(row))
        top = list(islice(rows, HEADER_WITHIN_ROWS))
        first = first or next(iter(top), None)
        points, at = _best_row(top, score)
        if points:
            found[name] = points, _table(path, "", top, at, rows)
    # A sheet with one known heading beside a fuller one is a list of codes, not a second log.
    if any(points > 1 for points, _ in found.values()):
        found = {name: match for name, match in found.items() if match[0] > 1}
    if len(found) > 1:
        raise FileError(path, f"the sheets {listing(found)} each hold a table. Pick one: --sheet.")
    return next((table for _, table in found.values()), None), first


def _delimited(
    path: Path, lines: Iterator[str], score: HeaderScore
) -> tuple[Table | None, Row | None]:
    sample = list(islice(lines, _SAMPLED_LINES))
    found: list[tuple[tuple[int, bool, int], str, list[Row], int]] = []
    firsts: list[Row] = []
    faults: list[FileError] = []
    for separator in _SEPARATORS:
        top: list[Row] = []
        try:
            top.extend(islice(_split(path, sample, separator), HEADER_WITHIN_ROWS))
        except FileError as fault:  # under the right separator it comes again, in its turn
            faults.append(fault)
        firsts += top[:1]
        points, at = _best_row(top, score)
        if points:
            width = len(top[at][1])
            fit = points, width > 1, sum(len(row) == width for _, row in top[at:])
            found.append((fit, separator, top, at))
    if faults and not firsts:
        raise faults[0]
    if not found:
        return None, max(firsts, key=lambda row: len(row[1]), default=None)
    _, separator, top, at = max(found, key=lambda match: match[0])
    rest = islice(_split(path, chain(sample, lines), separator), len(top), None)
    return _table(path, separator, top, at, rest), None


def _best_row(top: Sequence[Row], score: HeaderScore) -> tuple[int, int]:
    points = [score(row) for _, row in top]
    return (max(points), points.index(max(points))) if points else (0, 0)


def _table(path: Path, separator: str, top: list[Row], at: int, rest: Iterable[Row]) -> Table:
    (line, header), below = top[at], top[at + 1 :]
    if len(below) > 1 and (named := _with_units(header, below[0][1], below[1][1])):
        header, below = named, below[1:]
    return Table(path, separator, top[:at], line, header, _without_totals(chain(below, rest)))


def _with_units(header: list[str], second: list[str], third: list[str]) -> list[str] | None:
    """Join a row of units, or of dashes, to the header. Units are told from codes by the numbers
    below them."""
    units = [unit_in(cell) for cell in second]
    over = [cell for unit, cell in zip_longest(units, third, fillvalue="") if unit]
    if None in units or any(cell and not any(map(str.isdigit, cell)) for cell in over):
        return None
    if (over and not any(over)) or len(header) < 2:
        return None
    pairs = zip_longest(header, units[: len(header)])
    return [f"{name} ({unit})" if unit and not heading(name).unit else name for name, unit in pairs]


def _split(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    def checked() -> Iterator[str]:
        for text in lines:
            if len(text) >= MAX_COLUMNS and text.count(separator) >= MAX_COLUMNS:
                raise too_large(path, f"{MAX_COLUMNS:,} columns")
            yield text.rstrip(" ") + "\n"

    reader = csv.reader(
        _with_literal_quotes(checked()) if separator == "\t" else checked(),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            if any(row := list(map(str.strip, row))):
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        cause = (
            "a double quote is never closed, has text after it, or a cell is over "
            f"{csv.field_size_limit():,} characters. If the file is cut off, copy it again. "
            'Otherwise quote the whole value, and write each " inside it as "".'
        )
        raise FileError(path, cause, line=line) from None


def _with_literal_quotes(lines: Iterator[str]) -> Iterator[str]:
    """Much tab-separated text quotes nothing, as in OMOP, so a cell may start with a quote.

    A line with as many tabs as the header is a whole row, and such a quote in it is only text.
    """

    def literal(cell: str) -> str:
        stray = cell.startswith('"') and not _QUOTED.fullmatch(cell)
        return '"{}"'.format(cell.replace('"', '""')) if stray else cell

    tabs = 0
    for text in lines:
        tabs = tabs or text.count("\t")
        if '"' in text and text.count("\t") == tabs:
            *cells, last = text.split("\t")  # the last may run on to the next line
            text = "\t".join([*map(literal, cells), last])
        yield text


def _without_totals(rows: Iterator[Row]) -> Iterator[Row]:
    held: list[Row] = []
    while batch := list(islice(rows, _BATCH_ROWS)):
        held += batch
        yield from held[:-_FOOTER_ROWS]
        del held[:-_FOOTER_ROWS]
    while held and _is_total(held[-1][1]):
        held.pop()
    yield from held


def _is_total(row: list[str]) -> bool:
    words = [cell for cell in row if not is_blank(cell) and not readings(cell)]
    return len(words) == 1 and keyword(words[0]) in SUMMARY_WORDS
