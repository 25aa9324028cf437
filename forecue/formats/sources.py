"""Which reader a file needs, going by its name."""

from collections.abc import Iterable
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.entries import Entry, group_sessions
from forecue.formats.subtitles import SUBTITLE_SUFFIXES, read_subtitles
from forecue.formats.tabular import read_table_entries
from forecue.tables.files import suffix_of
from forecue.tables.reading import TABLE_SUFFIXES

SUFFIXES = (*SUBTITLE_SUFFIXES, *TABLE_SUFFIXES, ".xes", ".eaf")


def read_sessions(path: Path, columns: Columns, *, to_replay: bool) -> dict[str, list[Entry]]:
    """Return at least one session, each with at least one entry."""
    sessions = group_sessions(path, _read_entries(path, columns, to_replay), columns.only_session)
    if not sessions:
        raise FileError(path, "there are no events. Export the file again with its events.")
    return sessions


def _read_entries(path: Path, columns: Columns, to_replay: bool) -> Iterable[Entry]:
    suffix = suffix_of(path)
    if suffix in SUBTITLE_SUFFIXES:
        return read_subtitles(path, columns.kind)
    if suffix == ".xes":
        from forecue.formats.xes import read_xes

        return read_xes(path, columns, to_replay=to_replay)
    if suffix == ".eaf":
        from forecue.formats.elan import read_elan

        return read_elan(path, columns)
    # A pipe such as /dev/stdin has no ending, and a folder or missing file has its own message.
    if suffix in TABLE_SUFFIXES or not suffix or not path.is_file():
        return read_table_entries(path, columns, to_replay=to_replay)
    cause = f"this kind of file is not read here. Use one of {', '.join(SUFFIXES)}."
    raise FileError(path, cause)
