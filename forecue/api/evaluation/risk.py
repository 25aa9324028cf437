"""How well the risk models tell cases from controls."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from forecue.api.cohorts import CohortSource, Study
from forecue.api.runtime import Runtime
from forecue.devices import torch_device
from forecue.models.risk.interface import Setup
from forecue.records.histories import Cohort

if TYPE_CHECKING:
    from forecue.training.risk.evaluation import Evaluation


def evaluate_risk(
    events: Path | str,
    cohort: Path | str | None = None,
    *,
    graphs: Sequence[Path | str] = (),
    models: Sequence[str] = (),
    seed: int = 0,
) -> "Evaluation":
    """Cross-validate risk models: these, or the usual. Without a cohort, one is matched."""
    source = CohortSource(Path(events), Path(cohort) if cohort else None, [*map(Path, graphs)])
    runtime = Runtime()
    found = study_risk(runtime, source, seed, models=models)
    for note in found.study.left_out:
        runtime.reporter.warn(note)
    return found.result


class RiskFindings(NamedTuple):
    study: Study
    result: "Evaluation"
    by_hold_off: dict[float, "Evaluation"]
    by_size: dict[float, "Evaluation"]  # by the share of the training set


def study_risk(
    runtime: Runtime,
    source: CohortSource,
    seed: int,
    *,
    models: Sequence[str] = (),
    also: Sequence[str] = (),
    preset: Literal["default", "paper"] = "default",
    shuffle_labels: bool = False,
    hold_offs: Sequence[int] = (),
    percents: Sequence[int] = (),
    **plan: Any,
) -> RiskFindings:
    """Cross-validate, and again at each hold-off and training size. ``plan`` is for ``Plan``."""
    triples, study = source.triples(), source.study(seed)  # before torch, which is slow to import

    from forecue.models.risk.learners import DEFAULT, LINEAR, PAPERS, model_names
    from forecue.training.risk.evaluation import evaluate
    from forecue.training.risk.fitting import Plan
    from forecue.training.risk.folds import shuffled_labels, with_folds

    names = model_names([*(models or (DEFAULT, PAPERS, LINEAR)), *also])
    setup = Setup(triples, preset, seed, torch_device(runtime.settings.device))

    def run(title: str, cohort: Cohort, share: float = 1) -> "Evaluation":
        if shuffle_labels:
            cohort = shuffled_labels(with_folds(cohort, seed), seed)
        with runtime.reporter.progress(title) as report:
            return evaluate(cohort, Plan(names, setup, share=share, **plan), report)

    # Drawn first, so that a window that leaves too few patients is refused before the long part.
    held_off = {each: with_folds(source.study(seed, each).cohort, seed) for each in hold_offs}
    for note in study.notes:
        runtime.reporter.warn(note)
    result = run("Cross-validating", study.cohort)
    result = replace(result, own_folds=study.cohort.members[0].fold is not None)
    by_hold_off = {
        float(each): result if each == study.cohort.hold_off else run(f"{each} days", cohort)
        for each, cohort in held_off.items()
    }
    by_size = {
        each / 100: result if each == 100 else run(f"On {each}%", study.cohort, each / 100)
        for each in percents
    }
    return RiskFindings(study, result, by_hold_off, by_size)
