"""Excel and OpenDocument sheets as rows of text."""

import io
import marshal
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

from forecue.child_process import ChildFailedError, ChildProcess, ChildStoppedError
from forecue.errors import FileError, ForecueError
from forecue.tables import sheets
from forecue.tables.files import MAX_TEXT_BYTES, MEGABYTE, read_chunks, too_large

MAX_UNPACKED_BYTES = 512 * MEGABYTE

_BASE_PATIENCE_S = 20
_PATIENCE_S_PER_MB = 10
_UNREADABLE = (
    "the workbook is cut off, locked with a password or not a workbook. "
    "Open it in a spreadsheet program and save it again as .xlsx, with no password."
)
_CELL_COLUMN = re.compile(rb""" r=["']([A-Za-z]{1,7})[0-9]""")
_CELL_ROW = re.compile(rb""" r=["'][A-Za-z]{0,7}([0-9]{1,10})""")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def read_sheets(path: Path, only: str | None) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Yield the name and rows of the chosen sheet, or of each visible one. Rows start at 1."""
    content = b"".join(read_chunks(path, MAX_TEXT_BYTES))
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            _check_size(path, zipfile.ZipFile(io.BytesIO(content)))
    except _ZIP_FAULTS:
        raise FileError(path, _UNREADABLE) from None
    for name, batches in _read_in_child(path, content, only).items():
        yield name, chain.from_iterable(map(marshal.loads, batches))


def _read_in_child(path: Path, content: bytes, only: str | None) -> dict[str, list[bytes]]:
    timeout_s = _BASE_PATIENCE_S + _PATIENCE_S_PER_MB * len(content) / MEGABYTE
    try:
        with closing(ChildProcess(RUST_BACKTRACE="0")) as child:
            return child.call(sheets.read_capped, content, only or "", timeout_s=timeout_s)
    except ForecueError as error:
        raise FileError(path, str(error)) from None
    except ChildFailedError:
        raise FileError(path, _UNREADABLE) from None
    except ChildStoppedError:
        raise FileError(path, sheets.TOO_MUCH) from None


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
        if cause := sheets.too_wide(height, width):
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
    from forecue.tables.elements import parse_elements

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
