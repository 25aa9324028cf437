"""Files too large to hold, as a stream of lines or of JSON values."""

import codecs
import json
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from forecue.errors import FileError
from forecue.tables.files import MEGABYTE, read_chunks

MAX_FILE_BYTES = 64 * 1024 * MEGABYTE
MAX_PIECE_BYTES = 64 * MEGABYTE  # a line, a resource or a message, which may hold an attachment
MAX_PARTS = 2_000_000  # of a resource or a message, each of which takes far more memory than text
MAX_EXPANSION = 200  # real records shrink 5 to 30 times

_SPACE = re.compile(r"\s*")
_CHECKED_BYTES = 8 * MEGABYTE
_LOOKAHEAD = 64  # so that a number is not cut by the end of what was read
_DECODER = json.JSONDecoder()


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


class JsonStream:
    """The JSON values of a file, one after another. The items of a list come one by one.

    So do those of a top object's ``spread`` list, and the rest of that object follows them.
    """

    def __init__(self, path: Path, spread: str) -> None:
        self._path, self._spread = path, spread
        self._chunks = codecs.iterdecode(chunks_of(path), "utf-8")
        self._text, self._at = "", 0
        self._line, self._counted = 1, 0

    def __iter__(self) -> Iterator[tuple[int, object]]:
        """Yield each value with the line on which it starts."""
        while first := self._peek():
            if first == "[":
                yield from self._items()
            elif first == "{":
                yield from self._members()
            else:
                raise self._fault()

    def whole_values(self) -> Iterator[tuple[int, object]]:
        """Yield each top value as it is, which is quicker where they are many and small."""
        while self._peek():
            yield self._line_now(), self._value()

    def _items(self) -> Iterator[tuple[int, object]]:
        for _ in self._within("[", "]"):
            yield self._line_now(), self._value()

    def _members(self) -> Iterator[tuple[int, object]]:
        line, rest = self._line_now(), {}
        for _ in self._within("{", "}"):
            if self._peek() != '"':
                raise self._fault()
            key = self._value()
            self._expect(":")
            if self._peek() == "[" and key == self._spread:
                yield from self._items()
            else:
                rest[key] = self._value()
                if len(rest) > 1000:
                    raise self._fault("an object has over 1,000 keys")
        yield line, rest

    def _within(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self._expect(",")
                self._peek()
                yield
        self._expect(closing)

    def _value(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise self._fault("the JSON is nested too deeply") from None
            except ValueError as error:
                ahead = getattr(error, "pos", self._at) - self._at
                if not self._read_more():
                    self._at += ahead
                    raise self._fault() from None
            else:
                if end + _LOOKAHEAD < len(self._text) or not self._read_more():
                    self._at = end
                    return value

    def _expect(self, mark: str) -> None:
        if self._peek() != mark:
            raise self._fault()
        self._at += 1

    def _peek(self) -> str:
        """Move to the next character that is not a space, and return it."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _read_more(self) -> bool:
        """Double what is held, so that a long value is parsed only a few times."""
        line, held = self._line_now(), len(self._text) - self._at
        if held > MAX_PIECE_BYTES:
            raise self._fault(f"the JSON is broken, or has a value over {held // MEGABYTE} MB")
        if sum(self._text.count(mark, self._at) for mark in "{[,") > MAX_PARTS:
            raise self._fault(f"the JSON is broken, or has a value of over {MAX_PARTS:,} parts")
        try:
            more = "".join(next(self._chunks, "") for _ in range(held // MEGABYTE + 1))
        except UnicodeDecodeError as error:
            later = self._text.count("\n", self._at) + error.object.count(b"\n", 0, error.start)
            raise not_utf8(self._path, line + later) from None
        if more:
            self._text, self._at, self._counted = self._text[self._at :] + more, 0, 0
        return bool(more)

    def _line_now(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def _fault(self, cause: str = "the JSON is cut off or broken") -> FileError:
        return FileError(self._path, f"{cause}. Export it again.", line=self._line_now())
