"""``forecue train``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from forecue.cli.cohort_options import CohortOptions
from forecue.cli.options import (
    DatabaseOption,
    DeviceOption,
    FileOptions,
    OptionalScenario,
    SessionPaths,
    SpeechOptions,
    grouped,
    runtime_of,
)
from forecue.cli.output import JsonFlag, console, plain, print_json, tell
from forecue.cli.results import check_output, print_report
from forecue.errors import FileError

if TYPE_CHECKING:
    from forecue.api.training import Trained

app = typer.Typer(help="Train a model on your own data.", no_args_is_help=True)


@app.command()
@grouped
def anticipator(
    speech: SpeechOptions,
    reading: FileOptions,
    paths: SessionPaths = None,
    scenario: OptionalScenario = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .safetensors file.", show_default="the pack's own"),
    ] = None,
    start_from: Annotated[
        str | None,
        typer.Option(help="pack, none, or a model file.", show_default="pack, with --scenario"),
    ] = None,
    preset: Annotated[
        Literal["default", "ipg", "paper"],
        typer.Option(help="ipg is the paper's method; paper adds its sizes, and is slow."),
    ] = "default",
    holdout: Annotated[
        float, typer.Option(min=0, max=0.9, help="The share of sessions to test on first.")
    ] = 0.25,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a model even if the new one is no better.")
    ] = False,
    seed: int = 0,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Train the next-step model. It replaces a model only if it does better on unseen sessions."""
    from forecue.api.training import train_anticipator

    check_output(output, [".safetensors"])
    trained = train_anticipator(
        runtime_of(speech, database=database),
        paths or (),
        scenario,
        reading.columns,
        output=output,
        start_from=start_from,
        preset=preset,
        holdout=holdout,
        force=force,
        seed=seed,
    )
    _print_anticipator(trained, as_json=as_json)
    if trained.old_model_kept:
        why = "did no better" if trained.outcome.comparison else "could not be compared with it"
        text = f"is unchanged, since the new model {why}. Give --force to replace it."
        if output:  # the file that was asked for lacks the new model, so a script must stop
            raise FileError(output, f"this {text}")
        tell(f"The pack's model {text}")


def _print_anticipator(trained: "Trained", *, as_json: bool) -> None:
    from forecue.training.report import training_report

    outcome, path, installed = trained.outcome, trained.path, trained.installed_for
    if as_json:
        print_json(
            {
                "model": str(path),
                "digest": outcome.model.digest,
                "installed": installed is not None,
                "sessions": outcome.sessions,
                "labels": len(outcome.model.labels),
                "held_out": outcome.comparison.model_dump() if outcome.comparison else None,
                "skipped": [each.model_dump() for each in outcome.skipped],
            }
        )
        return
    print_report(training_report(outcome))
    use = (
        f"Sessions of {installed} now use it. `forecue scenario fit` on the pack undoes that."
        if installed
        else "Give it to `replay`, `live` or `evaluate sessions` with --model."
    )
    console().print(f"\nWrote {plain(str(path))}\n{use}", soft_wrap=True)


@app.command()
@grouped
def risk(
    patients: CohortOptions,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A .safetensors file.", show_default="the one that sessions use"
        ),
    ] = None,
    model: Annotated[
        Literal["ensemble", "dg-rnn", "dg-rnn-nk", "dg-rnn-np"], typer.Option(case_sensitive=False)
    ] = "ensemble",
    preset: Annotated[
        Literal["default", "paper"], typer.Option(help="paper has its sizes, and is slow.")
    ] = "default",
    synthetic: Annotated[
        bool, typer.Option("--synthetic", help="Train on generated patients, to try it out.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a model that exists.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    device: DeviceOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Train the risk model on a cohort, and test it on a fifth that it does not see."""
    from forecue.api.training import train_risk

    check_output(output, [".safetensors"])
    runtime, source = runtime_of(device=device), patients.source()
    trained, target = train_risk(
        runtime,
        source,
        model,
        output=output,
        preset=preset,
        synthetic=synthetic,
        force=force,
        seed=seed,
    )
    if as_json:
        shown = {"outcome", "unit", "hold_off", "synthetic", "patients", "cases", "tested"}
        about = trained.manifest.model_dump(include=shown, exclude={"tested": {"controls"}})
        print_json(
            {"model": str(target), "digest": trained.digest, "installed": not output, **about}
        )
        return

    from forecue.training.risk.patient_report import model_facts

    use = "take it with --risk-model" if output else "now use it"
    lines = [
        *model_facts(trained.manifest),
        f"Wrote {target}",
        f"`forecue risk` and sessions {use}.",
    ]
    console().print("\n".join(map(plain, lines)), soft_wrap=True)


@app.command()
def reader(
    corpus: Annotated[Path, typer.Argument(help="With the folders train and calibration.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the reader.")],
    utterances: Annotated[
        list[Path] | None, typer.Option(help="A table of labelled utterances; repeatable.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1)] = 10,
    seed: int = 0,
) -> None:
    """Train the reader of conversations on labelled sessions. It takes about an hour."""
    from forecue.api.reader import train_reader

    sessions = train_reader(runtime_of(), corpus, utterances or (), output, epochs, seed)
    done = f"Trained on {sessions:,} sessions. Set FORECUE_READER={output} to use it."
    console().print(plain(done), soft_wrap=True)
