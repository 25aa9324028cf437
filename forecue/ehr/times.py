"""Times and dates of birth, as health records write them."""

import calendar
import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache

from forecue.tables.dates import DateOrder, parse_stamp

YEARS = range(1800, 2300)  # MIMIC shifts its dates up to two centuries ahead

# HL7's spelling, and FHIR's where it stops short of a day.
_DIGITS = re.compile(
    r"(\d{4})(?:-?(\d\d)(?:(\d\d)(?:(\d\d)(\d\d)?(\d\d)?(?:\.\d+)?)?)?)?([+-]\d{4})?", re.ASCII
)
_SERIAL = re.compile(r"[1-5]\d{4}([.,]\d+)?", re.ASCII)  # 1927 to 2064
_EXCEL_EPOCH = datetime(1899, 12, 30)
_WHOLE_YEAR = re.compile(r"(?<!\d)(18|19|2[012])\d\d")
_SHORT_YEAR = re.compile(r"'?(\d\d)(\.0)?", re.ASCII)


def read_time(zone: tzinfo | None, written: str, order: DateOrder = "ymd") -> datetime | None:
    """Return a time at its local offset, or None for a blank or for what is no time."""
    try:
        digits = _DIGITS.fullmatch(written)
        moment = _from_digits(digits) if digits else parse_stamp(written[:60], order)
    except ValueError:
        return None
    if moment is None or moment.year not in YEARS:
        return None
    if str(moment.year) not in written:
        moment = moment.replace(year=_past_year(moment.date(), _tomorrow()))
    has_clock = digits[4] if digits else ":" in written
    if not moment.tzinfo:
        moment = moment.replace(tzinfo=zone if zone and has_clock else UTC)
    elif zone and has_clock and not moment.utcoffset():  # UTC says nothing of the local date
        moment = moment.astimezone(zone)
    return moment.replace(microsecond=0)


@lru_cache(maxsize=1 << 16)
def read_birth(
    written: str, order: DateOrder | None = None, born_by: date | None = None
) -> tuple[int | None, date | None]:
    """Return the year, and the day if it is beyond doubt. ``born_by`` bounds a two-digit year."""
    written = serial_date(written) or written
    born_by = min(born_by or date.max, _tomorrow())
    if short := _SHORT_YEAR.fullmatch(written):
        return _past_year(date(2000 + int(short[1]), 1, 1), born_by), None
    orders: list[DateOrder] = [order] if order else ["dmy", "mdy"]
    days = {time.date() for each in orders if (time := read_time(None, written, each))}
    digits = _DIGITS.fullmatch(written)
    if whole := _WHOLE_YEAR.search(written):
        is_day = len(days) == 1 and not (digits and not digits[3])
        return int(whole[0]), days.pop() if is_day else None
    days = {day.replace(year=_past_year(day, born_by)) for day in days}
    return (min(days).year, min(days) if len(days) == 1 else None) if days else (None, None)


def serial_date(cell: str) -> str | None:
    """Spell out a date that a spreadsheet saved as a number of days."""
    if not _SERIAL.fullmatch(cell):
        return None
    return (_EXCEL_EPOCH + timedelta(float(cell.replace(",", ".")))).isoformat()


def latest(*times: datetime | None) -> datetime | None:
    """The later local date wins, since a date alone is held as midnight in UTC."""
    return max(filter(None, times), key=lambda time: (time.date(), time), default=None)


def _past_year(day: date, last: date) -> int:
    """Return the latest year with a day's last two digits that does not put it after ``last``."""
    year = last.year - (last.year - day.year) % 100
    year -= 100 * ((year, day.month, day.day) > (last.year, last.month, last.day))
    return day.year if (day.month, day.day) == (2, 29) and not calendar.isleap(year) else year


def _tomorrow() -> date:
    """It is already that day somewhere."""
    return datetime.now(UTC).date() + timedelta(days=1)


def _from_digits(digits: re.Match[str]) -> datetime:
    """A year or a month stands for its last day, by which the event was surely known."""
    year, month, day, hour, minute, second, offset = digits.groups("")
    month = month or "12"
    day = day or str(calendar.monthrange(int(year), int(month))[1])
    clock = f"{hour or '00'}:{minute or '00'}:{second or '00'}"
    return datetime.fromisoformat(f"{year}-{month}-{day}T{clock}{offset}")
