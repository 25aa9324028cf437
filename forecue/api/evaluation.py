"""The two papers' evaluations, on the caller's files. Only those that train import torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from forecue.formats.columns import DEFAULT_COLUMNS, Columns
from forecue.settings import Settings

if TYPE_CHECKING:
    from forecue.replay.next_step.evaluation import Anticipation
    from forecue.stats.icc import Icc
    from forecue.training.risk.evaluation import Evaluation


def evaluate_icc(ratings: Path | str | Sequence[Sequence[float]]) -> dict[str, "Icc"]:
    """Return the six intraclass correlations of a file or a table, with a row per subject."""
    from forecue.formats.ratings import read_ratings
    from forecue.stats.icc import icc

    return icc(read_ratings(Path(ratings)) if isinstance(ratings, Path | str) else ratings)


def evaluate_anticipation(
    file: Path | str,
    *,
    models: Sequence[str] = (),
    columns: Columns = DEFAULT_COLUMNS,
    seed: int = 0,
) -> "Anticipation":
    """Cross-validate next-step prediction on a log of many sessions: these models, or the usual."""
    from forecue.formats.logs import read_traces
    from forecue.replay.next_step import evaluation as anticipation

    traces, device = read_traces(file, columns), Settings().device
    return anticipation.evaluate_anticipation(traces, models=models, seed=seed, device=device)


def evaluate_risk(
    events: Path | str,
    cohort: Path | str | None = None,
    *,
    graphs: Sequence[Path | str] = (),
    models: Sequence[str] = (),
    seed: int = 0,
) -> "Evaluation":
    """Cross-validate risk models: these, or the usual. Without a cohort, one is matched."""
    from forecue.cli.cohort_options import CohortOptions
    from forecue.devices import torch_device
    from forecue.models.risk.interface import Setup
    from forecue.models.risk.learners import DEFAULT, LINEAR, PAPERS, model_names
    from forecue.training.risk.evaluation import evaluate
    from forecue.training.risk.fitting import Plan

    names = model_names(models or (DEFAULT, PAPERS, LINEAR))
    files = CohortOptions(
        events=Path(events),
        cohort=Path(cohort) if cohort else None,
        graph=[Path(each) for each in graphs],
    )
    drawn, triples = files.read(seed)
    setup = Setup(triples, seed=seed, device=torch_device(Settings().device))
    return evaluate(drawn, Plan(names, setup))
