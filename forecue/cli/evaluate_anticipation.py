"""``forecue evaluate anticipation``."""

from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.options import DeviceOption, FileOptions, grouped, runtime_of
from forecue.cli.results import ResultOptions, check_output

if TYPE_CHECKING:
    from forecue.replay.next_step.evaluation import Anticipation
    from forecue.replay.next_step.out_of_fold_lead_times import LeadTimes

app = typer.Typer()


@app.command()
@grouped
def anticipation(
    file: Annotated[Path, typer.Argument(help="A log of the actions of many sessions.")],
    results: ResultOptions,
    reading: FileOptions,
    scenario: Annotated[
        str | None, typer.Option("--scenario", "-s", help="A value of the log's scenario column.")
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(help="Only this model, such as ipg or markov; repeatable.")
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Write each out-of-fold prediction.", metavar="OUT.csv")
    ] = None,
    tau: Annotated[float, typer.Option(help="The threshold for precision and prompts.")] = 0.75,
    lead_time: Annotated[
        list[str] | None,
        typer.Option(help="Measure how early this is prompted; repeatable.", metavar="ACTION"),
    ] = None,
    preparation: Annotated[
        float | None, typer.Option(min=0, help="Also cap lead times at this.", metavar="SECONDS")
    ] = None,
    seed: int = 0,
    device: DeviceOption = None,
) -> None:
    """Cross-validate next-step prediction against baselines: F1, precision and lead time."""
    from forecue.api.evaluation.next_step import read_scenario_traces, study_next_step
    from forecue.replay.next_step.evaluation import Prediction
    from forecue.replay.next_step.report import prediction_report
    from forecue.tables.writing import write_table

    results.check()
    check_output(predictions, (".csv", ".csv.gz"), [file])
    traces = read_scenario_traces(file, reading.columns, scenario)
    names = [name.strip() for given in model or () for name in given.split(",")]
    result, leads = study_next_step(
        runtime_of(device=device), traces, names, seed, tau, lead_time or (), preparation
    )
    if predictions:
        header = [field.name for field in fields(Prediction)]
        write_table(predictions, header, map(astuple, result.predictions()))
    source = [file.name, *([scenario] if scenario else [])]
    results.deliver(prediction_report(result, source, leads), _document(result, leads))


def _document(result: "Anticipation", leads: "LeadTimes") -> dict[str, object]:
    from pydantic_core import to_jsonable_python

    document = {f.name: getattr(result, f.name) for f in fields(result) if f.name != "predictions"}
    document["models"] = {
        name: {"f1_1": each.one_step.micro_f1.value, "f1_2": each.two_step.micro_f1.value}
        | to_jsonable_python(each)
        for name, each in result.models.items()
    }
    if leads:
        document["lead_times_before_safety"] = {
            name: {k: each.model_dump() for k, each in by_k.items()} for name, by_k in leads.items()
        }
    return document
