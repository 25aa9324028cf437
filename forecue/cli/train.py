"""``forecue train``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from forecue.cli import train_risk
from forecue.cli.evaluate_sessions import SessionPaths
from forecue.cli.options import (
    SCENARIO_HELP,
    DatabaseOption,
    FileOptions,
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
app.add_typer(train_risk.app)


@app.command()
@grouped
def anticipator(
    speech: SpeechOptions,
    reading: FileOptions,
    paths: SessionPaths = None,
    scenario: Annotated[str | None, typer.Option("--scenario", "-s", help=SCENARIO_HELP)] = None,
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
    _print(trained, as_json=as_json)
    if trained.old_model_kept:
        why = "did no better" if trained.outcome.comparison else "could not be compared with it"
        text = f"is unchanged, since the new model {why}. Give --force to replace it."
        if output:  # the file that was asked for lacks the new model, so a script must stop
            raise FileError(output, f"this {text}")
        tell(f"The pack's model {text}")


def _print(trained: "Trained", *, as_json: bool) -> None:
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
