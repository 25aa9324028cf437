"""Logs of many sessions, read as the traces that the anticipator learns from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import DEFAULT_COLUMNS, Columns
from forecue.formats.entries import STATUSES, TimedEntry
from forecue.formats.sources import read_sessions
from forecue.procedure.traces import Step, Trace
from forecue.tables.files import label_key, quote
from forecue.tables.headings import keyword

__all__ = ["Columns", "read_traces"]


def read_traces(path: Path | str, columns: Columns = DEFAULT_COLUMNS) -> list[Trace]:
    """Return what was done in each session, with sessions in the file's order."""
    path = Path(path)
    sessions = read_sessions(path, replace(columns, kind="actions"), to_replay=False)
    actions = _usual_spellings(entry.action for entries in sessions.values() for entry in entries)
    scenarios = _usual_spellings(e.scenario for entries in sessions.values() for e in entries)
    traces = []
    for session, entries in sessions.items():
        steps = tuple(
            Step(actions[entry.action], entry.start_s, entry.end_s)
            for entry in entries
            if entry.action and (not entry.status or _was_done(entry.status))
        )
        # Where a team shares the work, no one person is the session's participant.
        people = {entry.participant for entry in entries} - {""}
        participant = people.pop() if len(people) == 1 else None
        if steps:
            traces.append(Trace(session, steps, participant, _scenario(path, entries, scenarios)))
    if not traces:
        raise FileError(
            path, "no action in the file was done. Check its action and status columns."
        )
    return traces


def _was_done(status: str) -> bool:
    return STATUSES.get(keyword(status), "done") == "done"


def _usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """Map ``Shock`` and ``shock.`` to ``shock``, if that is how the file most often writes it."""
    usual: dict[str, str] = {}
    ranked = Counter(labels).most_common()
    return {label: usual.setdefault(label_key(label), label) for label, _ in ranked}


def _scenario(path: Path, entries: list[TimedEntry], spellings: dict[str, str]) -> str | None:
    scenario = None
    for entry in entries:
        if not entry.scenario:
            continue
        if scenario not in (None, spellings[entry.scenario]):
            cause = (
                f"session {quote(entry.session)} is in two scenarios, {quote(scenario or '')} and "
                f"{quote(entry.scenario)}. Give each session an id of its own, or name other "
                "columns with --session-column or --scenario-column."
            )
            raise FileError(path, cause, line=entry.line)
        scenario = spellings[entry.scenario]
    return scenario
