"""A Laerdal SimPad session (``.ssx``), as public parsers describe it. No real file was tried."""

import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.devices.log import (
    MAX_DEPTH_MM,
    Compression,
    DeviceLog,
    logged,
    milliseconds,
    number,
)
from forecue.tables.elements import Element, parse_elements
from forecue.tables.files import MAX_TEXT_BYTES, MEGABYTE, too_large

_EVENTS = "CPR/CPREvents.xml"


def read_simpad(path: Path) -> DeviceLog:
    compressions: list[Compression] = []
    params: dict[str, str] = {}
    for element in _elements(path):
        given, line = element.attributes, element.line
        if element.tag == "param":
            params[given.get("type", "")] = given.get("value", "")
        elif element.tag == "evt":
            if given.get("type") == "CprCompEvent":
                time_s = milliseconds(path, "msecs", given.get("msecs"), line)
                depth = params.get("compDepth") or 0
                depth_mm = number(path, "compDepth", depth, MAX_DEPTH_MM, line=line)
                compressions.append(Compression(time_s, depth_mm))
            params = {}
    return logged("SimPad", compressions, ())


def _elements(path: Path) -> Iterator[Element]:
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.getinfo(_EVENTS).file_size > MAX_TEXT_BYTES:
                raise too_large(path, f"{MAX_TEXT_BYTES // MEGABYTE} MB, unpacked")
            with archive.open(_EVENTS) as events:
                chunks = iter(partial(events.read, MEGABYTE), b"")
                yield from parse_elements(path, chunks, "eventList")
    except (OSError, EOFError, KeyError, RuntimeError, zlib.error, zipfile.BadZipFile):
        cause = f"this is missing, cut off or not a SimPad session with {_EVENTS}. Copy it again."
        raise FileError(path, cause) from None
