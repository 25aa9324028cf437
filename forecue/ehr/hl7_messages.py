"""The syntax of HL7 version 2: a file's messages, their segments, and the fields of those."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from forecue.ehr.streaming import MAX_PARTS, MAX_PIECE_BYTES, lines_of, not_utf8, too_long
from forecue.errors import FileError

MAX_SEGMENTS = 100_000
FRAMING = b"\x0b\x1c\x1a\xef\xbb\xbf \t\r\n"  # of MLLP, and of files that were joined end to end

_HEADER = re.compile(rb"MSH([!-/:-@\[-`{-~])[!-/:-@\[-`{-~]{2,5}?\1")
_LATIN = re.compile(rb"8859/(15|[1-9])")


@dataclass(slots=True)
class Segment:
    fields: list[str]  # numbered as in the standard, after the name
    marks: str  # that part fields, components and repeats, start an escape, part subcomponents

    @property
    def name(self) -> str:
        return self.fields[0]

    def repeats(self, field: int) -> list[list[str]]:
        """Return the components of each repeat of a field."""
        if field >= len(self.fields) or not self.fields[field]:
            return []
        component, repeat = self.marks[1], self.marks[2]
        return [
            [self._plain(part) for part in each.split(component)]
            for each in self.fields[field].split(repeat)
        ]

    def get(self, field: int, component: int = 1) -> str:
        if field >= len(self.fields) or not self.fields[field]:
            return ""
        parts = self.fields[field].partition(self.marks[2])[0].split(self.marks[1], component)
        return self._plain(parts[component - 1]) if component <= len(parts) else ""

    def _plain(self, text: str) -> str:
        # Senders often leave a bare & in a name, so it stays, and no subcomponent is read.
        if (escape := self.marks[3]) in text:
            meant = dict(zip("FSRET", self.marks, strict=True))
            pattern = f"{re.escape(escape)}([FSRET]){re.escape(escape)}"
            text = re.sub(pattern, lambda found: meant[found[1]], text)
        return "" if text == '""' else text.strip()


Message = list[tuple[int, Segment]]  # with their lines; the header comes first


def read_messages(path: Path) -> Iterator[Message]:
    lines: list[tuple[int, bytes]] = []
    size = 0
    for line, content in enumerate(lines_of(path), 1):
        content = content.lstrip(FRAMING).rstrip(b"\x1c\r\n")
        if content.startswith(b"MSH"):
            if lines:
                yield _parse(path, lines)
            lines, size = [(line, content)], len(content)
        elif content and lines:  # before the first header there is only that of a batch
            lines.append((line, content))
            size += len(content)
            if size > MAX_PIECE_BYTES or len(lines) > MAX_SEGMENTS:
                raise too_long(path, f"message has over {MAX_SEGMENTS:,} segments or", line)
    if lines:
        yield _parse(path, lines)


def _parse(path: Path, lines: list[tuple[int, bytes]]) -> Message:
    line, header = lines[0]
    if not (start := _HEADER.match(header)):
        cause = r"the message does not start with MSH|^~\&| or the like. Export it again."
        raise FileError(path, cause, line=line)
    declared = start[0][3:-1].decode()
    marks = (declared + r"|^~\&"[len(declared) :])[:5]
    whole = b"".join(content for _, content in lines)
    if sum(whole.count(mark.encode()) for mark in marks[:3]) > MAX_PARTS:
        cause = f"the message is over the limit of {MAX_PARTS:,} parts. Leave it out."
        raise FileError(path, cause, line=line)
    latin = _LATIN.match(b"".join(header.split(start[1])[17:18]))
    encoding = f"iso8859-{latin[1].decode()}" if latin else "utf-8"
    message: Message = []
    for line, content in lines:
        try:
            message.append((line, Segment(content.decode(encoding).split(marks[0]), marks)))
        except UnicodeDecodeError:
            raise not_utf8(path, line) from None
    message[0][1].fields.insert(1, marks[0])  # the header counts this mark as its first field
    return message
