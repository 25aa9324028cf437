"""Draws a model's observed and implicit graph: the paper's Fig. 1.

Actions stand in one column in their usual order, so that no label ever covers another. Steps
forward arc to the right of it, and steps back to the left.
"""

from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path as Curve
from numpy.typing import NDArray

from forecue.models.anticipator.graphs import implicit_graph
from forecue.models.anticipator.manifest import Manifest
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.scenario import Scenario
from forecue.reports.canvas import LIGHT, inline, label, save
from forecue.reports.document import Plot, Report, Section, Table, counted
from forecue.reports.page import write_report

_LEAST_SCORE = 0.005

# Lengths are in inches.
_ROW, _BOX, _SIDE, _HEAD = 0.42, 0.22, 1.45, 0.75
_MOST_MOVED = 4  # rows
_RARE = 0.1  # of an action's exits: under this, an arrow is drawn faintly


@dataclass(frozen=True, slots=True)
class Edge:
    before: int  # rows
    after: int
    weight: float
    score: float


@dataclass(frozen=True, slots=True)
class Layout:
    actions: list[str]
    counts: list[float]
    observed: list[Edge]
    predicted: list[Edge]
    omitted: int  # actions too rare to draw

    @property
    def half_box(self) -> float:
        return 0.42 + 0.034 * max(len(label(action)) for action in self.actions)


def lay_out(model: Anticipator, pack: Scenario | None, *, most: int, links: int) -> Layout:
    """Place a model's ``most`` frequent actions, and its strongest ``links`` that are new."""
    graph = implicit_graph(model, _LEAST_SCORE)
    names = sorted(graph, key=lambda name: -graph.nodes[name]["count"])[:most]
    names.sort(key=_first_seen(model).__getitem__)
    names = [names[at] for at in _untangled(nx.to_numpy_array(graph, names))]
    row = {name: at for at, name in enumerate(names)}
    edges = [
        Edge(row[before], row[after], edge["weight"], edge["score"])
        for before, after, edge in graph.subgraph(names).edges(data=True)
    ]
    observed = sorted((e for e in edges if e.weight), key=lambda e: (e.weight, e.before, e.after))
    new = sorted((e for e in edges if not e.weight), key=lambda e: (-e.score, e.before, e.after))
    counts = [graph.nodes[name]["count"] for name in names]
    shown = [pack.concept(name).label for name in names] if pack else names
    return Layout(shown, counts, observed, new[:links], len(graph) - len(names))


def write_graph(layout: Layout, title: str, manifest: Manifest, path: Path) -> None:
    facts = [_learned_from(manifest), "A link is not advice."]
    if layout.omitted:
        facts.append(f"Too rare to draw: {counted(layout.omitted, 'action')}.")
    if path.suffix.lower() not in (".html", ".htm"):
        save(lambda: _figure(layout, title, " ".join(facts)), path)
        return
    caption = "Forward steps arc to the right, and steps back or repeats to the left."
    names = layout.actions
    rows = [(names[e.before], names[e.after], f"{e.score:.2f}") for e in layout.predicted]
    plots = [Plot(caption, lambda: inline(lambda: _figure(layout, "", "")))]
    sections = [Section("Procedure graphs", " ".join(facts), plots=plots)]
    if rows:
        note = "Never observed. The score is the chance that a session with both actions takes it."
        sections += [Section("Predicted links", note, [Table(("From", "To", "Score"), rows, 2)])]
    write_report(Report(title, [counted(len(names), "action")], [], sections), path)


def _learned_from(manifest: Manifest) -> str:
    sampled = sum(name.startswith("sampled-") for name in manifest.sessions)
    recorded = counted(len(manifest.sessions) - sampled, "recorded session")
    if sampled == len(manifest.sessions):
        return (
            f"From {sampled} traces sampled from the pack's expected course, not from recordings."
        )
    if manifest.parent:
        return f"From {recorded}. Counts include a share of the model that training started from."
    return f"From {recorded}."


def _first_seen(model: Anticipator) -> dict[str, float]:
    """Return how far into a session each action first comes, on average, from 0 to 1."""
    totals, weights = np.zeros((2, len(model.labels)))
    for run, weight in zip(model.corpus.runs, model.corpus.weights, strict=True):
        actions, firsts = np.unique(run.actions, return_index=True)
        totals[actions] += weight * firsts / max(len(run.actions), 1)
        weights[actions] += weight
    return dict(zip(model.labels, (totals / np.maximum(weights, 1e-9)).tolist(), strict=True))


def _untangled(weights: NDArray[np.float64]) -> list[int]:
    """Move actions, one at a time and not far, so that heavy arrows are short and point down."""
    places = np.arange(len(weights))
    gaps = places - places[:, None]
    prices = np.sqrt(np.abs(gaps)) + 2 * (gaps < 0)

    def cost(order: list[int]) -> float:
        return float((weights[np.ix_(order, order)] * prices).sum())

    order: list[int] = places.tolist()
    for node in order[1:] * 2:  # the usual first action stays first
        others = [other for other in order if other != node]
        near = places[max(node - _MOST_MOVED, 1) : node + _MOST_MOVED + 1]
        order = min([order, *([*others[:at], node, *others[at:]] for at in near)], key=cost)
    return order


def _figure(layout: Layout, title: str, note: str) -> Figure:
    panel = 2 * (layout.half_box + _SIDE)
    top = _HEAD + (0.75 if title else 0)
    width, height = 2 * panel, top + _ROW * len(layout.actions)
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(0, width), ylim=(height - top, -top))
    axes.set_axis_off()
    if title:
        axes.text(0.2, 0.35 - top, label(title), size=14, weight="bold")
        wrapped = fill(note, int(16 * width))
        axes.text(0.2, 0.47 - top, wrapped, size=9, va="top", color=LIGHT["muted"])
    scores = [f"{edge.score:.2f}" for edge in layout.predicted] or [""]
    links = f"Dashed: the likeliest links never observed, scored {scores[-1]} to {scores[0]}"
    headings = {
        "Observed graph": "Width is how often; a number counts an action's commonest exit",
        "Implicit graph": links if layout.predicted else "No new link is predicted",
    }
    for at, (heading, key) in enumerate(headings.items()):
        x = (at + 0.5) * panel
        axes.text(x, 0.25 - _HEAD, heading, ha="center", size=12, weight="bold")
        axes.text(x, 0.45 - _HEAD, key, ha="center", size=9, color=LIGHT["muted"])
        _actions(axes, layout, x)
        _observed(axes, layout, x, backdrop=bool(at))
    for edge in layout.predicted:
        width = 0.7 + 1.3 * edge.score / layout.predicted[0].score
        _arrow(axes, layout, 1.5 * panel, edge, LIGHT["second"], width, dashed=True)
    return figure


def _actions(axes: Axes, layout: Layout, x: float) -> None:
    half = layout.half_box
    for row, action in enumerate(layout.actions):
        corner = x - half, row * _ROW - _BOX / 2
        style = "round,pad=0,rounding_size=0.06"
        axes.add_patch(
            FancyBboxPatch(corner, 2 * half, _BOX, style, fc=LIGHT["panel"], ec=LIGHT["faint"])
        )
        axes.text(x, row * _ROW, label(action), ha="center", va="center_baseline", size=9.5)


def _observed(axes: Axes, layout: Layout, x: float, *, backdrop: bool) -> None:
    heaviest = max((edge.weight for edge in layout.observed), default=1)
    usual = {edge.before: edge for edge in layout.observed}  # sorted, so the heaviest stays
    for edge in layout.observed:
        rare = edge.weight < _RARE * layout.counts[edge.before] and edge != usual[edge.before]
        colour = LIGHT["faint" if backdrop or rare else "first"]
        width = 0.4 if rare else 0.6 + (1 if backdrop else 3) * edge.weight / heaviest
        at = _arrow(axes, layout, x, edge, colour, width, faint=rare or backdrop)
        if edge == usual[edge.before] and not backdrop:
            count = f"{edge.weight:.0f}" if edge.weight >= 1 else "<1"
            axes.text(*at, count, ha="center", va="center_baseline", size=8, color=colour)


def _arrow(
    axes: Axes,
    layout: Layout,
    x: float,
    edge: Edge,
    colour: str,
    width: float,
    *,
    dashed: bool = False,
    faint: bool = False,
) -> tuple[float, float]:
    """Draw an edge, and return where its number goes."""
    gap, start, end = edge.after - edge.before, edge.before * _ROW, edge.after * _ROW
    if gap == 1:
        curve = Curve([(x, start + _BOX / 2), (x, end - _BOX / 2)])
        number = x + 0.2, (start + end) / 2
    else:
        side = 1 if gap > 0 else -1
        reach = 0.3 + (_SIDE * 4 / 3 - 0.45) * (abs(gap) / len(layout.actions)) ** 0.7
        near, far = x + side * layout.half_box, x + side * (layout.half_box + reach)
        # An arrow leaves by the corner nearest to where it is going, clear of those that arrive.
        start, end = start + side * 0.06, end - side * 0.06
        points = [(near, start), (far, start), (far, end), (near, end)]
        curve = Curve(points, [Curve.MOVETO, *[Curve.CURVE4] * 3])
        # Inside the box, by the arrow's tail, no two numbers can meet.
        number = near - side * 0.17, edge.before * _ROW
    head = f"-|>,head_length={3 + width * 0.7},head_width={1.4 + width * 0.45}"
    axes.add_artist(
        FancyArrowPatch(
            path=curve,
            arrowstyle=head,
            color=colour,
            lw=width,
            ls=(0, (3, 1.5)) if dashed else "-",
            alpha=0.45 if faint else 1,
            capstyle="butt",
            joinstyle="miter",
            zorder=1 if faint else 2,
        )
    )
    return number
