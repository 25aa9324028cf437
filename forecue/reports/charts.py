"""The kinds of chart that reports use. Each is plain data, so it costs nothing until drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from forecue.reports.document import Interval

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Intervals:
    """A row for each name, with a dot and its interval for each series."""

    title: str
    axis: str
    series: Mapping[str, Mapping[str, Interval | None]]
    marks: Sequence[float] = ()  # reference lines
    limits: tuple[float | None, float | None] = (None, None)


@dataclass(frozen=True, slots=True)
class Lines:
    title: str
    x: str
    y: str
    series: Mapping[str, Sequence[Point]]
    mark: float | None = None
    shares: bool = False  # y runs from 0 to 1
    diagonal: bool = False


@dataclass(frozen=True, slots=True)
class Agreement:
    """One rater against another. Equal points merge into a larger dot."""

    title: str
    x: str
    y: str
    points: Sequence[Point]


@dataclass(frozen=True, slots=True)
class Bars:
    """A row for each name, with the series stacked away from zero on either side."""

    title: str
    axis: str
    series: Mapping[str, Mapping[str, float]]


@dataclass(frozen=True, slots=True)
class Course:
    """A level that holds until the next point. Time runs towards zero, at the right."""

    title: str
    x: str
    y: str
    points: Sequence[Point]


Chart = Intervals | Bars | Lines | Course | Agreement
