"""Turns a workbook into rows of text, in the child process that ``workbooks`` starts.

Calamine allocates whatever a file asks for, and aborts the process when it cannot: a few kilobytes
can name one long text in a million cells. Here that ends this process, and not a live session.
"""

import io
import marshal
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import islice

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from python_calamine import CellError as FormulaError

from forecue.errors import ForecueError
from forecue.tables.files import MAX_TEXT_BYTES, MEGABYTE, listing, quote
from forecue.tables.headings import find_named

MAX_SHEET_CELLS = 15_000_000
TOO_MUCH = (
    "the workbook is damaged, or unpacks to far more than its size suggests. "
    "Copy the table into a new workbook, or save it as CSV."
)

_BASE_MEMORY = 768 * MEGABYTE  # a sheet's whole rectangle, at 32 bytes a cell
_MEMORY_PER_BYTE = 100
_MOST_MEMORY = 4096 * MEGABYTE
_ROWS_AT_ONCE = 500


def too_wide(height: int, width: int) -> str | None:
    if height * width <= MAX_SHEET_CELLS:
        return None
    return (
        f"the cells span {height:,} rows and {width:,} columns, over the limit of "
        f"{MAX_SHEET_CELLS:,}. Delete stray cells outside the table, or split it."
    )


def read_capped(content: bytes, only: str) -> dict[str, list[bytes]]:
    """Cap this process's memory for good, and return each sheet's rows in marshalled batches."""
    _limit_memory(len(content))
    try:
        return _sheets(content, only)
    except MemoryError:
        raise ForecueError(TOO_MUCH) from None


def _sheets(content: bytes, only: str) -> dict[str, list[bytes]]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
        and (only or sheet.visible == SheetVisibleEnum.Visible)
    ]
    if only:
        if (at := find_named(names, only)) is None:
            cause = f"there is no sheet {quote(only)}. Give --sheet one of {listing(names)}."
            raise ForecueError(cause)
        names = [names[at]]
    sheets: dict[str, list[bytes]] = {name: [] for name in names}
    size = 0
    for name, batches in sheets.items():
        rows = _rows(book, name)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            batches.append(marshal.dumps(batch))
            if (size := size + len(batches[-1])) > MAX_TEXT_BYTES:
                raise MemoryError
    return sheets


def _rows(book: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end is None:
        return
    if cause := too_wide(sheet.end[0] + 1, sheet.end[1] + 1):
        raise ForecueError(cause)
    for row in sheet.iter_rows(preserve_errors=True):
        yield [_as_text(cell) for cell in row]


def _as_text(cell: object) -> str:
    match cell:
        case str():
            return cell.strip()
        case float():
            return repr(cell).removesuffix(".0")
        case timedelta():
            minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
            clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
            return "-" + clock if cell < timedelta(0) else clock
        case FormulaError():
            return cell.value
        case _:
            return str(cell)


def _limit_memory(file_size: int) -> None:
    # Windows has no such limit, macOS refuses it, and a lower one may already be set.
    with suppress(ImportError, OSError, ValueError):
        import resource

        most = min(_BASE_MEMORY + _MEMORY_PER_BYTE * file_size, _MOST_MEMORY)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
