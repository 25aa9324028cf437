"""``forecue evaluate anticipation``."""

from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.options import DeviceOption, FileOptions, grouped
from forecue.cli.output import progress
from forecue.cli.results import ResultOptions, check_output
from forecue.errors import FileError, ForecueError

if TYPE_CHECKING:
    from forecue.procedure.traces import Trace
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
    from forecue.formats.logs import read_traces

    results.check()
    check_output(predictions, (".csv", ".csv.gz"), [file])
    traces = _of_scenario(file, read_traces(file, reading.columns), scenario)

    from forecue.models.anticipator.manifest import AnticipatorSettings
    from forecue.replay.next_step import out_of_fold_lead_times as foreseen
    from forecue.replay.next_step.evaluation import (
        DEFAULT_MODEL,
        MODELS,
        Prediction,
        evaluate_anticipation,
    )
    from forecue.replay.next_step.report import prediction_report
    from forecue.settings import Settings
    from forecue.tables.writing import write_table

    names = [name.strip() for given in model or () for name in given.split(",")]
    actions = foreseen.timed_actions(traces, lead_time or ())
    leader = MODELS.get(names[0] if names and DEFAULT_MODEL not in names else DEFAULT_MODEL)
    if actions and leader and not isinstance(leader.method, AnticipatorSettings):
        raise ForecueError(f"A baseline gives no lead times. Add --model {DEFAULT_MODEL}.")
    on = Settings(device=device).device
    with progress("Cross-validating") as report:
        result = evaluate_anticipation(
            traces, models=names, tau=tau, seed=seed, device=on, progress=report
        )
    leads: LeadTimes = {}
    if actions and leader and isinstance(leader.method, AnticipatorSettings):
        with progress("Measuring lead times") as report:
            leads = foreseen.lead_times(
                traces,
                actions,
                leader.method,
                tau=tau,
                preparation_s=preparation,
                seed=seed,
                device=on,
                progress=report,
            )
    if predictions:
        header = [field.name for field in fields(Prediction)]
        write_table(predictions, header, map(astuple, result.predictions()))
    source = [file.name, *([scenario] if scenario else [])]
    results.deliver(prediction_report(result, source, leads), _document(result, leads))


def _of_scenario(file: Path, traces: list["Trace"], wanted: str | None) -> list["Trace"]:
    from forecue.tables.files import listing, quote
    from forecue.tables.headings import find_named

    if wanted is None:
        return traces
    present = sorted({trace.scenario for trace in traces if trace.scenario})
    if not present:
        cause = "no column names scenarios. Leave out --scenario, or give --scenario-column."
        raise FileError(file, cause)
    if (at := find_named(present, wanted)) is None:
        cause = f"there is no scenario {quote(wanted)}. Give --scenario one of {listing(present)}."
        raise FileError(file, cause)
    return [trace for trace in traces if trace.scenario == present[at]]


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
