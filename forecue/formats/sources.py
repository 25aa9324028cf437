"""Which reader a file needs, going by its name and, for ``.txt``, its first lines."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.entries import TimedEntry, group_sessions
from forecue.formats.sentences import as_utterances
from forecue.formats.subtitles import SUBTITLE_SUFFIXES, is_subtitles, read_subtitles
from forecue.formats.tabular import read_table_entries
from forecue.formats.transcripts import is_timed_text, read_json_transcript, read_timed_text
from forecue.tables.files import MAX_TEXT_BYTES, decode_lines, read_chunks, suffix_of
from forecue.tables.reading import TABLE_SUFFIXES

SUFFIXES = (*SUBTITLE_SUFFIXES, *TABLE_SUFFIXES, ".xes", ".eaf", ".json", ".docx")

_SAMPLED_LINES = 200


def read_sessions(path: Path, columns: Columns, *, to_replay: bool) -> dict[str, list[TimedEntry]]:
    """Return at least one session, each with at least one entry."""
    sessions = group_sessions(path, _read_entries(path, columns, to_replay), columns.only_session)
    if not sessions:
        raise FileError(path, "there are no events. Export the file again with its events.")
    return {name: as_utterances(entries) for name, entries in sessions.items()}


def first_lines(path: Path) -> list[str]:
    return list(islice(decode_lines(path, read_chunks(path, MAX_TEXT_BYTES)), _SAMPLED_LINES))


def _read_entries(path: Path, columns: Columns, to_replay: bool) -> Iterable[TimedEntry]:
    suffix = suffix_of(path)
    top = first_lines(path) if suffix == ".txt" and not columns.named() else []
    if suffix in SUBTITLE_SUFFIXES or is_subtitles(top):
        return read_subtitles(path, columns.kind)
    if suffix in (".json", ".docx") or is_timed_text(top):
        spoken = read_json_transcript(path) if suffix == ".json" else read_timed_text(path)
        as_actions = columns.kind == "actions"
        return (each._replace(action=each.text, text="") if as_actions else each for each in spoken)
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
