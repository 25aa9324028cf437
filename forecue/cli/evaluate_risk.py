"""``forecue evaluate risk``."""

from dataclasses import asdict
from pathlib import Path
from statistics import stdev
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from forecue.cli.cohort_options import CohortOptions
from forecue.cli.options import DeviceOption, grouped, runtime_of
from forecue.cli.results import HTML, ResultOptions, check_output
from forecue.errors import ForecueError

if TYPE_CHECKING:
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
    source = patients.source()
    check_output(results.report, HTML, source.files)
    check_output(predictions, (".csv", ".csv.gz"), source.files)
    days = _numbers("--sweep-hold-off", sweep_hold_off, range(36_500), _WINDOWS)
    percents = _numbers("--sweep-size", sweep_size, range(1, 101), _SIZES)

    from forecue.api.evaluation.risk import study_risk

    study, result, windows, sizes = study_risk(
        runtime_of(device=device),
        source,
        seed,
        also=model or (),
        preset=preset,
        shuffle_labels=shuffle_labels,
        hold_offs=days,
        percents=percents,
        only=fold or (),
        jobs=jobs,
    )

    from forecue.models.risk.learners import DEFAULT
    from forecue.tables.writing import write_table
    from forecue.training.risk.evaluation import PREDICTION_HEADER
    from forecue.training.risk.report import risk_report

    if predictions:
        write_table(predictions, PREDICTION_HEADER, result.predictions())
    left_out = study.roll.left_out
    notes = [*["The labels were shuffled."] * shuffle_labels, *study.notes, *result.notes]
    document = {"default": DEFAULT, **_document(result), "left_out": left_out, "notes": notes}
    for key, sweep in (("hold_off_sweep", windows), ("size_sweep", sizes)):
        if sweep:
            document[key] = {f"{value:g}": _document(each) for value, each in sweep.items()}
    names = [path.name for path in (source.events, source.cohort) if path]
    results.deliver(risk_report(result, names, [*notes, *study.left_out], windows, sizes), document)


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
