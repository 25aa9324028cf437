"""``forecue train risk``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from forecue.cli.cohort_options import CohortOptions
from forecue.cli.options import DeviceOption, grouped
from forecue.cli.output import JsonFlag, console, plain, print_json
from forecue.cli.results import check_output, tell
from forecue.errors import FileError, ForecueError

if TYPE_CHECKING:
    from forecue.models.risk.model import RiskModel

SYNTHETIC_PATIENTS = 6000

app = typer.Typer()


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
    from forecue.devices import torch_device
    from forecue.models.risk.interface import Setup
    from forecue.models.risk.scoring import own_model
    from forecue.records.synthetic import synthetic_cohort
    from forecue.settings import Settings

    check_output(output, [".safetensors"])
    settings = Settings(device=device)
    target = output or own_model(settings.home)
    if target.exists() and not force:
        raise FileError(target, "a model is already there. Give --force, or another --output.")
    if synthetic and patients.files:
        raise ForecueError("--synthetic makes its own patients. Leave it out, or the files.")
    given = None if synthetic else patients.read(seed)
    if (given is None or given[0].synthetic) and not output:
        raise ForecueError("A model of synthetic patients must not score real ones. Give --output.")
    cohort, graph = given or (synthetic_cohort(SYNTHETIC_PATIENTS, seed), [])
    tell(f"Training on {sum(cohort.labels):,} cases among {len(cohort):,} patients.")

    from forecue.training.risk.training import train

    trained = train(cohort, model, Setup(graph, preset, seed, torch_device(settings.device)))
    trained.save(target)
    _print(trained, target, installed=not output, as_json=as_json)


def _print(model: "RiskModel", path: Path, *, installed: bool, as_json: bool) -> None:
    from forecue.training.risk.patient_report import model_facts

    if as_json:
        shown = {"outcome", "unit", "hold_off", "synthetic", "patients", "cases", "tested"}
        about = model.manifest.model_dump(include=shown, exclude={"tested": {"controls"}})
        print_json({"model": str(path), "digest": model.digest, "installed": installed, **about})
        return
    use = "now use it" if installed else "take it with --risk-model"
    lines = [*model_facts(model.manifest), f"Wrote {path}", f"`forecue risk` and sessions {use}."]
    console().print("\n".join(map(plain, lines)), soft_wrap=True)
