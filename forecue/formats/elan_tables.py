"""ELAN's tab-delimited and CSV exports: a row per annotation, or a column per tier."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PureWindowsPath

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.entries import TimedEntry
from forecue.formats.tiers import Tier, is_named_for_actions, read_tiers
from forecue.formats.times import TimeCells
from forecue.tables.files import stem_of
from forecue.tables.headings import TimeFormat, keyword, words_of
from forecue.tables.reading import Row, Table, cell_text

_TIME_HEADING = re.compile(r"(Begin Time|End Time|Duration) - \S+", re.IGNORECASE)
_CLOCK = re.compile(r"\d+:\d\d:\d\d[.,]\d+")
_TIME = re.compile(r"[\d:.,]*\d(?:[eE][+-]\d+)?")
_FILE_HEADINGS = {"file", "filepath"}
_NOBODY = {"comment", "comments", "note", "notes", "translation", "gloss", "default"}

_Annotations = dict[tuple[str, str], list[TimedEntry]]  # by tier and participant


def is_elan_header(row: list[str]) -> bool:
    return any(map(_TIME_HEADING.fullmatch, row))


def is_elan_row(row: list[str]) -> bool:
    """Tell a row of a tier, perhaps a participant, a begin and an end time, and a value."""
    times = _time_places(row)
    if len(times) < 2 or times[0] not in (1, 2) or not any(row[times[-1] + 1 :]):
        return False
    return len(times) % 3 == 0 or any(_CLOCK.fullmatch(row[at]) for at in times)


def read_elan_table(table: Table, columns: Columns) -> Iterator[TimedEntry]:
    found = (_by_column if is_elan_header(table.header) else _by_row)(table, columns)
    # Where no participant is given, tiers are usually named after their speakers.
    by_name = not any(participant for _, participant in found)
    tiers = []
    for (name, participant), annotations in found.items():
        holds_actions = is_named_for_actions(name)
        if by_name and not holds_actions and _NOBODY.isdisjoint(words_of(name)):
            participant = name
        tiers.append(Tier(name, participant, holds_actions, False, annotations))
    return read_tiers(table.path, tiers, columns)


def _by_row(table: Table, columns: Columns) -> _Annotations:
    times = _time_places(table.header)
    value = times[-1] + 1
    # The first row may be among the titles, if it has a stray cell or its annotation is a number.
    above = [(line, row) for line, row in table.above if sum(map(bool, row)) > 3]
    rows = [*above, (table.header_line, table.header), *table.below]
    for line, row in rows:
        if len(row) <= value:
            cause = "the row has no annotation. If the file is cut off, copy it again."
            raise FileError(table.path, cause, line=line)
    # Each time may be written in up to three styles. The clearest is read.
    clocks = [at for at in times if _CLOCK.fullmatch(table.header[at])]
    seconds = [at for at in times if not all(row[at].isdecimal() for _, row in rows)]
    begin, end, *_ = next(each for each in (clocks, seconds, times) if len(each) > 1)
    unit: TimeFormat = "s" if seconds else "ms"
    found: _Annotations = defaultdict(list)
    for (_, row), entry in zip(rows, _timed(table, rows, begin, end, unit, columns), strict=True):
        if text := cell_text(row[value]):
            participant = cell_text(row[1]) if times[0] == 2 else ""
            found[cell_text(row[0]), participant].append(entry._replace(text=text))
    return found


def _by_column(table: Table, columns: Columns) -> _Annotations:
    names = [keyword(name) for name in table.header]
    begins, ends = (
        [at for at, name in enumerate(names) if name.startswith(side)]
        for side in ("begintime", "endtime")
    )
    if not begins:
        cause = "there is no begin time. Export the file again from ELAN, with Begin Time ticked."
        raise FileError(table.path, cause, line=table.header_line)
    unit: TimeFormat = "ms" if names[begins[0]] == "begintimemsec" else "s"
    rows = list(table.even_rows())
    entries = _timed(table, rows, begins[0], (ends or begins)[0], unit, columns)
    found: _Annotations = defaultdict(list)
    for at, name in enumerate(table.header):
        if name and not _TIME_HEADING.fullmatch(name) and names[at] not in _FILE_HEADINGS:
            for (_, row), entry in zip(rows, entries, strict=True):
                if text := cell_text(row[at]):
                    found[cell_text(name), ""].append(entry._replace(text=text))
    return found


def _time_places(row: list[str]) -> list[int]:
    first = next((at for at, cell in enumerate(row[:3]) if _TIME.fullmatch(cell)), len(row))
    return list(takewhile(lambda at: _TIME.fullmatch(row[at]), range(first, len(row))))


def _timed(
    table: Table, rows: list[Row], begin: int, end: int, unit: TimeFormat, columns: Columns
) -> list[TimedEntry]:
    if not rows:
        return []
    lines = [line for line, _ in rows]
    sessions = [_source_file(row) or stem_of(table.path) for _, row in rows]
    starts, ends = ([row[at] for _, row in rows] for at in (begin, end))
    unit = columns.time_format or unit
    times = TimeCells(
        table.path, table.separator, lines, sessions, starts, ends, unit, unit, columns
    ).read()
    return list(map(TimedEntry, lines, sessions, times.starts, times.ends))


def _source_file(row: list[str]) -> str:
    """An export of several files names each row's own, which is its session."""
    return next((PureWindowsPath(cell).stem for cell in row if cell.endswith(".eaf")), "")
