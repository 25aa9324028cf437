"""How well raters agree."""

from collections.abc import Sequence
from pathlib import Path

from forecue.formats.ratings import read_ratings
from forecue.stats.icc import Icc, icc


def evaluate_icc(ratings: Path | str | Sequence[Sequence[float]]) -> dict[str, Icc]:
    """Return the six intraclass correlations of a file or a table, with a row per subject."""
    return icc(read_ratings(Path(ratings)) if isinstance(ratings, Path | str) else ratings)
