"""``forecue train risk``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from forecue.cli.cohort_options import CohortOptions
from forecue.cli.options import DeviceOption, grouped, runtime_of
from forecue.cli.output import JsonFlag, console, plain, print_json
from forecue.cli.results import check_output

if TYPE_CHECKING:
    from forecue.models.risk.model import RiskModel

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
