"""A table's time columns as seconds on each session's own clock."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.tables.dates import CLOCK, DateOrder, Timeline, clock_seconds, find_zone, parse_stamp
from forecue.tables.files import quote
from forecue.tables.headings import TIME_UNITS, TimeFormat
from forecue.tables.numerals import CellError, Numerals, is_blank, readings

_HOUR, _DAY = 3600, 24 * 3600
_SECONDS_IN = {"ms": 0.001, "s": 1, "min": 60, "h": _HOUR, "days": _DAY}
_UNIX_TIME = 1e9  # September 2001; no session lasts that long
_SERIAL_DAYS = (25_569, 73_051)  # how spreadsheets store the years 1970 to 2099
_MIDNIGHT_DROP = 8 * _HOUR  # a time of day this far below the one before is on the next day
_EARLIEST_SHIFT = 5 * _HOUR  # a stopwatch starts below 5:00, and a working day after it

_CLOCK = re.compile(rf"(?P<minus>[-\u2212])?{CLOCK}", re.IGNORECASE)
_WITH_UNIT = re.compile(r"(.*?[0-9])\s?([A-Za-z]*)")
_EXAMPLES = "Write seconds (75.5), mm:ss, hh:mm:ss or a date and time (2024-01-31 14:05:00)."

# Given a cell and the time that came before it in its session, return its seconds.
_Parser = Callable[[str, float | None], float]


@dataclass(frozen=True, slots=True)
class Times:
    starts: list[float]
    ends: list[float | None]


@dataclass(frozen=True)
class TimeCells:
    """The start and end of each row, as written. A column has one style, set by its first cell."""

    path: Path
    separator: str
    lines: Sequence[int]
    sessions: Sequence[str]
    starts: Sequence[str]
    ends: Sequence[str]
    start_format: TimeFormat | None
    end_format: TimeFormat | None
    columns: Columns

    def read(self) -> Times:
        first = self.starts[0]
        if _CLOCK.fullmatch(first):
            return self._clocks()
        if not readings(first) and (parse_stamp(first, "dmy") or parse_stamp(first, "mdy")):
            return self._dates()
        if self.columns.date_order == "ymd" and parse_stamp(first, "ymd"):
            return self._dates()
        return self._numbers()

    def _parse(self, start_parser: _Parser, end_parser: _Parser) -> Times:
        times = Times([], [])
        latest: dict[str, float] = {}
        try:
            for session, start, end in zip(self.sessions, self.starts, self.ends, strict=True):
                latest[session] = seconds = start_parser(start, latest.get(session))
                times.starts.append(seconds)
                times.ends.append(None if is_blank(end) else end_parser(end, seconds))
        except CellError as error:
            raise FileError(self.path, str(error), line=self.lines[len(times.ends)]) from None
        return times

    def _from_first_event(self, times: Times, unless_before: float = -math.inf) -> Times:
        origins: dict[str, float] = {}
        for session, start in zip(self.sessions, times.starts, strict=True):
            if start < origins.get(session, math.inf):
                origins[session] = start
        shifts = [0 if 0 <= (at := origins[name]) < unless_before else at for name in self.sessions]
        return Times(
            [since(shift, start) for shift, start in zip(shifts, times.starts, strict=True)],
            [
                None if end is None else since(shift, end)
                for shift, end in zip(shifts, times.ends, strict=True)
            ],
        )

    def _ask(self, doubt: str, formats: tuple[TimeFormat, TimeFormat]) -> FileError:
        options = " or ".join(f"--time-format {choice}" for choice in formats)
        cause = f"{quote(self.starts[0])} could be {doubt}. Say which with {options}."
        return FileError(self.path, cause, line=self.lines[0])

    @cached_property
    def _numerals(self) -> Numerals:
        return Numerals(chain(self.starts, self.ends), self.separator, self.columns.decimal)

    def _numbers(self) -> Times:
        unit = self.start_format
        if unit is None and max(readings(self.starts[0]).values(), default=0) > 100 * _UNIX_TIME:
            unit = "ms"
        # Without a comma or semicolon in sight, every point is a decimal point.
        plain = self.separator != ";" and self.columns.decimal != "comma"
        plain = plain and not any("," in cell for cell in chain(self.starts, self.ends))
        times = self._parse(
            partial(self._number, _SECONDS_IN.get(unit or "s", 1), plain),
            partial(self._number, _SECONDS_IN.get(self.end_format or unit or "s", 1), plain),
        )
        low, high = min(times.starts), max(times.starts)
        serials = _SERIAL_DAYS[0] < low and high < _SERIAL_DAYS[1]
        if unit is None and (serials or (0 < high < 1 and len(times.starts) > 2)):
            raise self._ask("seconds, or days as a spreadsheet stores them", ("s", "days"))
        if low >= _UNIX_TIME or unit == "days":
            return self._from_first_event(times, unless_before=_HOUR)
        return times

    def _number(self, scale: float, plain: bool, cell: str, _after: float | None) -> float:
        try:
            value = float(cell) if plain and "_" not in cell else math.nan
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            parts = _WITH_UNIT.fullmatch(cell)
            number, word = parts.groups() if parts else (cell, "")
            if word:
                scale = _SECONDS_IN.get(TIME_UNITS.get(word.lower(), ""), math.nan)
            if math.isnan(scale) or not readings(number):
                raise self._not_a_time(cell)
            value = self._numerals.read(number)
        if abs(seconds := value * scale) > 100 * _UNIX_TIME:
            raise CellError(f"{quote(cell)} is too large for a time. Check --time-format.")
        # A spreadsheet's days carry about a millisecond of precision.
        return seconds if scale == 1 else round(seconds, 3 if scale == _DAY else 6)

    def _not_a_time(self, cell: str) -> CellError:
        if not cell:
            return CellError("the row has no time. Fill it in, or delete the row.")
        if cell == self.starts[0]:
            return CellError(f"{quote(cell)} is not a time. {_EXAMPLES}")
        return CellError(
            f"{quote(cell)} is not a time in the style of the first, {quote(self.starts[0])}. "
            "Correct it."
        )

    def _clocks(self) -> Times:
        clocks = [clock for cell in set(self.starts) if (clock := _CLOCK.fullmatch(cell))]
        style = self.start_format if self.start_format in ("mm:ss", "hh:mm") else None
        if style is None and not any(any(c.group("half", "fraction", "minus")) for c in clocks):
            self._check_clear(clocks)
        wraps = style == "hh:mm" or all(clock["third"] or clock["half"] for clock in clocks)
        wraps = wraps and style != "mm:ss" and max(map(clock_seconds, clocks)) < _DAY
        wraps = wraps and not any(clock["minus"] for clock in clocks)
        # A spreadsheet takes a typed 1:30 for half past one, and saves it as 01:30:00.
        padded = style == "mm:ss" and all(clock["third"] in (None, "00") for clock in clocks)
        parser = partial(self._clock, style == "hh:mm", padded, wraps)
        times = self._parse(parser, parser)
        return self._from_first_event(times, unless_before=_HOUR) if wraps else times

    def _check_clear(self, clocks: list[re.Match[str]]) -> None:
        as_hours = {clock.string: clock_seconds(clock) for clock in clocks}
        first, low, high = as_hours[self.starts[0]], min(as_hours.values()), max(as_hours.values())
        thirds = {clock["third"] for clock in clocks}
        if (thirds == {None} and first >= _EARLIEST_SHIFT and high < _DAY) or (
            thirds == {"00"} and first < _EARLIEST_SHIFT and high - low > _HOUR
        ):
            raise self._ask("minutes and seconds, or hours and minutes", ("mm:ss", "hh:mm"))

    def _clock(
        self, hours_first: bool, padded: bool, wraps: bool, cell: str, after: float | None
    ) -> float:
        if not (clock := _CLOCK.fullmatch(cell)):
            raise self._not_a_time(cell)
        if clock["minus"]:
            return -self._clock(hours_first, padded, False, cell[1:], None)
        if padded or not (hours_first or clock["third"] or clock["half"]):
            seconds = float(f"{clock['second']}.{clock['fraction'] or 0}")
            return round(int(clock["first"]) * 60 + seconds, 6)
        seconds = round(clock_seconds(clock), 6)
        if not wraps or after is None:
            return seconds
        if after % _DAY // _HOUR == 12 and seconds // _HOUR == 1:
            raise CellError(f"{quote(cell)} follows 12 o'clock. Add am or pm, or use 24 hours.")
        return _near(after, seconds)

    def _dates(self) -> Times:
        """Read in each order that fits. Orders that give the same seconds need no choice."""
        orders: list[DateOrder] = ["dmy", "mdy"]
        if self.columns.date_order or self.starts[0][:4].isdigit():
            orders = [self.columns.date_order or "ymd"]
        results: list[Times] = []
        faults: list[tuple[int, FileError]] = []
        for order in orders:
            parser = partial(self._date, order, Timeline(find_zone(self.columns.time_zone)))
            try:
                results.append(self._from_first_event(self._parse(parser, parser)))
            except FileError as fault:
                faults.append((self._rows_that_fit(order), fault))
        if not results:
            raise max(faults, key=lambda fault: fault[0])[1]
        if results[0] != results[-1]:
            one, other = (zip(times.starts, times.ends, strict=True) for times in results)
            at = next(at for at, (a, b) in enumerate(zip(one, other, strict=True)) if a != b)
            cause = (
                f"{quote(self.starts[at])} could have the day or the month first. "
                "Say which with --date-order dmy or --date-order mdy."
            )
            raise FileError(self.path, cause, line=self.lines[at])
        return results[0]

    def _rows_that_fit(self, order: DateOrder) -> int:
        misfits = (at for at, cell in enumerate(self.starts) if not parse_stamp(cell, order))
        return next(misfits, len(self.starts))

    def _date(self, order: DateOrder, timeline: Timeline, cell: str, after: float | None) -> float:
        if (moment := parse_stamp(cell, order)) is not None:
            return timeline.seconds(moment, after)
        if cell and self.columns.date_order:
            raise CellError(
                f"{quote(cell)} is not a date in the order {order}. Check --date-order."
            )
        raise self._not_a_time(cell)


def _near(before: float, time_of_day: float) -> float:
    return time_of_day + _DAY * math.ceil((before - _MIDNIGHT_DROP - time_of_day) / _DAY)


def ending_next_day(times: Times) -> Times:
    """Mend the ends of rows that have one date, that of their start, and run past midnight."""
    spans = zip(times.starts, times.ends, strict=True)
    ends = [end if end is None or end >= start else _near(start, end) for start, end in spans]
    return Times(times.starts, ends)


def since(origin: float, seconds: float) -> float:
    """Subtract, without the noise that floats as large as dates leave behind."""
    return round(seconds - origin, 6)


def is_clock(cell: str) -> bool:
    return _CLOCK.fullmatch(cell) is not None
