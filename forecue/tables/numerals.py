"""Numbers as people type them: 1200.5, 1,200.5, 1.200,5 and 1 200,5."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from forecue.tables.files import quote

DecimalMark = Literal["point", "comma"]


_NUMBER = (
    r"[+-]?(?:(?:[1-9][0-9]{0,2}(?:[%(group)s' \u2019][0-9]{3})+|[0-9]+)(?:[%(mark)s][0-9]*)?"
    r"|[%(mark)s][0-9]+)(?:[eE][+-]?[0-9]+)?"
)
_SPELLINGS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(_NUMBER % {"mark": ".", "group": ","}),
    "comma": re.compile(_NUMBER % {"mark": ",", "group": "."}),
}
_TO_PYTHON = {
    "point": str.maketrans("", "", ",' \u2019"),
    "comma": str.maketrans(",", ".", ".' \u2019"),
}
_BLANKS = {"", "-", "\u2013", "\u2014", "?", ".", "na", "n/a", "#n/a", "nan", "null", "none"}


class CellError(ValueError):
    """A value that cannot be read. Whoever catches it adds the file and the line."""


def is_blank(cell: str) -> bool:
    """Tell whether a cell that could hold a number says that there is none."""
    return cell.lower() in _BLANKS


def readings(cell: str) -> dict[DecimalMark, float]:
    """Return the cell's value under each decimal mark with which it is a finite number."""
    text = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    return {
        mark: value
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(text)
        and math.isfinite(value := float(text.translate(_TO_PYTHON[mark])))
    }


class Numerals:
    """Reads the numbers of one table, whose clear cells settle what ``1,234`` means."""

    def __init__(self, cells: Iterable[str], separator: str, chosen: DecimalMark | None) -> None:
        self._cells = cells
        self._separator = separator
        self._chosen = chosen

    def read(self, cell: str) -> float:
        values = readings(cell)
        if not values:
            raise CellError(f"{quote(cell)} is not a number. Correct it.")
        if len(set(values.values())) == 1:
            return next(iter(values.values()))
        if mark := self._mark_for(cell):
            return values[mark]
        raise CellError(
            f"{quote(cell)} could be {values['point']:g} or {values['comma']:g}. "
            "Say which mark starts the decimals with --decimal point or --decimal comma."
        )

    def _mark_for(self, cell: str) -> DecimalMark | None:
        if "." in cell and not self._separator:
            return "point"  # a workbook stores numbers as numbers, and we wrote this point
        if self._chosen:
            return self._chosen
        # Only where semicolons separate fields is a point at all likely to group thousands.
        if "." in cell and self._separator != ";":
            return None if "comma" in self._marks_seen else "point"
        return next(iter(self._marks_seen)) if len(self._marks_seen) == 1 else None

    @cached_property
    def _marks_seen(self) -> set[DecimalMark]:
        marked = (readings(cell) for cell in set(self._cells) if "." in cell or "," in cell)
        return {mark for values in marked if len(values) == 1 for mark in values}
