"""ZOLL's full-disclosure JSON. It is mostly waveforms, so it is read as a stream."""

import bz2
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import ijson

from forecue.errors import FileError
from forecue.formats.devices.log import (
    MAX_DEPTH_MM,
    MAX_JOULES,
    Compression,
    DeviceLog,
    Shock,
    logged,
    milliseconds,
    number,
)
from forecue.tables.files import MEGABYTE, read_chunks, too_large

MAX_ZOLL_BYTES = 1024 * MEGABYTE

_RECORDS = "ZOLL.FullDisclosure.item.FullDisclosureRecord.item"
_MM = 0.0254  # in a thousandth of an inch, the unit of CompDisp


def is_zoll(path: Path) -> bool:
    with closing(_chunks(path)) as chunks:
        return (
            b"".join(next(chunks, b"")[:200].split()).removeprefix(BOM_UTF8).startswith(b'{"ZOLL"')
        )


def read_zoll(path: Path) -> DeviceLog:
    compressions: list[Compression] = []
    shocks: list[Shock] = []
    for record in _records(path):
        match record:
            case {"CprCompression": dict(fields)}:
                depth = number(path, "CompDisp", fields.get("CompDisp", 0), 1e6) * _MM
                plausible = depth if depth <= MAX_DEPTH_MM else None  # the sensor was knocked
                compressions.append(Compression(_time_s(path, fields), plausible))
            case {"DefibFireEvt": dict(fields)}:
                joules = number(path, "EnergySel", fields.get("EnergySel", 0), MAX_JOULES)
                shocks.append(Shock(_time_s(path, fields), joules))
    return logged("ZOLL", compressions, shocks)


def _time_s(path: Path, fields: dict[str, Any]) -> float:
    header = fields.get("StdHdr")
    written = header.get("MsecTime") if isinstance(header, dict) else None
    return milliseconds(path, "MsecTime", written)


def _chunks(path: Path) -> Generator[bytes, None, None]:
    if path.suffix.lower() != ".bz2":
        yield from read_chunks(path, MAX_ZOLL_BYTES)
        return
    try:
        with bz2.open(path) as stream:
            while chunk := stream.read(MEGABYTE):
                if stream.tell() > MAX_ZOLL_BYTES:
                    raise too_large(path, f"{MAX_ZOLL_BYTES // MEGABYTE:,} MB, uncompressed")
                yield chunk
    except (OSError, EOFError):
        cause = "the file is missing, cut off or not bzip2. Check its name, or copy it again."
        raise FileError(path, cause) from None


def _records(path: Path) -> Iterator[object]:
    records = ijson.sendable_list()
    parser = ijson.items_coro(records, _RECORDS, use_float=True)
    try:
        for at, chunk in enumerate(_chunks(path)):
            parser.send(chunk if at else chunk.removeprefix(BOM_UTF8))
            yield from records
            records.clear()
        parser.close()
    except (ijson.JSONError, UnicodeDecodeError):
        raise FileError(path, "the JSON is cut off or broken. Export it again.") from None
