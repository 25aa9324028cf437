"""Reads a YAML file of a pack into a typed value, and knows the line of everything in it."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from forecue.packs.faults import Fault, PackError, explained
from forecue.procedure.scenario import Location
from forecue.procedure.values import DEFAULT_GUIDELINE, GUIDELINES, Guideline

CONTENT = Path(__file__).parent / "content"
MAX_BYTES = 1_000_000
MAX_VALUES = 20_000
MAX_DEPTH = 32

_TOO_LARGE = f"a pack may hold at most {MAX_BYTES:,} bytes and {MAX_VALUES:,} values."
_YAML_HINT = "Indent with spaces, and put text that holds : or # in quotes."
_COMMA_HINT = "Inside { }, put text that holds a comma in quotes, and write 2,5 as 2.5."
# What a word processor, a web page or a chat adds to text that is copied from it.
_PASTED = re.compile(r"^```.*|[\u200b\ufeff\x1a]", re.MULTILINE)

Model = TypeVar("Model", bound=BaseModel)
Plain = str | list["Plain"] | Mapping[str, "Plain"]


def read_pack_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) <= MAX_BYTES:
            return content.decode("utf-8-sig")
        fault = Fault(None, _TOO_LARGE)
    except OSError as error:
        fault = Fault(None, f"cannot be read: {error.strerror}.")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        fault = Fault(line, "is not UTF-8 text. Save it as UTF-8.")
    raise PackError(path, fault)


class Document:
    """A YAML file in which any value may be ``{aha: …, erc: …}``, read for one guideline.

    Scalars stay text until a model types them, so a phrase such as ``no`` is not a boolean.
    Faults gather in ``faults``; only one that makes the rest unreadable is raised at once.
    """

    def __init__(
        self, path: Path, guideline: Guideline = DEFAULT_GUIDELINE, text: str | None = None
    ) -> None:
        self.path = path
        self.guideline = guideline
        self.faults: list[Fault] = []
        self._lines: dict[Location, int] = {}
        root = self._compose(read_pack_text(path) if text is None else text)
        self.variants = self._variants(root)
        self._content = self._plain(root, ())

    @property
    def base(self) -> Guideline:
        """The bundled guideline that this one is, or is a variant of."""
        return self.variants.get(self.guideline, self.guideline)

    def _variants(self, root: yaml.Node) -> dict[Guideline, Guideline]:
        """Read ``guidelines`` first, since it says how to read every other value."""
        listed = next((value for key, value in root.value if key.value == "guidelines"), None)
        pairs = listed.value if isinstance(listed, yaml.MappingNode) else ()
        named = {str(name.value): str(base.value) for name, base in pairs}
        return {n: base for n, base in named.items() if base in GUIDELINES and n not in GUIDELINES}

    def read(self, model: type[Model], concepts: Collection[str] | None = None) -> Model:
        """Type the whole file, or raise every fault. It may name only ``concepts``, if given."""
        try:
            value = model.model_validate(self._content, context=concepts)
        except ValidationError as error:
            for location, cause in explained(error.errors(), model, concepts or ()):
                self.refuse(location, cause)
            raise PackError(self.path, *self.faults) from None
        self.raise_faults()
        return value

    def whole(self) -> Mapping[str, Plain]:
        assert isinstance(self._content, Mapping)
        return self._content

    def section(self, name: str) -> Mapping[str | int, Plain]:
        """Return a section's entries as they are written, by their name or place."""
        content = self._content.get(name) if isinstance(self._content, Mapping) else None
        if isinstance(content, list):
            return dict(enumerate(content))
        return dict(content.items()) if isinstance(content, Mapping) else {}

    def fault(self, location: Location, cause: str) -> Fault:
        known: Location = ()
        for part in location:
            if (*known, part) in self._lines:
                known = (*known, part)
        return Fault(self._lines.get(known), cause)

    def refuse(self, location: Location, cause: str) -> None:
        self.faults.append(self.fault(location, cause))

    def raise_faults(self) -> None:
        if self.faults:
            raise PackError(self.path, *self.faults)

    def _compose(self, text: str) -> yaml.Node:
        if len(text.encode(errors="replace")) > MAX_BYTES:
            raise PackError(self.path, Fault(None, _TOO_LARGE))
        text = _PASTED.sub("", text).replace("\xa0", " ")
        try:
            self._refuse_bombs(text)
            root: yaml.Node | None = yaml.compose(text, yaml.CSafeLoader)
        except yaml.MarkedYAMLError as error:
            line, opened = _line(error.problem_mark), _line(error.context_mark)
            unclosed = "flow" in (error.context or "") or "quoted" in (error.context or "")
            hint = f"Check what opens on line {opened}." if unclosed else _YAML_HINT
            fault = Fault(line, f"is not valid YAML: {error.problem}. {hint}")
        except (yaml.YAMLError, UnicodeError):
            fault = Fault(None, "is not a YAML text file.")
        else:
            if isinstance(root, yaml.MappingNode):
                return root
            fault = Fault(None, "is not a pack: it needs an id, a title and a checklist.")
        raise PackError(self.path, fault)

    def _refuse_bombs(self, text: str) -> None:
        depth = 0
        for count, event in enumerate(yaml.parse(text, yaml.CSafeLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                cause = f"a pack may use no aliases (*name) and nest at most {MAX_DEPTH} deep."
                raise PackError(self.path, Fault(_line(event.start_mark), cause))
            if count > MAX_VALUES:
                raise PackError(self.path, Fault(None, _TOO_LARGE))

    def _plain(self, node: yaml.Node, location: Location) -> Plain:
        self._lines.setdefault(location, node.start_mark.line + 1)
        if isinstance(node, yaml.ScalarNode):
            return str(node.value).strip()
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*location, i)) for i, item in enumerate(node.value)]
        entries: dict[str, yaml.Node] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            blank = value.tag.endswith(":null")
            if not isinstance(key, yaml.ScalarNode) or key.value in entries:
                self.faults.append(Fault(line, "each name may stand once in its section."))
            elif blank and getattr(node, "flow_style", False) and not value.value:
                self.faults.append(Fault(line, f"{key.value[:60]!r} has no value. {_COMMA_HINT}"))
            elif not blank:  # a section whose lines are all comments is as good as left out
                entries[key.value] = value
                self._lines[(*location, key.value)] = line
        named = () if location == ("guidelines",) else (self.guideline, self.base, *GUIDELINES)
        if differing := [name for name in named if name in entries]:
            if entries.keys() - self.variants.keys() != set(GUIDELINES):
                self.refuse(location, "a value that differs needs both aha and erc, only.")
            self._lines[location] = self._lines[(*location, differing[0])]
            return self._plain(entries[differing[0]], location)
        return {key: self._plain(value, (*location, key)) for key, value in entries.items()}


def _line(mark: Any) -> int | None:
    return mark.line + 1 if mark else None
