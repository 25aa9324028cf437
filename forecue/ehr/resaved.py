"""Undoes what a spreadsheet or pandas does to a table's dates and ids."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from forecue.ehr.builder import RecordBuilder, whole_number
from forecue.ehr.sheets import Cells, Sheet
from forecue.ehr.times import serial_date
from forecue.errors import FileError
from forecue.tables.dates import DateOrder
from forecue.tables.files import quote


def date_order(sheet: Sheet, builder: RecordBuilder, *columns: str) -> DateOrder:
    """The table's own dates settle it, where some can be read in just one way."""
    order, doubt = _evident_order(sheet, builder, columns)
    if doubt and not order:
        cause = (
            f"{quote(doubt[1])} could have the day or the month first, going by the other "
            "dates. Say which with --date-order dmy or --date-order mdy."
        )
        raise FileError(sheet.path, cause, line=doubt[0])
    return order or "dmy"


def evident_order(sheet: Sheet, builder: RecordBuilder, *columns: str) -> DateOrder | None:
    """Return the order of day and month if the table shows it, for dates that can do without."""
    return _evident_order(sheet, builder, columns)[0]


def _evident_order(
    sheet: Sheet, builder: RecordBuilder, columns: tuple[str, ...]
) -> tuple[DateOrder | None, tuple[int, str] | None]:
    """Also return the line and the text of the first date that is in doubt without it."""
    if builder.options.date_order:
        return builder.options.date_order, None
    fits: set[DateOrder] = set()
    doubt = None
    cells = ((line, cell) for line, row in sheet.rows(*columns, "") for cell in row if cell)
    for line, cell in cells:
        day_first, month_first = (builder.time(cell, order) for order in ("dmy", "mdy"))
        if day_first and month_first and day_first != month_first:
            doubt = doubt or (line, cell)
        elif day_first != month_first:
            fits.add("dmy" if day_first else "mdy")
            doubt = doubt or ((line, cell) if len(fits) > 1 else None)
    return fits.pop() if len(fits) == 1 else None, doubt


def standard_rows(
    sheet: Sheet, builder: RecordBuilder, *columns: str
) -> Iterator[tuple[int, Cells]]:
    """Yield a data model's rows as it defines them: years first, and ids that join, 5 for 5.0."""
    dates = [name for name in columns if name.endswith(("date", "time"))]
    order = cache(lambda: date_order(sheet, builder, *dates))

    @lru_cache(maxsize=1 << 16)
    def year_first(cell: str) -> str:
        if not cell or cell[:4].isdigit():
            return serial_date(cell) or cell
        time = builder.time(cell, order())
        return (time if ":" in cell else time.date()).isoformat() if time else ""

    repairs: list[tuple[int, Callable[[str], str]]] = [
        (at, year_first if name in dates else whole_number)
        for at, name in enumerate(columns)
        if sheet.has(name) and (name in dates or name.endswith(("_id", "_version")))
    ]
    for line, row in sheet.rows(*columns):
        cells = list(row)
        for at, repair in repairs:
            cells[at] = repair(cells[at])
        yield line, cells
