"""A table's headings, read without their spelling."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

TimeFormat = Literal["ms", "s", "min", "h", "days", "mm:ss", "hh:mm"]


TIME_UNITS: dict[str, TimeFormat] = {
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], "ms"),
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds", "ssmsec"], "s"),
    **dict.fromkeys(["min", "mins", "minute", "minutes"], "min"),
    **dict.fromkeys(["h", "hr", "hrs", "hours"], "h"),
    **dict.fromkeys(["mmss", "mss", "minsec"], "mm:ss"),
    **dict.fromkeys(["hhmm", "hmm", "utc"], "hh:mm"),
}


_UNITS = {
    *TIME_UNITS,
    *("hhmmss", "hmmss", "hhmmssms"),  # times in three parts need no hint
    *("mg", "mcg", "ug", "μg", "micrograms", "g", "ml", "l", "j"),
    *("mgkg", "mcgkg", "μgkg", "mlkg", "jkg", "mgmin", "mcgmin", "mcgkgmin", "μgkgmin"),
}


_LONGEST_HEADING = 100


@dataclass(frozen=True, slots=True)
class Heading:
    """A column's name without its spelling: ``Start Time (s)`` is ``starttime`` in ``s``."""

    name: str
    unit: str = ""


def words_of(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return re.findall(r"[^\W_]+", spaced.casefold())


@lru_cache(maxsize=4096)
def keyword(text: str) -> str:
    """Reduce a word that people type in many ways to its letters and digits, in lower case."""
    return "".join(words_of(text))


def heading(cell: str) -> Heading:
    words = words_of(cell[:_LONGEST_HEADING])
    for cut in range(max(1, len(words) - 4), len(words)):
        if (unit := "".join(words[cut:])) in _UNITS:
            return Heading("".join(word for word in words[:cut] if word != "in"), unit)
    name = "".join(words)
    return Heading(name, name if name in TIME_UNITS else "")


def unit_in(cell: str) -> str | None:
    """Read a cell of a row of units, such as ``[ms]``. One without a word has the unit ``""``."""
    unit = keyword(cell[:_LONGEST_HEADING])
    return unit if not unit or unit in _UNITS else None


def find_named(names: Sequence[str], wanted: str) -> int | None:
    """Return the place of a name that the user typed, exact if possible, else in any spelling."""
    if wanted in names:
        return names.index(wanted)
    key = keyword(wanted)
    return next((at for at, name in enumerate(names) if key and keyword(name) == key), None)
