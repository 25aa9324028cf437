"""Excel and OpenDocument sheets as rows of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from python_calamine import CellError as FormulaError

from forecue.errors import FileError
from forecue.formats.columns import find_named
from forecue.formats.files import (
    MAX_TEXT_BYTES,
    MEGABYTE,
    listing,
    quote,
    read_chunks,
    too_large,
)

MAX_UNPACKED_BYTES = 512 * MEGABYTE
MAX_SHEET_CELLS = 15_000_000

_CELL_COLUMN = re.compile(rb""" r=["']([A-Za-z]{1,7})[0-9]""")
_CELL_ROW = re.compile(rb""" r=["'][A-Za-z]{0,7}([0-9]{1,10})""")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def read_sheets(path: Path, only: str | None) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Yield the name and rows of the chosen sheet, or of each visible one. Rows start at 1."""
    content = io.BytesIO(b"".join(read_chunks(path, MAX_TEXT_BYTES)))
    with _reading(path):
        if zipfile.is_zipfile(content):
            _check_size(path, zipfile.ZipFile(content))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
        and (only or sheet.visible == SheetVisibleEnum.Visible)
    ]
    if only:
        if (at := find_named(names, only)) is None:
            cause = f"there is no sheet {quote(only)}. Give --sheet one of {listing(names)}."
            raise FileError(path, cause)
        names = [names[at]]
    for name in names:
        yield name, _rows(path, book, name)


def _rows(path: Path, book: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    with _reading(path):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is not None:
            for row in sheet.iter_rows(preserve_errors=True):
                yield [_as_text(cell) for cell in row]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in calamine's Rust arrives as a BaseException whose class cannot be imported.
        panic = type(error).__name__ == "PanicException"
        if not panic and not isinstance(error, (CalamineError, OverflowError, *_ZIP_FAULTS)):
            raise
        cause = (
            "the workbook is cut off, locked with a password or not a workbook. "
            "Open it in a spreadsheet program and save it again as .xlsx, with no password."
        )
        raise FileError(path, cause) from None


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far-off cell could take all memory."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise too_large(path, f"{MAX_UNPACKED_BYTES // MEGABYTE} MB, uncompressed")
    for member in archive.infolist():
        with archive.open(member) as stream:
            # Reading every member to its end also proves the size that the archive declares.
            chunks = iter(partial(stream.read, MEGABYTE), b"")
            if member.filename.lower() == "content.xml":
                height, width = _opendocument_extent(path, chunks)
            else:
                height, width = _excel_extent(chunks)
        if height * width > MAX_SHEET_CELLS:
            cause = (
                f"the cells span {height:,} rows and {width:,} columns, over the limit of "
                f"{MAX_SHEET_CELLS:,}. Delete stray cells outside the table, or split it."
            )
            raise FileError(path, cause)


def _excel_extent(chunks: Iterator[bytes]) -> tuple[int, int]:
    height, width, chunk = 0, 0, b""
    for more in chunks:
        chunk = chunk[-32:] + more  # a cell's address may straddle two reads
        height = max(height, *map(int, set(_CELL_ROW.findall(chunk))), 0)
        width = max(width, *map(_column_number, set(_CELL_COLUMN.findall(chunk))), 0)
    return height, width


def _opendocument_extent(path: Path, chunks: Iterator[bytes]) -> tuple[int, int]:
    """Rows and cells carry a count of repeats. Empty ones pad every sheet to its full size."""
    from forecue.formats.elements import parse_elements

    height = width = rows = columns = filled = 0
    for element in parse_elements(path, chunks, "document-content"):
        attributes = {key.rpartition("}")[2]: value for key, value in element.attributes.items()}
        if element.tag in ("table-cell", "covered-table-cell"):
            columns += int(attributes.get("number-columns-repeated", 1))
            filled = columns if "value-type" in attributes else filled
        elif element.tag == "table-row":
            rows += int(attributes.get("number-rows-repeated", 1))
            if filled:
                height, width = max(height, rows), max(width, filled)
            columns = filled = 0
        elif element.tag == "table":
            rows = 0
    return height, width


def _column_number(letters: bytes) -> int:
    digits = reversed(letters.upper())
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in enumerate(digits))


def _as_text(cell: object) -> str:
    match cell:
        case str():
            return cell.strip()
        case float():
            return repr(cell).removesuffix(".0")
        case timedelta():
            minutes, seconds = divmod(abs(cell.total_seconds()), 60)
            clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
            return "-" + clock if cell < timedelta(0) else clock
        case FormulaError():
            return cell.value
        case _:
            return str(cell)
