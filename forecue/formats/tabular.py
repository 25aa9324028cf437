"""Logs and transcripts kept as tables, BORIS exports among them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress, repeat
from pathlib import Path
from typing import TYPE_CHECKING

from forecue.errors import FileError
from forecue.formats.action_cells import answer_in, modifier_places, with_modifiers
from forecue.formats.columns import Columns, find_roles
from forecue.formats.elan_tables import is_elan_header, is_elan_row, read_elan_table
from forecue.formats.entries import STATUSES, TimedEntry
from forecue.formats.times import TimeCells, Times, ending_next_day, is_clock
from forecue.tables.files import listing, quote, stem_of
from forecue.tables.headings import TIME_UNITS, Heading, TimeFormat, heading, keyword
from forecue.tables.numerals import is_blank
from forecue.tables.reading import Table, cell_text, read_table

if TYPE_CHECKING:
    from forecue.procedure.values import Dose

_TEXT_ROLES = "action", "text", "actor", "participant", "scenario", "status", "transition"
_DOSE_ROLES = "dose", "unit", "route"
_NO_HEADER = (
    "no column holds actions or speech. Add a header row such as start_s,action or start_s,text, "
    "or name the column with --action-column or --text-column."
)


def read_table_entries(path: Path, columns: Columns, *, to_replay: bool) -> Iterator[TimedEntry]:
    """Read a log. One to replay needs times and keeps doses; any other can do without both."""

    def score(row: list[str]) -> int:
        if not columns.named() and is_elan_row(row):
            return 1
        if sum(map(is_clock, row)) > 1:  # a row of data, though its tier be called "Speech"
            return 0
        places = find_roles(row, columns)
        known = {"action", "text", *columns.named()} & places.keys() or is_elan_header(row)
        return max(1, len(places)) if known else 0

    table = read_table(path, score, _NO_HEADER, columns.sheet)
    if not columns.named() and _is_from_elan(table):
        return read_elan_table(table, columns)
    places = _places(table, columns, to_replay)
    log = _Log(table, columns, places, *table.read_columns(places))
    log.check_filled()
    if "action" in places:
        log.apply_modifiers()
        log.apply_answers("done", means_done=True)
        log.apply_answers("omitted", means_done=False)
        log.drop_untimed_omissions()
    sessions = log.sessions()
    times = log.times(sessions, required=to_replay)
    log.check_sessions_are_apart(sessions, times)
    log.drop_rounds_within(sessions)
    dosed = to_replay and "action" in places and log.cells.keys() & _DOSE_ROLES
    doses = log.doses() if dosed else repeat(None)
    texts = [log.texts(role) for role in _TEXT_ROLES]
    return map(TimedEntry, log.lines, sessions, times.starts, times.ends, *texts, doses)


def _is_from_elan(table: Table) -> bool:
    """ELAN's rows have no header, so words above them head some other table."""
    if not is_elan_row(table.header):
        return is_elan_header(table.header)
    for line, row in table.above:
        if sum(map(bool, row)) > 3 and not any(cell[:1].isdigit() for cell in row):
            cause = f"the first row holds {listing(row)}, but {_NO_HEADER}"
            raise FileError(table.path, cause, line=line)
    return True


def _places(table: Table, columns: Columns, to_replay: bool) -> dict[str, int]:
    places = find_roles(table.header, columns)
    if columns.kind == "speech" or (columns.text and not columns.action and not columns.kind):
        places.pop("action", None)
    needed = [role for role in columns.named() if role != "action" or columns.kind != "speech"]
    if columns.kind or not places.keys() & {"action", "text"}:
        needed.append("text" if columns.kind == "speech" else "action")
    if to_replay:
        needed.append("start")
    for role in needed:
        if role not in places:
            named = columns.named().get(role)
            what = f"column {quote(named)}" if named else f"{role} column"
            cause = (
                f"there is no {what} among {listing(filter(None, table.header))}. "
                f"Name the right one with --{role}-column."
            )
            raise FileError(table.path, cause, line=table.header_line)
    return places | modifier_places(table.header)


@dataclass(frozen=True, slots=True)
class _Log:
    table: Table
    columns: Columns
    places: dict[str, int]
    lines: list[int]
    cells: dict[str, list[str]]

    def texts(self, role: str) -> Iterable[str]:
        if role not in self.cells:
            return repeat("", len(self.lines))
        # Labels repeat, so each is cleaned once and all its rows share one string.
        cleaned = {cell: cell_text(cell) for cell in set(self.cells[role])}
        return map(cleaned.__getitem__, self.cells[role])

    def check_filled(self) -> None:
        """Transcripts have silent rows. One at the very end is what a cut leaves."""
        said = [self.cells[role] for role in ("action", "text") if role in self.cells]
        for role in ("session",) if "text" in self.cells else ("session", "action"):
            cells = self.cells.get(role, [])
            if "" in cells and any(cells):
                raise self._unfilled(role, cells.index(""))
        if not any(cells[-1] for cells in said):
            raise self._unfilled("action" if "action" in self.cells else "text", -1)

    def _unfilled(self, role: str, at: int) -> FileError:
        cause = (
            f"the row has nothing under {quote(self.table.header[self.places[role]])}. "
            "Fill it in or delete the row. If the file is cut off, copy it again."
        )
        return FileError(self.table.path, cause, line=self.lines[at])

    def apply_modifiers(self) -> None:
        """BORIS keeps what a behaviour was about, such as the drug and its dose, beside it."""
        if modifiers := [self.texts(role) for role in modifier_places(self.table.header)]:
            rows = list(zip(self.texts("action"), *modifiers, strict=True))
            read = {row: with_modifiers(row[0], row[1:]) for row in set(rows)}
            self.cells["action"] = [read[row][0] for row in rows]
            doses = zip(self.texts("dose"), rows, strict=True)
            self.cells["dose"] = [dose or read[row][1] for dose, row in doses]

    def apply_answers(self, role: str, *, means_done: bool) -> None:
        """Read a column of yes and no. Beside ticks, an empty cell is a no."""
        answers = {cell: answer_in(cell) for cell in set(self.cells.get(role, ()))}
        if set(answers.values()) <= {None}:  # it holds something else, such as times
            return
        blank = means_done and True not in answers.values()
        statuses = list(self.texts("status"))
        for at, cell in enumerate(self.cells[role]):
            if (answer := blank if is_blank(cell) else answers[cell]) is None:
                name = quote(self.table.header[self.places[role]])
                cause = f"{quote(cell)} under {name} is neither yes nor no. Write one of them."
                raise FileError(self.table.path, cause, line=self.lines[at])
            if answer != means_done and STATUSES.get(keyword(statuses[at]), "done") == "done":
                statuses[at] = "negated"
        self.cells["status"] = statuses

    def drop_untimed_omissions(self) -> None:
        """A checklist gives no time for what never happened."""
        if self.cells.keys() >= {"start", "status"}:
            rows = zip(self.cells["start"], self.cells["status"], strict=True)
            kept = [not is_blank(at) or STATUSES.get(keyword(s)) != "negated" for at, s in rows]
            if any(kept):
                self.lines[:] = list(compress(self.lines, kept))
                for role, cells in self.cells.items():
                    self.cells[role] = list(compress(cells, kept))

    def sessions(self) -> list[str]:
        if any(self.cells.get("session", ())):
            return list(self.texts("session"))
        # BORIS names the observation in the lines above its table.
        above = (row for _, row in self.table.above if keyword(row[0]) == "observationid")
        name = next((cell_text(row[1]) for row in above if len(row) > 1), "")
        return [name or stem_of(self.table.path)] * len(self.lines)

    def _heading(self, role: str) -> Heading:
        return heading(self.table.header[self.places[role]] if role in self.places else "")

    def check_sessions_are_apart(self, sessions: list[str], times: Times) -> None:
        """A clock that restarts with each participant suggests that each has a trial 1."""
        if self.columns.session or self._heading("participant").name in (
            "",
            "resource",
            "orgresource",
        ):
            return
        latest: dict[str, tuple[str, float]] = {}
        rows = zip(self.lines, sessions, self.texts("participant"), times.starts, strict=True)
        for line, session, participant, start in rows:
            earlier, before = latest.get(session, ("", 0))
            if earlier and participant and participant != earlier and start < before:
                cause = (
                    f"time goes back where {quote(participant)} follows {quote(earlier)}, so this "
                    "may be another session. Name a column with one id for each session with "
                    "--session-column. If it is one session, sort the rows by time."
                )
                raise FileError(self.table.path, cause, line=line)
            latest[session] = participant, start

    def drop_rounds_within(self, sessions: list[str]) -> None:
        """A study's round is its scenario, but a round of compressions is not."""
        guessed = self._heading("scenario").name == "round" and not self.columns.scenario
        if guessed and _varies_within(sessions, self.cells["scenario"]):
            del self.cells["scenario"]

    def times(self, sessions: list[str], *, required: bool) -> Times:
        starts = self.cells.get("start", [])
        if not required and not any(starts):
            counts: dict[str, int] = {}
            order: list[float] = []
            for session in sessions:
                counts[session] = counts.get(session, -1) + 1
                order.append(float(counts[session]))
            return Times(order, [None] * len(order))
        ends = self.cells.get("end") or [""] * len(starts)
        dates = self.cells.get("date")
        if dates and all(dates) and is_clock(starts[0]) and _varies_within(sessions, dates):
            return ending_next_day(
                self._read_times(sessions, _dated(dates, starts), _dated(dates, ends))
            )
        return self._read_times(sessions, starts, ends)

    def _read_times(self, sessions: list[str], starts: list[str], ends: list[str]) -> Times:
        formats = self._time_format("start"), self._time_format("end")
        table = self.table
        return TimeCells(
            table.path, table.separator, self.lines, sessions, starts, ends, *formats, self.columns
        ).read()

    def _time_format(self, role: str) -> TimeFormat | None:
        if self.columns.time_format or role not in self.places:
            return self.columns.time_format
        if self._is_from_whisper():
            return "ms"
        on_the_wall = self._heading(role).name in ("clock", "clocktime", "timeofday")
        return TIME_UNITS.get(self._heading(role).unit, "hh:mm" if on_the_wall else None)

    def _is_from_whisper(self) -> bool:
        """Whisper's TSV counts in milliseconds and does not say so."""
        if self.table.header != ["start", "end", "text"]:
            return False
        spans = list(zip(self.cells["start"], self.cells["end"], strict=True))
        if not all(cell.isdecimal() and len(cell) < 10 for span in spans for cell in span):
            return False
        return sum(int(end) - int(start) for start, end in spans) >= 200 * len(spans)

    def doses(self) -> "list[Dose | None]":
        """What is more than a plain dose also stays as written, in the action's evidence."""
        from forecue.formats.doses import Doses

        reader = Doses(set(self.texts("dose")), self.table.separator, self.columns.decimal)
        unit = re.sub(r"(?<=.)(kg|min)", r"/\1", self._heading("dose").unit)
        rows = list(zip(*map(self.texts, _DOSE_ROLES), strict=True))
        doses = {row: reader.read(row[0], row[1], row[2], unit) for row in set(rows)}
        evidence = list(self.texts("text"))
        for at, (action, row) in enumerate(zip(self.texts("action"), rows, strict=True)):
            written = " ".join(cell for cell in row if not is_blank(cell))
            if action and written and keyword(written) != keyword(str(doses[row] or "")):
                evidence[at] = f"{evidence[at] or action} ({written})"
        self.cells["text"] = evidence
        return [doses[row] for row in rows]


def _varies_within(sessions: list[str], cells: list[str]) -> bool:
    return len(set(zip(sessions, cells, strict=True))) > len(set(sessions))


def _dated(dates: list[str], clocks: list[str]) -> list[str]:
    return [
        f"{date.removesuffix(' 00:00:00')} {clock}" if is_clock(clock) else clock
        for date, clock in zip(dates, clocks, strict=True)
    ]
