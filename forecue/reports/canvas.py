"""How every figure looks, and how it becomes a file or part of a page."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from forecue.private_files import whole_file
from forecue.tables.files import tidy

LIGHT = {
    "paper": "#ffffff",
    "panel": "#f1f5f8",
    "rule": "#dde3e9",
    "faint": "#a3aeb9",
    "muted": "#5b6773",
    "ink": "#17212b",
    "first": "#0b6fa4",
    "second": "#c8610a",
    "third": "#2c8a62",
}
DARK = {
    "paper": "#11161c",
    "panel": "#1c242d",
    "rule": "#2c3640",
    "faint": "#5f6c79",
    "muted": "#9ba8b5",
    "ink": "#e6ebf0",
    "first": "#58b4e8",
    "second": "#f2a154",
    "third": "#62c79b",
}
SERIES = LIGHT["first"], LIGHT["second"], LIGHT["third"]

Drawing = Callable[[], Figure]

_LONGEST_LABEL = 32
_STYLE: dict[Any, object] = {
    "text.parse_math": False,  # a user's "$" is a dollar sign
    "svg.fonttype": "none",
    "svg.hashsalt": "forecue",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 10,
    "text.color": LIGHT["ink"],
    "figure.facecolor": LIGHT["paper"],
    "axes.facecolor": "none",
    "axes.edgecolor": LIGHT["faint"],
    "axes.labelcolor": LIGHT["muted"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.axisbelow": True,
    "grid.color": LIGHT["rule"],
    "legend.frameon": False,
    "xtick.color": LIGHT["faint"],
    "ytick.color": LIGHT["faint"],
    "xtick.labelcolor": LIGHT["muted"],
    "ytick.labelcolor": LIGHT["muted"],
}


def label(text: str) -> str:
    """Return users' text short enough to draw, and without what XML cannot hold."""
    shown = "".join(each if each.isprintable() else "\ufffd" for each in tidy(text))
    half = _LONGEST_LABEL // 2  # long labels often differ only at their ends
    return shown if len(shown) <= _LONGEST_LABEL else f"{shown[:half]}…{shown[1 - half :]}"


def save(drawing: Drawing, path: Path) -> None:
    with _styled(), whole_file(path) as draft:
        drawing().savefig(draft, dpi=160, format=path.suffix[1:].lower())


def inline(drawing: Drawing) -> str:
    """Return an ``<svg>`` element whose colours follow the page's."""
    stream = io.StringIO()
    with _styled():
        drawing().savefig(stream, format="svg", metadata={"Date": None})
    svg = stream.getvalue()
    svg = re.sub(r"(?s)<(metadata|style).*?</\1>", "", svg[svg.index("<svg") :])
    own = sha256(svg.encode()).hexdigest()[:6]  # ids are shared by the whole page

    def for_page(match: re.Match[str]) -> str:
        tag = re.sub(r' xmlns(:\w+)?="[^"]*"', "", match[0])
        tag = re.sub(r'( id="|href="#|url\(#)', rf"\1f{own}-", tag)
        for name, colour in LIGHT.items():
            tag = tag.replace(colour, f"var(--{name})")
        return tag

    # Only tags are rewritten. Users' text lies between them, with its "<" escaped.
    return re.sub(r"<[^>]*>", for_page, svg)


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # a user's matplotlibrc may turn on TeX
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has its own fonts
        yield
