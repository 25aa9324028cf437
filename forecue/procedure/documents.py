"""Reads a YAML file of a pack into a typed value, and knows the line of everything in it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from forecue.errors import FileError
from forecue.procedure.scenario import Location
from forecue.procedure.values import DEFAULT_GUIDELINE, Guideline

CONTENT = Path(__file__).parent / "content"
MAX_BYTES = 1_000_000
MAX_DEPTH = 32
_YAML_HINT = "Indent with spaces, and put text that holds : or # in quotes."
GUIDELINES = set(get_args(Guideline))

Model = TypeVar("Model", bound=BaseModel)
Plain = str | list["Plain"] | Mapping[str, "Plain"]


class Document:
    """A YAML file in which any value may be ``{aha: …, erc: …}``, read for one guideline.

    Scalars stay text until a model types them, so a phrase such as ``no`` is not a boolean.
    """

    def __init__(self, path: Path, guideline: Guideline = DEFAULT_GUIDELINE) -> None:
        self.path = path
        self.guideline = guideline
        self._lines: dict[Location, int] = {}
        self._content = self._plain(self._compose(), ())

    def read(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self._content)
        except ValidationError as error:
            # Of a union's complaints, the one that got furthest is about what was meant.
            worst = max(error.errors(), key=lambda e: len(self._known(e["loc"])))
            field = next((part for part in reversed(worst["loc"]) if isinstance(part, str)), "pack")
            cause = worst["msg"].removeprefix("Value error, ")
            if worst["type"] == "extra_forbidden":
                cause = "there is no such setting. Check its spelling and indentation"
            if worst["type"] == "string_pattern_mismatch":
                cause = "use lower-case letters, digits and _, with no spaces"
            raise self.error(worst["loc"], f"{field}: {cause}.") from None

    def error(self, location: Location, cause: str) -> FileError:
        return FileError(self.path, cause, line=self._lines.get(self._known(location)))

    def _known(self, location: Location) -> Location:
        known: Location = ()
        for part in location:
            if (*known, part) in self._lines:
                known = (*known, part)
        return known

    def _compose(self) -> yaml.Node:
        try:
            if self.path.stat().st_size > MAX_BYTES:
                raise FileError(self.path, f"a pack may hold at most {MAX_BYTES:,} bytes.")
            text = self.path.read_text(encoding="utf-8-sig")
            self._refuse_bombs(text)
            root: yaml.Node | None = yaml.compose(text, yaml.CSafeLoader)
        except OSError as error:
            raise FileError(self.path, f"cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise FileError(self.path, "is not UTF-8 text. Save it as UTF-8.") from None
        except yaml.MarkedYAMLError as error:
            line = _line(error.problem_mark)
            raise FileError(
                self.path, f"is not valid YAML: {error.problem}. {_YAML_HINT}", line=line
            ) from None
        except yaml.YAMLError:
            raise FileError(self.path, "is not a YAML text file.") from None
        if not isinstance(root, yaml.MappingNode):
            raise FileError(self.path, "is not a pack: it needs an id, a title and a checklist.")
        return root

    def _refuse_bombs(self, text: str) -> None:
        depth = 0
        for event in yaml.parse(text, yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                cause = f"a pack may use no aliases (*name) and nest at most {MAX_DEPTH} deep."
                raise FileError(self.path, cause, line=_line(event.start_mark))

    def _plain(self, node: yaml.Node, location: Location) -> Plain:
        if location:
            self._lines.setdefault(location, node.start_mark.line + 1)
        if isinstance(node, yaml.ScalarNode):
            return str(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*location, i)) for i, item in enumerate(node.value)]
        entries: dict[str, yaml.Node] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode) or key.value in entries:
                raise FileError(self.path, "each name may stand once in its section.", line=line)
            entries[key.value] = value
            self._lines[(*location, key.value)] = line
        if not GUIDELINES.isdisjoint(entries):
            if entries.keys() != GUIDELINES:
                raise self.error(location, "a value that differs needs both aha and erc, only.")
            return self._plain(entries[self.guideline], location)
        return {key: self._plain(value, (*location, key)) for key, value in entries.items()}


def _line(mark: Any) -> int | None:
    return mark.line + 1 if mark else None
