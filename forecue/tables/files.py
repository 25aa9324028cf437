"""Opening users' files: limits, gzip, UTF-8, and the faults that any file can have."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from forecue.errors import FileError

MEGABYTE = 1 << 20
MAX_TEXT_BYTES = 256 * MEGABYTE
MAX_LINE_BYTES = 64 * MEGABYTE
MAX_LINES = 5_000_000
MAX_CELLS = 30_000_000

_LONGEST_CODE = 2
_SHOWN_CHARACTERS = 60
_SHOWN_VALUES = 12
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff]")


def suffix_of(path: Path) -> str:
    """Return the ending that names the format: ``.xes`` for ``Log.XES.gz``."""
    return _uncompressed(path).suffix.lower()


def stem_of(path: Path) -> str:
    return _uncompressed(path).stem


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def quote(value: str) -> str:
    """Show a value from a file in a message: short, and with control characters escaped."""
    return repr(value if len(value) <= _SHOWN_CHARACTERS else value[:_SHOWN_CHARACTERS] + "...")


def listing(values: Iterable[str], most: int = _SHOWN_VALUES) -> str:
    everything = list(values)
    shown = ", ".join(map(quote, everything[:most]))
    hidden = len(everything) - most
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown


def too_large(path: Path, limit: str) -> FileError:
    return FileError(path, f"the file is over the limit of {limit}. Split it into smaller files.")


def empty(path: Path) -> FileError:
    return FileError(path, "the file is empty. Save or export it again.")


def read_chunks(path: Path, limit: int) -> Generator[bytes, None, None]:
    """Yield the file's bytes, decompressed if its name ends in ``.gz``."""
    oversize = too_large(path, f"{limit // MEGABYTE:,} MB, uncompressed")
    size = 0
    try:
        if path.stat().st_size > limit:
            raise oversize
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            while chunk := stream.read(MEGABYTE):
                size += len(chunk)
                if size > limit:
                    raise oversize
                yield chunk
    except FileNotFoundError:
        raise FileError(path, "there is no such file. Check the name and the folder.") from None
    except IsADirectoryError:
        raise FileError(path, "this is a folder. Name a file inside it.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        cause = "the file is cut off, damaged or not gzip. Copy or compress it again."
        raise FileError(path, cause) from None
    except OSError as error:
        cause = f"the file cannot be read ({error.strerror}). Check its path and permissions."
        raise FileError(path, cause) from None
    if not size:
        raise empty(path)


def is_text(path: Path) -> bool:
    """Tell whether a file starts as plain text does, and not as a workbook or a web page."""
    with closing(read_chunks(path, MAX_TEXT_BYTES)) as chunks:
        start = next(chunks)[:1000].removeprefix(codecs.BOM_UTF8)
    return b"\0" not in start and not start.lstrip().startswith((b"<", b"PK\3", b"\xd0\xcf"))


def label_key(label: str) -> str:
    """Give ``Shock`` and ``shock.`` one key. Keyboard codes such as ``s`` and ``S`` stay apart."""
    key = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
    return key if len(key) > _LONGEST_CODE else label


def read_text_lines(path: Path) -> list[str]:
    """Return the lines of a UTF-8 file that is small enough to hold, without their ends."""
    chunks = list(read_chunks(path, MAX_TEXT_BYTES))
    lines = list(islice(decode_lines(path, chunks), MAX_LINES + 2))
    if len(lines) > MAX_LINES + 1:
        raise too_large(path, f"{MAX_LINES:,} lines")
    if not any(map(str.strip, lines)):
        raise empty(path)
    return lines


def decode_lines(path: Path, chunks: Iterable[bytes]) -> Iterator[str]:
    """Return UTF-8 as a stream of lines, without their ends."""
    lines = chain.from_iterable(_lines_by_chunk(path, chunks))
    first = next(lines)
    if first.startswith("```"):  # copied from a web page or a chat, with its code fence
        return chain([""], (text.removesuffix("```") for text in lines))
    return chain([first], lines)


def _lines_by_chunk(path: Path, chunks: Iterable[bytes]) -> Iterator[list[str]]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), True)
    line, rest = 1, ""
    for chunk in chain(chunks, [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise _not_text(path, f"it has the byte {error.object[error.start]:#x}", line) from None
        if (nul := text.find("\0")) >= 0:
            raise _not_text(path, "it has a NUL byte", line + text.count("\n", 0, nul))
        lines = text.split("\n")
        lines[0] = rest + lines[0]
        if len(rest := lines.pop()) > MAX_LINE_BYTES:
            raise too_large(path, f"{MAX_LINE_BYTES // MEGABYTE} MB for one line")
        line += len(lines)
        yield lines
    yield [rest]


def _not_text(path: Path, sign: str, line: int) -> FileError:
    cause = (
        f"this is not UTF-8 text: {sign}. Save it as UTF-8 (in Excel: Save As, CSV UTF-8; "
        "in Notepad: Save As, Encoding). If it is not text, give it the ending of its own format."
    )
    return FileError(path, cause, line=line)


def tidy(text: str) -> str:
    """Make text that looks the same compare the same: single spaces, composed accents."""
    visible = text if text.isprintable() else _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def readable(name: str) -> str:
    """Return a file's name, which may be any bytes, as text that can be stored and printed."""
    return name.encode(errors="replace").decode()
