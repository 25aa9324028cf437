"""The codes in one cell of a table, which may list several and name each."""

import re

from forecue.records.codes import split_label

_LONG_WHOLE = re.compile(r"^(\d{4,})\.0$")  # by pandas. No dotted code has so many digits.
_LABEL_MARK = re.compile(r"[;\n]|[|,](?= ?[A-Z]?\d\d)|(?<=\)),")
_LIST_MARK = re.compile(r"[;|,\s]+")
_LISTED = re.compile(r"['\"]?((?:\w+:)?[A-Z]?\d[\dA-Z]+(?:\.[\dA-Z]+)?)(?<=...)['\"]?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"^(\d{1,3}),(\d\d?)$")


def codes_in(cell: str, system: str = "") -> list[tuple[str, str]]:
    """Return the codes that a cell lists, each with any name beside it, or else the cell."""
    cell = _LONG_WHOLE.sub(r"\1", _DECIMAL_COMMA.sub(r"\1.\2", cell))
    parts = [_LISTED.fullmatch(part) for part in _LIST_MARK.split(cell.strip("[]{}")) if part]
    if parts and all(parts):
        return [(part[1], "") for part in parts if part]
    labelled = [split_label(part.strip(), system) for part in _LABEL_MARK.split(cell) if part]
    if labelled and all(name or _LISTED.fullmatch(code) for code, name in labelled):
        return labelled
    return [split_label(cell, system)]
