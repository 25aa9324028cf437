"""Dates with times, in any common spelling, as seconds on one line of time."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal

from forecue.errors import ForecueError
from forecue.tables.files import quote
from forecue.tables.numerals import CellError

DateOrder = Literal["dmy", "mdy", "ymd"]


CLOCK = (
    r"(?P<first>[0-9]{1,5}):(?P<second>[0-5]?[0-9])(?::(?P<third>[0-5]?[0-9]))?"
    r"(?:[.,](?P<fraction>[0-9]{1,12}))?(?:\s?(?P<half>[ap])\.?m\.?)?"
)
_STAMP = re.compile(
    rf"(?P<date>.{{6,30}}?)(?:(?:,?\s+|T){CLOCK}"
    r"\s?(?P<utc>Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<hours>[01]?[0-9]):?(?P<minutes>[0-5][0-9])?)?)?",
    re.IGNORECASE,
)
_CLEAR_LAYOUTS = (
    "%Y %m %d",
    *(
        f"{weekday}{day_and_month} {year}"
        for weekday in ("", "%a ", "%A ")
        for day_and_month in ("%d %b", "%d %B", "%b %d", "%B %d")
        for year in ("%Y", "%y")
    ),
)
_LAYOUTS: dict[DateOrder, tuple[str, ...]] = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "ymd": ("%y %m %d",),
}
_EPOCH = datetime(1970, 1, 1)


def clock_seconds(clock: re.Match[str]) -> float:
    """Return a match of ``CLOCK`` in seconds, reading its first number as hours."""
    hours, minutes, seconds, fraction, half = clock.group(
        "first", "second", "third", "fraction", "half"
    )
    hour = int(hours) if not half else int(hours) % 12 + (12 if half in "pP" else 0)
    return hour * 3600 + int(minutes) * 60 + float(f"{seconds or 0}.{fraction or 0}")


def parse_stamp(cell: str, order: DateOrder) -> datetime | None:
    """Return the date and time in a cell, or None if it holds none in this order."""
    if cell[4:5] == "-":  # fromisoformat would also take a plain number such as 20240102
        try:
            return datetime.fromisoformat(cell)
        except ValueError:
            pass
    stamp = _STAMP.fullmatch(cell)
    day = _parse_date(stamp["date"], order) if stamp else None
    if stamp is None or day is None or stamp["first"] is None:
        return day
    if (seconds := clock_seconds(stamp)) >= 24 * 3600:
        return None
    moment = day + timedelta(seconds=seconds)
    if not stamp["utc"] and not stamp["sign"]:
        return moment
    offset = timedelta(hours=int(stamp["hours"] or 0), minutes=int(stamp["minutes"] or 0))
    return moment.replace(tzinfo=timezone(-offset if stamp["sign"] == "-" else offset))


@lru_cache(maxsize=16_384)
def _parse_date(text: str, order: DateOrder) -> datetime | None:
    parts = " ".join(re.split(r"[\s/.,-]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))).strip()
    for layout in (*_LAYOUTS[order], *_CLEAR_LAYOUTS):
        try:
            return datetime.strptime(parts, layout)
        except ValueError:
            continue
    return None


def find_zone(name: str | None) -> tzinfo | None:
    if name is None:
        return None
    if name.upper() == "UTC":
        return UTC
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        cause = f"{quote(name)} is not a time zone. Give --time-zone a name such as Europe/London."
        raise ForecueError(cause) from None


class Timeline:
    """Turns the dates of one file into seconds since 1970, across offsets and clock changes."""

    def __init__(self, zone: tzinfo | None) -> None:
        self._zone = zone
        self._has_offsets: bool | None = None

    def seconds(self, moment: datetime, after: float | None) -> float:
        """``after`` is the time before this one, which settles an hour that happens twice."""
        has_offset = moment.tzinfo is not None
        if self._zone is None:
            if self._has_offsets is (not has_offset):
                raise CellError(
                    "some times have a UTC offset and some have none. "
                    "Say where those without one were taken, as in --time-zone Europe/London."
                )
            self._has_offsets = has_offset
        if has_offset:
            return moment.timestamp()
        if self._zone is None:
            return (moment - _EPOCH).total_seconds()
        early = moment.replace(tzinfo=self._zone).timestamp()
        late = moment.replace(tzinfo=self._zone, fold=1).timestamp()
        if late < early:
            raise CellError(
                f"{moment} never happened in {self._zone}: the clocks went forward. "
                "Correct the time or --time-zone."
            )
        return late if after is not None and early < after else early
