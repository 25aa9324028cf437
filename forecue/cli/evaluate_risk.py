"""``forecue evaluate risk``."""

from dataclasses import asdict, replace
from pathlib import Path
from statistics import stdev
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from forecue.cli.cohort_options import CohortOptions
from forecue.cli.options import DeviceOption, grouped
from forecue.cli.output import progress
from forecue.cli.results import HTML, ResultOptions, check_output, tell
from forecue.errors import ForecueError

if TYPE_CHECKING:
    from forecue.records.histories import Cohort
    from forecue.training.risk.evaluation import Evaluation, ModelResult

app = typer.Typer()

_WINDOWS, _SIZES = "7,14,30,60,90,120", "20,40,60,80,100"


@app.command()
@grouped
def risk(
    patients: CohortOptions,
    results: ResultOptions,
    model: Annotated[
        list[str] | None, typer.Option(help="Also this model, such as retain, or all; repeatable.")
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Write each out-of-fold score.", metavar="OUT.csv")
    ] = None,
    shuffle_labels: Annotated[
        bool, typer.Option("--shuffle-labels", help="A check: every model must score chance.")
    ] = False,
    sweep_hold_off: Annotated[
        str | None, typer.Option(help=f"Repeat at each window, as in {_WINDOWS}.", metavar="DAYS")
    ] = None,
    sweep_size: Annotated[
        str | None,
        typer.Option(help=f"Repeat on parts of the training set, as in {_SIZES}.", metavar="%"),
    ] = None,
    fold: Annotated[list[int] | None, typer.Option(help="Test only on this; repeatable.")] = None,
    preset: Annotated[
        Literal["default", "paper"], typer.Option(help="The sizes of the networks.")
    ] = "default",
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Folds fitted at once.", show_default="the cores")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    device: DeviceOption = None,
) -> None:
    """Cross-validate DG-RNN against baselines: AUROC, AUPRC and calibration."""
    check_output(results.report, HTML, patients.files)
    check_output(predictions, (".csv", ".csv.gz"), patients.files)
    days = _numbers("--sweep-hold-off", sweep_hold_off, range(36_500), _WINDOWS)
    percents = _numbers("--sweep-size", sweep_size, range(1, 101), _SIZES)
    triples, study = patients.triples(), patients.study(seed)

    from forecue.devices import torch_device
    from forecue.models.risk.interface import Setup
    from forecue.models.risk.learners import DEFAULT, LINEAR, PAPERS, model_names
    from forecue.settings import Settings
    from forecue.tables.writing import write_table
    from forecue.training.risk.evaluation import PREDICTION_HEADER, evaluate
    from forecue.training.risk.fitting import Plan
    from forecue.training.risk.folds import shuffled_labels, with_folds
    from forecue.training.risk.report import risk_report

    def run(title: str, cohort: "Cohort", share: float = 1) -> "Evaluation":
        if shuffle_labels:
            cohort = shuffled_labels(with_folds(cohort, seed), seed)
        with progress(title) as report:
            return evaluate(cohort, replace(plan, share=share), report)

    names = model_names([DEFAULT, PAPERS, LINEAR, *(model or ())])
    setup = Setup(triples, preset, seed, torch_device(Settings(device=device).device))
    plan = Plan(names, setup, only=fold or (), jobs=jobs)
    # Drawn first, so that a window that leaves too few patients is refused before the long part.
    held_off = {each: with_folds(patients.study(seed, each).cohort, seed) for each in days}
    for note in study.notes:
        tell(note)
    result = run("Cross-validating", study.cohort)
    result = replace(result, own_folds=study.cohort.members[0].fold is not None)
    if predictions:
        write_table(predictions, PREDICTION_HEADER, result.predictions())
    windows = {
        float(each): result if each == study.cohort.hold_off else run(f"{each} days", cohort)
        for each, cohort in held_off.items()
    }
    sizes = {
        each / 100: result if each == 100 else run(f"On {each}%", study.cohort, each / 100)
        for each in percents
    }

    left_out = study.roll.left_out
    notes = [*["The labels were shuffled."] * shuffle_labels, *study.notes, *result.notes]
    document = {"default": DEFAULT, **_document(result), "left_out": left_out, "notes": notes}
    for key, sweep in (("hold_off_sweep", windows), ("size_sweep", sizes)):
        if sweep:
            document[key] = {f"{value:g}": _document(each) for value, each in sweep.items()}
    told = [*notes, *(f"Left out {count:,}: {reason}." for reason, count in left_out.items())]
    source = [path.name for path in (patients.events, patients.cohort) if path]
    results.deliver(risk_report(result, source, told, windows, sizes), document)


def _numbers(option: str, typed: str | None, allowed: range, example: str) -> list[int]:
    words = (typed or "").replace(",", " ").replace("%", " ").split()
    if not all(word.isdecimal() and len(word) < 9 and int(word) in allowed for word in words):
        bounds = f"{allowed[0]} to {allowed[-1]:,}"
        raise ForecueError(f"Give {option} whole numbers from {bounds}, as in {example}.")
    return sorted(set(map(int, words)))


def _document(result: "Evaluation") -> dict[str, object]:
    from pydantic_core import to_jsonable_python

    cohort, cases = result.tested, sum(result.tested.labels)
    document = {
        "outcome": cohort.outcome,
        "synthetic": cohort.synthetic,
        "unit": cohort.unit,
        "hold_off": cohort.hold_off,
        "cases": cases,
        "controls": len(cohort) - cases,
        "folds": result.folds,
        "own_folds": result.own_folds,
        "models": {name: _model(each) for name, each in result.models.items()},
        "length": result.length,
        "contributions": result.contributions,
    }
    return {key: to_jsonable_python(value) for key, value in document.items()}


def _model(result: "ModelResult") -> dict[str, Any]:
    return asdict(result) | {
        "auroc": result.auroc.value,
        "auroc_interval": (result.auroc.low, result.auroc.high),
        "auroc_sd": stdev(result.auroc_by_fold) if len(result.auroc_by_fold) > 1 else None,
        "auprc": result.auprc.value,
        "auprc_interval": (result.auprc.low, result.auprc.high),
    }
