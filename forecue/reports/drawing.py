"""Draws charts with matplotlib."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator, PercentFormatter

from forecue.reports.canvas import LIGHT, SERIES, label
from forecue.reports.charts import Agreement, Bars, Chart, Course, Intervals, Lines

_WIDTH = 9.4  # inches: the width of the page's text
# A dot on the edge is drawn whole. Counted in the layout, an empty series would collapse it.
_UNCLIPPED: dict[str, Any] = {"clip_on": False, "in_layout": False}
_MARKERS = "o", "s", "D"  # series differ in shape too, for grey print


def side_by_side(charts: Sequence[Chart]) -> Figure:
    first = charts[0]
    rows = _rows(charts)
    height = 3.2
    if isinstance(first, Intervals):
        height = 1.3 + len(rows) * (0.2 + 0.1 * len(first.series))
    elif isinstance(first, Bars):
        height = 1.3 + len(rows) * 0.3
    width = _WIDTH if rows or isinstance(first, Course) else min(_WIDTH, 4.2 * len(charts))
    figure = Figure(figsize=(width, height), layout=ConstrainedLayoutEngine(wspace=0.06))
    panels = figure.subplots(1, len(charts), squeeze=False, sharey=bool(rows))[0]
    for axes, chart in zip(panels, charts, strict=True):
        axes.set_title(label(chart.title))
        if isinstance(chart, Intervals):
            _intervals(axes, chart, rows)
        elif isinstance(chart, Bars):
            _bars(axes, chart, rows)
        elif isinstance(chart, Course):
            _course(axes, chart)
        elif isinstance(chart, Lines):
            _lines(axes, chart)
        else:
            _agreement(axes, chart)
    keys: dict[str, Artist] = {}
    for axes in panels:
        handles, names = axes.get_legend_handles_labels()
        keys |= dict(zip(names, handles, strict=True))
    if len(keys) > 1:
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=len(keys))
    return figure


def _rows(charts: Sequence[Chart]) -> list[str]:
    listed = (chart for chart in charts if isinstance(chart, Intervals | Bars))
    return list(dict.fromkeys(n for chart in listed for of in chart.series.values() for n in of))


def _intervals(axes: Axes, chart: Intervals, rows: list[str]) -> None:
    for at, (name, intervals) in enumerate(chart.series.items()):
        shift = (at - (len(chart.series) - 1) / 2) * 0.22
        for row, interval in intervals.items():
            if interval is None or interval.value is None:
                continue
            y = rows.index(row) + shift
            if interval.low is not None and interval.high is not None:
                axes.plot([interval.low, interval.high], [y, y], color=SERIES[at], lw=2, alpha=0.45)
            axes.plot(
                interval.value, y, _MARKERS[at], color=SERIES[at], ms=5.5, label=name, **_UNCLIPPED
            )
    for mark in chart.marks:
        axes.axvline(mark, color=LIGHT["muted"], lw=0.9, ls=(0, (4, 3)), zorder=1)
    axes.set(xlim=chart.limits)
    _name_rows(axes, rows, chart.axis)


def _bars(axes: Axes, chart: Bars, rows: list[str]) -> None:
    reached: dict[tuple[str, bool], float] = defaultdict(float)
    for (name, values), colour in zip(chart.series.items(), SERIES, strict=False):
        starts = [reached[row, values[row] > 0] for row in rows]
        lengths = [values[row] for row in rows]
        axes.barh(range(len(rows)), lengths, 0.62, starts, color=colour, label=name)
        for row in rows:
            reached[row, values[row] > 0] += values[row]
    axes.axvline(0, color=LIGHT["muted"], lw=0.9)
    axes.use_sticky_edges = False
    _name_rows(axes, rows, chart.axis)


def _course(axes: Axes, chart: Course) -> None:
    xs, ys = [x for x, _ in chart.points], [y for _, y in chart.points]
    axes.step([*xs, 0], [*ys, ys[-1]], where="post", color=SERIES[0], lw=1.6, **_UNCLIPPED)
    axes.plot(xs, ys, "o", color=SERIES[0], ms=4, **_UNCLIPPED)
    axes.set(xlabel=chart.x, ylabel=chart.y, xlim=(max(*xs, 1) * 1.03, 0), ylim=(0, 1))
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


def _name_rows(axes: Axes, rows: list[str], axis: str) -> None:
    axes.set_yticks(range(len(rows)), [label(row) for row in rows], color=LIGHT["ink"])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=axis)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="y", length=0, pad=8)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def _lines(axes: Axes, chart: Lines) -> None:
    for (name, points), colour, marker in zip(chart.series.items(), SERIES, _MARKERS, strict=False):
        xs, ys = [x for x, _ in points], [y for _, y in points]
        axes.plot(xs, ys, marker=marker, color=colour, ms=4, lw=1.6, label=name, **_UNCLIPPED)
    if chart.mark is not None:
        axes.axvline(chart.mark, color=LIGHT["muted"], lw=0.9, ls=(0, (4, 3)), zorder=1)
    axes.set(xlabel=chart.x, ylabel=chart.y, ylim=(0, 1 if chart.shares else None))
    if chart.shares:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    elif not any(y for points in chart.series.values() for _, y in points):
        axes.set_ylim(0, 1)
    if chart.diagonal:
        axes.plot([0, 1], [0, 1], color=LIGHT["faint"], lw=1, zorder=1)
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


def _agreement(axes: Axes, chart: Agreement) -> None:
    counts = Counter(chart.points)
    values = [value for point in counts for value in point]
    whole = all(value == int(value) for value in values)
    margin = max((max(values) - min(values)) * 0.08, 0.5 if whole else 0) or 0.5
    limits = min(values) - margin, max(values) + margin
    axes.plot(limits, limits, color=LIGHT["faint"], lw=1, zorder=1)
    for (x, y), count in counts.items():
        size = 7 if count == 1 else 12 + 10 * (count / max(counts.values())) ** 0.5
        axes.plot(x, y, "o", color=SERIES[0], ms=size, mew=0)
        if count > 1:
            axes.text(x, y, str(count), color=LIGHT["paper"], ha="center", va="center_baseline")
    axes.set(xlabel=chart.x, ylabel=chart.y, xlim=limits, ylim=limits, aspect="equal")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1))
