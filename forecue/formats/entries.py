"""What every format is read into: timed entries, grouped into sessions."""

from collections import defaultdict, deque
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from forecue.errors import FileError
from forecue.tables.files import label_key, listing, quote
from forecue.tables.headings import find_named, keyword

if TYPE_CHECKING:
    from forecue.procedure.values import Dose, Status

STATUSES: "dict[str, Status]" = {
    **dict.fromkeys(["", "done", "given", "performed", "ok", "point"], "done"),
    **dict.fromkeys(["yes", "y", "true"], "done"),
    **dict.fromkeys(["start", "started", "complete", "completed"], "done"),
    **dict.fromkeys(["ordered", "order", "requested"], "ordered"),
    **dict.fromkeys(["prepare", "prepared"], "prepare"),
    **dict.fromkeys(["negated", "no", "notdone", "notgiven", "withheld", "missed"], "negated"),
    **dict.fromkeys(["n", "false", "omitted", "skipped", "notperformed"], "negated"),
    "mentioned": "mentioned",
}

_OPENS = {"start", "started"}
_STOPS = {"stop", "stopped", "end"}
_ABORTS = {"ateabort", "piabort"}
_CLOSES = {"complete", "completed", *_STOPS, *_ABORTS}
# The transitions of the XES standard life cycle at which nobody starts or finishes anything.
_CLERICAL = {
    *("schedule", "assign", "reassign", "suspend", "resume"),
    *("withdraw", "autoskip", "manualskip"),
}


class TimedEntry(NamedTuple):
    """One row, cue or annotation. Text that the file does not give is empty."""

    line: int | None  # JSON has none
    session: str
    start_s: float
    end_s: float | None = None
    action: str = ""
    text: str = ""
    actor: str = ""  # who spoke or acted
    participant: str = ""
    scenario: str = ""
    status: str = ""
    transition: str = ""  # where the start and the end of an action are separate entries
    dose: "Dose | None" = None
    instance: str = ""  # tells apart two runs of one action that overlap


def group_sessions(
    path: Path, entries: Iterable[TimedEntry], only: str | None
) -> dict[str, list[TimedEntry]]:
    """Return sessions in the file's order, each sorted by start. Ties keep the file's order."""
    sessions: dict[str, list[TimedEntry]] = defaultdict(list)
    for entry in entries:
        if entry.end_s is not None and entry.end_s < entry.start_s:
            cause = "this ends before it starts. Correct one of the two times."
            raise FileError(path, cause, line=entry.line)
        sessions[entry.session].append(entry)
    names = list(sessions)
    if only is not None and names:
        if (at := find_named(names, only)) is None:
            cause = f"there is no session {quote(only)}. Give --session one of {listing(names)}."
            raise FileError(path, cause)
        names = [names[at]]
    return {
        name: joined
        for name in names
        if (joined := _join_transitions(path, sorted(sessions[name], key=attrgetter("start_s"))))
    }


def _join_transitions(path: Path, entries: list[TimedEntry]) -> list[TimedEntry]:
    """Make one entry of each start and the end that belongs to it."""
    joined: list[TimedEntry] = []
    running: dict[tuple[str, str, str], deque[int]] = defaultdict(deque)
    for entry in entries:
        if not (entry.transition or entry.status) or not entry.action:
            joined.append(entry)
            continue
        transition = keyword(entry.transition or entry.status)
        started = running[label_key(entry.action), label_key(entry.actor), entry.instance]
        if transition in _OPENS:
            started.append(len(joined))
            joined.append(entry)
        elif transition in _CLOSES and started:
            at = started.popleft()
            joined[at] = joined[at]._replace(end_s=entry.start_s)
        elif transition in _STOPS:
            cause = f"{quote(entry.action)} stops without having started. Add its start."
            raise FileError(path, cause, line=entry.line)
        elif transition not in _CLERICAL and transition not in _ABORTS:
            joined.append(entry)
    return joined


def read_status(path: Path, line: int | None, word: str) -> "Status":
    if status := STATUSES.get(keyword(word)):
        return status
    cause = (
        f"{quote(word)} is not a status. Use {', '.join(dict.fromkeys(STATUSES.values()))}, "
        "or rename the column if it means something else."
    )
    raise FileError(path, cause, line=line)
