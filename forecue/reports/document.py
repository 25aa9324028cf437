"""What a report is made of. The terminal and the HTML file show the same one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

NONE = "\N{EN DASH}"


@dataclass(frozen=True, slots=True)
class Cell:
    """A figure, and beside it in smaller type its interval or its reason."""

    text: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    words: int = 1  # the leading columns, which hold words and not numbers
    stressed: Sequence[int] = ()  # rows

    @property
    def cells(self) -> list[list[Cell]]:
        return [[Cell(c) if isinstance(c, str) else c for c in row] for row in self.rows]


@dataclass(frozen=True, slots=True)
class Plot:
    caption: str
    svg: Callable[[], str]  # called only for HTML, since matplotlib is slow to import


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    note: str
    tables: Sequence[Table] = ()
    plots: Sequence[Plot] = ()
    in_terminal: bool = True


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    facts: Sequence[str]
    headlines: Sequence[tuple[str, Cell]]
    sections: Sequence[Section]


class Interval(Protocol):
    @property
    def value(self) -> float | None: ...
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


def estimate(interval: Interval | None, show: Callable[[float], str] = "{:.3f}".format) -> Cell:
    if interval is None or interval.value is None:
        return Cell(NONE)
    if interval.high is None:
        return Cell(show(interval.value))
    low = "?" if interval.low is None else show(interval.low)
    return Cell(show(interval.value), f"{low} to {show(interval.high)}")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    number, unit = (seconds, "s") if seconds < 3600 else (seconds / 3600, "h")
    return f"{number:.1f}\N{NO-BREAK SPACE}{unit}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
