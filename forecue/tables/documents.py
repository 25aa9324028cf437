"""The text of a Word document, line by line."""

import zipfile
import zlib
from functools import partial
from pathlib import Path

from forecue.errors import FileError
from forecue.tables.elements import parse_elements
from forecue.tables.files import MEGABYTE, too_large

MAX_DOCUMENT_BYTES = 64 * MEGABYTE

_BODY = "word/document.xml"
_SPACING = {"p": "\n", "br": "\n", "cr": "\n", "tab": "  "}


def read_document_lines(path: Path) -> list[str]:
    try:
        with zipfile.ZipFile(path) as archive, archive.open(_BODY) as body:
            if archive.getinfo(_BODY).file_size > MAX_DOCUMENT_BYTES:
                raise too_large(path, f"{MAX_DOCUMENT_BYTES // MEGABYTE} MB, unpacked")
            elements = parse_elements(path, iter(partial(body.read, MEGABYTE), b""), "document")
            pieces = (e.text if e.tag == "t" else _SPACING.get(e.tag, "") for e in elements)
            return "".join(filter(None, pieces)).split("\n")
    except (OSError, EOFError, KeyError, RuntimeError, zlib.error, zipfile.BadZipFile):
        cause = "this is missing, cut off or not a Word document. Check its name, or copy it again."
        raise FileError(path, cause) from None
