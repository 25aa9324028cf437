"""``forecue train``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from forecue.cli import train_risk
from forecue.cli.evaluate_sessions import SessionPaths
from forecue.cli.options import (
    SCENARIO_HELP,
    AdviceOptions,
    DatabaseOption,
    FileOptions,
    SpeechOptions,
    grouped,
)
from forecue.cli.output import JsonFlag, console, plain, print_json, progress
from forecue.cli.results import check_output, print_report
from forecue.errors import FileError, ForecueError

if TYPE_CHECKING:
    from forecue.models.anticipator.model import Anticipator
    from forecue.procedure.scenario import Scenario
    from forecue.training.model_store import ModelStore
    from forecue.training.retraining import Retrained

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
    from forecue.cli import gathering
    from forecue.models.anticipator.manifest import PRESETS
    from forecue.settings import Settings
    from forecue.training.fitting import Fitter
    from forecue.training.retraining import retrain

    check_output(output, [".safetensors"])
    settings = Settings(device=speech.device)
    advice = AdviceOptions()
    pack = advice.scenario(scenario) if scenario else None
    stored = None if paths else gathering.from_store(database, pack)
    if stored and not pack:
        from forecue.engine.in_memory import started

        pack = _only_scenario([started(recording.log).scenario for recording in stored.recordings])

    with gathering.open_shelf() as shelf:
        usual = "pack" if pack and preset == "default" else "none"
        parent = _starting_model(start_from or usual, pack, shelf)
        in_use = shelf.in_use(pack) if pack else None
        target = output or (shelf.in_use.path(pack) if pack else None)
        replaced = _model_at(output, force=force) if output else in_use
        found = stored or gathering.from_files(paths or (), pack, reading, speech, timed=False)
        if pack and in_use and not stored:
            found = gathering.heard(found, advice.start(pack, ""), in_use)
    with progress("Training") as report:
        fit = Fitter(PRESETS[preset], seed, settings.device, parent, report)
        rival = replaced or (parent if start_from not in (None, "pack") else None) or in_use
        outcome = retrain(gathering.usable(found, pack), fit, rival, holdout)

    kept = shelf.keep(outcome.model)
    placed = target if replaced is None or force or outcome.beats(replaced) else None
    if placed:
        outcome.model.save(placed)
    installed = pack.id if pack and placed and not output else None
    _print(outcome, placed or kept, installed, as_json=as_json)
    if target and not placed:
        _keep_the_old(outcome, output)


def _only_scenario(scenarios: list["Scenario"]) -> "Scenario":
    from forecue.packs.loading import refreshed

    if len(ids := sorted({scenario.id for scenario in scenarios})) > 1:
        raise ForecueError(f"The store holds {', '.join(ids)}. Choose one with --scenario.")
    return refreshed(scenarios[0], scenarios[0].guideline)


def _starting_model(
    name: str, pack: "Scenario | None", shelf: "ModelStore"
) -> "Anticipator | None":
    from forecue.models.anticipator.model import Anticipator

    if name != "pack":
        return None if name == "none" else Anticipator.load(name)
    if pack is None:
        raise ForecueError("To start from a pack's model, name the pack with --scenario.")
    return shelf.untrained(pack)


def _model_at(path: Path, *, force: bool) -> "Anticipator | None":
    from forecue.models.anticipator.model import Anticipator

    try:
        return Anticipator.load(path) if path.exists() else None
    except FileError:
        if force:
            return None
        cause = "this exists, and is not a model to compare with. Name another, or give --force."
        raise FileError(path, cause) from None


def _print(outcome: "Retrained", path: Path, installed: str | None, *, as_json: bool) -> None:
    from forecue.training.report import training_report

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


def _keep_the_old(outcome: "Retrained", output: Path | None) -> None:
    from forecue.cli.results import tell

    why = "did no better" if outcome.comparison else "could not be compared with it"
    text = f"is unchanged, since the new model {why}. Give --force to replace it."
    if output:  # the file that was asked for does not hold the new model, so a script must stop
        raise FileError(output, f"this {text}")
    tell(f"The pack's model {text}")
