"""One session's speech or actions, read from a file as the events that the engine takes."""

from pathlib import Path

from pydantic import ValidationError

from forecue.errors import FileError
from forecue.formats.columns import DEFAULT_COLUMNS, Columns
from forecue.formats.entries import TimedEntry, read_status
from forecue.formats.sources import SUFFIXES, read_sessions
from forecue.formats.times import since
from forecue.procedure.events import ActionReported, SpeechHeard
from forecue.procedure.values import MAX_SESSION_S
from forecue.tables.files import listing

__all__ = ["RECORDING_SUFFIXES", "Columns", "read_recording"]

RECORDING_SUFFIXES = (*SUFFIXES, ".gz")


def read_recording(
    path: Path | str, columns: Columns = DEFAULT_COLUMNS
) -> list[SpeechHeard | ActionReported]:
    """Return the events in order of time. Ties keep the file's order."""
    path = Path(path)
    sessions = read_sessions(path, columns, to_replay=True)
    if len(sessions) > 1:
        cause = (
            f"the file holds {len(sessions):,} sessions: {listing(sessions)}. "
            "Pick one with --session."
        )
        raise FileError(path, cause)
    [entries] = sessions.values()
    return events_of(path, entries)


def events_of(path: Path, entries: list[TimedEntry]) -> list[SpeechHeard | ActionReported]:
    """A session with a time below zero starts then, so that every interval stays as it was."""
    entries = [entry for entry in entries if entry.action or entry.text]
    if entries and -MAX_SESSION_S < (origin := entries[0].start_s) < 0:
        entries = [
            entry._replace(
                start_s=since(origin, entry.start_s),
                end_s=None if entry.end_s is None else since(origin, entry.end_s),
            )
            for entry in entries
        ]
    return [_event(path, entry) for entry in entries]


def _event(path: Path, entry: TimedEntry) -> SpeechHeard | ActionReported:
    try:
        if entry.action:
            return ActionReported(
                time_s=entry.start_s,
                concept=entry.action,
                status=read_status(path, entry.line, entry.status),
                dose=entry.dose,
                evidence=entry.text,
            )
        return SpeechHeard(
            time_s=entry.start_s, end_s=entry.end_s, text=entry.text, speaker=entry.actor or None
        )
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "string_too_long":
            limit = fault["ctx"]["max_length"]
            cause = f"the {fault['loc'][0]} is over {limit:,} characters. Shorten or split it."
        else:
            cause = (
                f"the time {fault['input']:,.0f} s is outside a session, which runs from 0 to at "
                f"most {MAX_SESSION_S // 86_400} days. Correct it, or check --time-format."
            )
        raise FileError(path, cause, line=entry.line) from None
