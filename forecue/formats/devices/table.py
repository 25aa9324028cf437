"""A table of CPR starts and stops: a row for each bout, or among the rows of an action log."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.devices.log import MAX_DEPTH_MM, MAX_RATE, DeviceLog, Shock, number
from forecue.formats.entries import TimedEntry, read_status
from forecue.formats.times import TimeCells
from forecue.procedure.cpr import Bout
from forecue.procedure.values import MAX_SESSION_S
from forecue.tables.headings import TIME_UNITS, heading, words_of
from forecue.tables.numerals import is_blank
from forecue.tables.reading import cell_text, read_table

DEVICE = "CPR table"

_CPR = r"(?:cpr|(?:chest)?compressions?)"
_START = r"(?:(?:re)?start(?:s|ed)?|begin|resumed?|on|from)"
_STOP = r"(?:stop(?:s|ped)?|end(?:s|ed)?|paused?|off|to)"
_STARTS = re.compile(f"{_CPR}{_START}|{_START}{_CPR}|handson")
_STOPS = re.compile(f"{_CPR}{_STOP}|{_STOP}{_CPR}|handsoff")
_SPANS = re.compile(_CPR)
_SHOCKS = re.compile(
    r"(?:administer|deliver)?(?:shock|defib|defibrillation)(?:delivered|given|aed)?\d*j?"
)
_HEADINGS = {
    "start": re.compile(f"(?:{_CPR}|bout)?{_START}{_CPR}?(?:time)?"),
    "stop": re.compile(f"(?:{_CPR}|bout)?{_STOP}{_CPR}?(?:time)?"),
    "rate": re.compile(f"(?:mean|average|avg)?{_CPR}?rate.*"),
    "depth": re.compile(f"(?:mean|average|avg)?{_CPR}?depth(?:mm)?"),
}
_BESIDE_BOUTS = re.compile(
    rf"|bout|cycle|no|number|id|duration|length|count|{_CPR}|compressor|rescuer|notes?|comments?|remarks?"
)
_LEAST_VALUE = 10  # a smaller depth is in centimetres or inches, and a smaller rate a second
_LEAST_BOUT_S = 2  # a shorter annotation marks a moment


class NoBoutsError(FileError):
    """The table's header is not that of a row for each bout."""


def is_about_cpr(label: str) -> bool:
    return any(pattern.fullmatch(_key(label)) for pattern in (_STARTS, _SPANS))


def log_of_entries(path: Path, entries: Iterable[TimedEntry]) -> DeviceLog:
    """Read the bouts and shocks of an action log. Two starts with no stop measure nothing."""
    bouts: list[Bout] = []
    unpaired = False
    shocks: list[Shock] = []
    start_s = None
    for entry in entries:
        key, end_s = _key(entry.action), entry.end_s
        if not 0 <= entry.start_s <= (end_s or entry.start_s) < MAX_SESSION_S:
            return DeviceLog(DEVICE, ())
        if not key or read_status(path, entry.line, entry.status) != "done":
            continue
        if _SPANS.fullmatch(key) and end_s and end_s - entry.start_s >= _LEAST_BOUT_S:
            bouts.append(Bout(start_s=entry.start_s, end_s=end_s))
        elif _STARTS.fullmatch(key) or _SPANS.fullmatch(key):
            unpaired |= start_s is not None
            start_s = entry.start_s
        elif _STOPS.fullmatch(key) and start_s is not None:
            bouts.append(Bout(start_s=start_s, end_s=entry.start_s))
            start_s = None
        elif _SHOCKS.fullmatch(key):
            joules = entry.dose.amount if entry.dose and entry.dose.unit == "J" else None
            shocks.append(Shock(entry.start_s, joules))
    return DeviceLog(DEVICE, () if unpaired else tuple(_merged(bouts)), tuple(shocks))


def read_bout_rows(path: Path, columns: Columns) -> DeviceLog:
    """Read a table of ``start`` and ``stop``, with ``rate`` and ``depth_mm`` if it has them."""
    try:
        table = read_table(path, lambda row: len(_places(row)), "", columns.sheet)
    except FileError:
        raise NoBoutsError(path, "it has no start and stop columns.") from None
    places = _places(table.header)
    lines, written = table.read_columns(places)
    cells = {role: list(map(cell_text, column)) for role, column in written.items()}
    for line, start, stop in zip(lines, cells["start"], cells["stop"], strict=True):
        if is_blank(start) or is_blank(stop):
            raise FileError(path, "a bout needs its start and its stop. Fill them in.", line=line)
    start_format, stop_format = (
        columns.time_format or TIME_UNITS.get(heading(table.header[places[role]]).unit)
        for role in ("start", "stop")
    )
    one_session = [""] * len(lines)
    times = TimeCells(
        path, table.separator, lines, one_session, cells["start"], cells["stop"],
        start_format, stop_format, columns,
    ).read()  # fmt: skip

    def value(role: str, row: int, most: float) -> float | None:
        if role not in cells or is_blank(cells[role][row]):
            return None
        cell, name = cells[role][row].removesuffix("mm"), table.header[places[role]]
        return number(path, name, cell, most, least=_LEAST_VALUE, line=lines[row])

    bouts = []
    for row, (start_s, end_s) in enumerate(zip(times.starts, times.ends, strict=True)):
        if end_s is None or not 0 <= start_s <= end_s < MAX_SESSION_S:
            cause = "this stops before it starts, or lies outside a session. Correct its times."
            raise FileError(path, cause, line=lines[row])
        rate, depth_mm = value("rate", row, MAX_RATE), value("depth", row, MAX_DEPTH_MM)
        bouts.append(Bout(start_s=start_s, end_s=end_s, rate=rate, depth_mm=depth_mm))
    return DeviceLog(DEVICE, tuple(_merged(bouts)))


def _places(header: list[str]) -> dict[str, int]:
    """Return no place where a column might say what each row is, unless a heading is of CPR."""
    names = [heading(cell).name for cell in header]
    places = {
        role: at
        for at, name in enumerate(names)
        for role, pattern in _HEADINGS.items()
        if pattern.fullmatch(name)
    }
    if not places.keys() >= {"start", "stop"}:
        return {}
    others = (name for at, name in enumerate(names) if at not in places.values())
    of_cpr = "depth" in places or "rate" in places or _SPANS.search(names[places["start"]])
    return places if of_cpr or all(map(_BESIDE_BOUTS.fullmatch, others)) else {}


def _merged(bouts: Iterable[Bout]) -> Iterator[Bout]:
    """Let no two overlap, as those of two rescuers may."""
    end_s = float("-inf")
    for bout in sorted(bouts, key=lambda each: each.start_s):
        if bout.end_s > max(end_s, bout.start_s):
            yield bout.model_copy(update={"start_s": max(bout.start_s, end_s)})
            end_s = bout.end_s


def _key(label: str) -> str:
    return "".join(words_of(label))
