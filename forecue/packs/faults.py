"""What is wrong with a pack, in its author's words."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from re import findall
from typing import Any, get_args

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from forecue.errors import FileError
from forecue.procedure.scenario import Location

MAX_FAULTS = 100

_SPELLINGS = {"mcg": "micrograms", "ug": "micrograms", "\u00b5g": "micrograms", "po": "oral"}
_A_NUMBER = "this must be a plain number, such as 90 or 0.5. Times are in seconds"
_SETTINGS = "this must hold settings, each as `name: value`. Check its indentation"
_CAUSES = {
    "float_parsing": _A_NUMBER,
    "float_type": _A_NUMBER,
    "int_parsing": "this must be a whole number",
    "bool_parsing": "this must be true or false",
    "tuple_type": "this must be a list: [one, two], or lines that each start with '- '",
    "model_type": _SETTINGS,
    "dict_type": _SETTINGS,
    "string_type": "this must be text. If it holds a colon or a bracket, put it in quotes",
    "string_pattern_mismatch": "use lower-case letters, digits and _, with no spaces",
    "too_short": "this list may not be empty",
    "missing": "this is missing. Add it",
}


@dataclass(frozen=True, slots=True)
class Fault:
    line: int | None
    cause: str

    def at(self, path: Path | str) -> str:
        return str(FileError(path, self.cause, line=self.line))


def in_order(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    return tuple(sorted(dict.fromkeys(faults), key=lambda fault: fault.line or 0))[:MAX_FAULTS]


class PackError(FileError):
    """Every fault of a pack. The message gives the first."""

    def __init__(self, path: Path | str, *faults: Fault) -> None:
        self.faults = first, *others = in_order(faults)
        more = f" `forecue scenario check` lists {len(others)} more." if others else ""
        super().__init__(path, first.cause + more, line=first.line)


def closest(name: str, known: Iterable[str]) -> str | None:
    spellings = {each.lower(): each for each in known}
    wanted = _SPELLINGS.get(name.lower(), name.lower()[:100])
    return next((spellings[each] for each in get_close_matches(wanted, spellings, n=1)), None)


def suggestion(name: str, known: Iterable[str]) -> str:
    close = closest(name, known)
    return f" Did you mean {close!r}?" if close else ""


def unknown_concept(name: str, known: Iterable[str]) -> str:
    hint = suggestion(name, known)
    return f"there is no concept {name!r}.{hint} A new one goes under 'concepts'."


def explained(
    errors: Sequence[ErrorDetails], model: type[BaseModel], concepts: Collection[str]
) -> list[tuple[Location, str]]:
    """Reword pydantic's complaints, without those that only echo another."""
    errors = [error for error in errors if not _is_echo(error)][: 2 * MAX_FAULTS]
    misspelt = {
        (*e["loc"][:-1], closest(str(e["loc"][-1]), _settings_beside(e["loc"], model)))
        for e in errors
        if e["type"] == "extra_forbidden"
    }
    return [
        (error["loc"], _cause(error, model, concepts))
        for error in errors
        if not (error["type"] == "missing" and error["loc"] in misspelt)
    ]


def _is_echo(error: ErrorDetails) -> bool:
    """A step is tried as a concept and as a stage, and a list of bad items counts as empty."""
    kind, given, place = error["type"], error["input"], error["loc"]
    if "steps" in place[-3:-2] and kind in ("string_type", "model_type"):
        return isinstance(given, dict if kind == "string_type" else str)
    return kind == "too_short" and bool(given)


def _cause(error: ErrorDetails, model: type[BaseModel], concepts: Collection[str]) -> str:
    kind, given = error["type"], error["input"]
    names = (p for p in reversed(error["loc"]) if isinstance(p, str) and "[" not in p)
    field = next((name[:60] for name in names if name not in ("Stage", "constrained-str")), "pack")
    cause = _CAUSES.get(kind, error["msg"].removeprefix("Value error, "))
    hint = ""
    if kind == "unknown_concept":
        return unknown_concept(given, concepts)
    if kind == "extra_forbidden":
        settings = _settings_beside(error["loc"], model)
        cause = "there is no such setting"
        hint = suggestion(field, settings) or (
            f" Check its indentation, or choose from {', '.join(settings)}."
        )
    elif kind == "literal_error":
        cause = f"this must be {error['ctx']['expected']}"
        hint = suggestion(str(given), findall(r"'(.+?)'", cause))
    elif kind == "string_pattern_mismatch" and field != "id":
        hint = suggestion(given, set(concepts) - {given})
    return f"{field}: {cause}.{hint}"


def _settings_beside(location: Location, model: type[BaseModel]) -> list[str]:
    for part in location[:-1]:
        if isinstance(part, str) and part in model.model_fields:
            model = _model_in(model.model_fields[part].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if not get_args(annotation):
        is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
        return annotation if is_model else None
    return next(filter(None, map(_model_in, get_args(annotation))), None)
