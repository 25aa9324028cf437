"""XML as a stream of elements, with entities refused and depth and size limited."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from forecue.errors import FileError
from forecue.tables.files import MEGABYTE, quote, read_chunks, too_large

MAX_XML_BYTES = 1024 * MEGABYTE
MAX_ELEMENT_BYTES = 4 * MEGABYTE
MAX_DEPTH = 64


class Element(NamedTuple):
    """An element that has just closed. Its children came before it."""

    tag: str
    depth: int  # 0 for the root
    line: int
    attributes: dict[str, str]
    text: str
    parent: str


class _Collector:
    def __init__(self, path: Path, root: str) -> None:
        self.path, self.root = path, root
        self.closed: list[Element] = []
        self.open: list[tuple[str, int, dict[str, str]]] = []
        self.text: list[str] = []
        # The handlers go straight on the expat parser that defusedxml has hardened: it knows the
        # line, and building no tree keeps memory flat.
        self.parser = DefusedXMLParser()
        self.expat = self.parser.parser
        self.expat.ordered_attributes = False
        self.expat.StartElementHandler = self.start
        self.expat.EndElementHandler = self.end
        self.expat.CharacterDataHandler = self.text.append
        self.expat.CommentHandler = self.expat.ProcessingInstructionHandler = None

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag, line = name.rpartition("}")[2], self.expat.CurrentLineNumber
        if not self.open and tag != self.root:
            cause = f"the document is a {quote(tag)}, not a {quote(self.root)}. Check its format."
            raise FileError(self.path, cause, line=line)
        if len(self.open) >= MAX_DEPTH:
            cause = f"elements are nested over {MAX_DEPTH} deep. Export the file again."
            raise FileError(self.path, cause, line=line)
        self.open.append((tag, line, attributes))
        self.text.clear()

    def end(self, _name: str) -> None:
        tag, line, attributes = self.open.pop()
        parent = self.open[-1][0] if self.open else ""
        self.closed.append(
            Element(tag, len(self.open), line, attributes, "".join(self.text), parent)
        )
        self.text.clear()


def read_elements(path: Path, root: str) -> Iterator[Element]:
    return parse_elements(path, read_chunks(path, MAX_XML_BYTES), root)


def parse_elements(path: Path, chunks: Iterable[bytes], root: str) -> Iterator[Element]:
    collector = _Collector(path, root)
    pending = 0
    try:
        for chunk in chunks:
            collector.parser.feed(chunk)
            pending = 0 if collector.closed else pending + len(chunk)
            if pending > MAX_ELEMENT_BYTES:
                raise too_large(path, f"{MAX_ELEMENT_BYTES // MEGABYTE} MB for one element")
            yield from collector.closed
            collector.closed.clear()
        collector.expat.Parse(b"", True)
    except DefusedXmlException:
        cause = "the XML declares entities, which are not read. Delete its DOCTYPE."
        raise FileError(path, cause, line=collector.expat.CurrentLineNumber) from None
    except (ParseError, ExpatError, LookupError, ValueError) as error:
        cause = (
            f"the file is cut off or is not well-formed XML ({str(error).partition(':')[0]}). "
            "Copy it again, or export it again as UTF-8."
        )
        raise FileError(path, cause, line=collector.expat.CurrentLineNumber) from None
    yield from collector.closed
