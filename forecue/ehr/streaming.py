"""Files too large to hold, as a stream of lines or of JSON values."""

import codecs
import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import ijson

from forecue.errors import FileError
from forecue.tables.files import MEGABYTE, read_chunks

MAX_FILE_BYTES = 64 * 1024 * MEGABYTE
MAX_PIECE_BYTES = 64 * MEGABYTE  # a line, a resource or a message, which may hold an attachment
MAX_PARTS = 2_000_000  # of a resource or a message, each of which takes far more memory than text
MAX_EXPANSION = 200  # real records shrink 5 to 30 times

_CHECKED_BYTES = 8 * MEGABYTE
_MAX_KEYS = 1000  # of the outermost object
_BEFORE_RESOURCE = re.compile(b'(?="resourceType")')
_TOO_MANY_PARTS = f"the JSON is broken, or has a value of over {MAX_PARTS:,} parts"

_Tokens = Iterator[tuple[str, Any]]  # ijson's events, such as ("map_key", "id")


def size_limit(path: Path) -> int:
    """Return how large a file's content may be, which stops a small file that unpacks forever."""
    return min(MAX_FILE_BYTES, max(MAX_PIECE_BYTES, MAX_EXPANSION * path.stat().st_size))


def check_expansion(path: Path) -> None:
    """Unpack a small file once without parsing it, which finds one over the limit much sooner."""
    if path.suffix.lower() == ".gz" and path.stat().st_size < _CHECKED_BYTES:
        deque(chunks_of(path), maxlen=0)


def chunks_of(path: Path) -> Iterator[bytes]:
    chunks = read_chunks(path, size_limit(path))
    yield next(chunks).removeprefix(codecs.BOM_UTF8)
    yield from chunks


def lines_of(path: Path) -> Iterator[bytes]:
    """Yield each line with its end, which may be CR, LF or both."""
    rest = b""
    for chunk in chunks_of(path):
        *whole, rest = (rest + chunk).splitlines(keepends=True) or [b""]
        if len(rest) > MAX_PIECE_BYTES:
            raise too_long(path, "line")
        yield from whole
    yield rest


def too_long(path: Path, piece: str, line: int | None = None) -> FileError:
    cause = f"a {piece} is over the limit of {MAX_PIECE_BYTES // MEGABYTE} MB. Leave it out."
    return FileError(path, cause, line=line)


def not_utf8(path: Path, line: int | None) -> FileError:
    return FileError(path, "this is not UTF-8 text. Export it again as UTF-8.", line=line)


def json_lines(path: Path) -> Iterator[tuple[int, object]]:
    """Yield the value on each line of NDJSON, with the line's number."""
    for line, text in enumerate(lines_of(path), 1):
        if len(text) > MAX_PARTS and sum(map(text.count, b"{[,")) > MAX_PARTS:
            raise _bad_json(path, line, _TOO_MANY_PARTS)
        if not text.strip():
            continue
        try:
            yield line, json.loads(text.decode())
        except (ValueError, RecursionError) as error:
            raise _explained(error, path, line) from None


def json_values(path: Path, spread: str) -> Iterator[tuple[int, object]]:
    """Yield the values of a JSON file, each with the line of its ``resourceType``.

    The items of an outermost list come one by one. So do those of an outermost object's
    ``spread`` list, and the rest of that object follows them.
    """
    file = _CountedFile(path)
    tokens = ijson.basic_parse(file, multiple_values=True)

    def whole(kind: str, value: object) -> object:
        file.held_bytes = 0
        return _built(kind, value, islice(tokens, 2 * MAX_PARTS))

    def items() -> Iterator[tuple[int, object]]:
        while (token := next(tokens))[0] != "end_array":
            item = whole(*token)
            yield file.line, item

    def members() -> Iterator[tuple[int, object]]:
        rest = {}
        while (key := next(tokens)[1]) is not None:
            if (token := next(tokens))[0] == "start_array" and key == spread:
                yield from items()
            else:
                rest[key] = whole(*token)
            if len(rest) > _MAX_KEYS:
                raise _bad_json(path, file.line, f"an object has over {_MAX_KEYS:,} keys")
        yield file.line, rest

    try:
        for kind, value in tokens:
            if kind not in ("start_array", "start_map"):
                raise ValueError(value)
            yield from items() if kind == "start_array" else members()
    except (ijson.JSONError, ValueError, RecursionError, ArithmeticError) as error:
        raise _explained(error, path, file.line) from None


class _CountedFile:
    """Hands ijson about one resource at a time, since ijson does not count lines."""

    def __init__(self, path: Path) -> None:
        self.line = 1
        self.held_bytes = 0  # read since the current value began
        self._path = path
        self._pieces = self._cut()

    def read(self, size: int) -> bytes:
        return next(self._pieces, b"") if size else b""

    def _cut(self) -> Iterator[bytes]:
        line = 1
        for chunk in chunks_of(self._path):
            for piece in filter(None, _BEFORE_RESOURCE.split(chunk)):
                self.line, line = line, line + piece.count(b"\n")
                self.held_bytes += len(piece)
                if self.held_bytes > MAX_PIECE_BYTES:
                    raise too_long(self._path, "value", self.line)
                yield piece


def _built(kind: str, value: object, tokens: _Tokens) -> object:
    """Return the value that starts with this token."""
    if kind == "start_map":
        members: dict[object, object] = {}
        key = None
        for kind, value in tokens:
            if kind == "map_key":
                key = value
            elif kind == "end_map":
                return members
            else:
                members[key] = _built(kind, value, tokens) if value is None else value
    elif kind == "start_array":
        items: list[object] = []
        for kind, value in tokens:
            if kind == "end_array":
                return items
            items.append(_built(kind, value, tokens))
    else:
        return value
    raise OverflowError  # the tokens allowed for one value have run out


def _explained(error: Exception, path: Path, line: int) -> FileError:
    if isinstance(error, UnicodeDecodeError) or "invalid bytes in UTF8" in str(error):
        return not_utf8(path, line)
    causes = {RecursionError: "the JSON is nested too deeply", OverflowError: _TOO_MANY_PARTS}
    return _bad_json(path, line, causes.get(type(error), "the JSON is cut off or broken"))


def _bad_json(path: Path, line: int, cause: str) -> FileError:
    return FileError(path, f"{cause}. Export it again.", line=line)
