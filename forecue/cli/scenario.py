"""``forecue scenario``: the scenario packs."""

from pathlib import Path
from typing import Annotated

import typer

from forecue.cli.options import SCENARIO_HELP
from forecue.cli.output import JsonFlag, console, plain, print_json, progress, table
from forecue.cli.results import check_output

app = typer.Typer(help="List, check and draw scenario packs.", no_args_is_help=True)


@app.command("list")
def list_scenarios(as_json: JsonFlag = False) -> None:
    """List the bundled scenarios."""
    from forecue.procedure.packs import bundled, load_bundled

    scenarios = [load_bundled(name) for name in bundled()]
    if as_json:
        print_json([{"id": s.id, "title": s.title, "items": len(s.checklist)} for s in scenarios])
        return
    listing = table(None, "Scenario", "Items", "Title")
    for scenario in scenarios:
        listing.add_row(scenario.id, str(len(scenario.checklist)), scenario.title)
    console().print(listing)


@app.command()
def check(scenario: Annotated[str, typer.Argument(help=SCENARIO_HELP)]) -> None:
    """Check a pack under both guidelines."""
    from forecue.procedure.packs import load_scenario

    pack = load_scenario(scenario)
    counts = f"{len(pack.checklist)} checklist items and {len(pack.timers)} timers"
    console().print(plain(f"{pack.id} is valid, with {counts}."))


@app.command()
def fit(
    scenario: Annotated[str | None, typer.Argument(help=SCENARIO_HELP)] = None,
    rebuild_bundled: Annotated[
        bool, typer.Option("--bundled", help="Rebuild the models that ship with forecue.")
    ] = False,
) -> None:
    """Fit a pack's model to traces sampled from its expected course."""
    from forecue.errors import ForecueError
    from forecue.models.anticipator.packs import BUNDLED, PackModels, fit_model
    from forecue.procedure.packs import bundled, load_scenario
    from forecue.settings import Settings

    if not (scenario or rebuild_bundled):
        raise ForecueError("Name a scenario, or give --bundled.")
    for name in [scenario] if scenario else bundled():
        pack = load_scenario(name)
        own = PackModels(Settings().home).path(pack)
        path = BUNDLED / f"{pack.id}.safetensors" if rebuild_bundled and pack.bundled else own
        with progress(f"Fitting {pack.id}") as report:
            fit_model(pack, path, report)
        console().print(plain(f"Wrote {path}"), soft_wrap=True)


@app.command()
def graph(
    scenario: Annotated[str | None, typer.Argument(help=SCENARIO_HELP)] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="SVG, PNG, PDF or HTML.", show_default="NAME-graph.svg"
        ),
    ] = None,
    model: Annotated[Path | None, typer.Option(help="Draw this trained model's graphs.")] = None,
    links: Annotated[int, typer.Option(min=0, help="How many predicted links to draw.")] = 12,
    max_actions: Annotated[
        int, typer.Option(min=1, max=150, help="Draw only the most frequent.")
    ] = 60,
) -> None:
    """Draw the observed graph of actions, and the implicit one with its predicted links."""
    from forecue.cli.wiring import open_models
    from forecue.errors import ForecueError
    from forecue.models.anticipator.model import Anticipator
    from forecue.procedure.packs import load_scenario
    from forecue.replay.reports.graph import lay_out, write_graph

    pack = load_scenario(scenario) if scenario else None
    name = model.stem if model else pack.id if pack else ""
    path = output or Path(f"{name}-graph.svg")
    check_output(path, (".svg", ".png", ".pdf", ".html"))
    if pack:
        with open_models(model) as models:
            drawn = models(pack)
    elif model:
        drawn = Anticipator.load(model)
    else:
        raise ForecueError("Name a scenario, or a trained model with --model.")
    layout = lay_out(drawn, pack, most=max_actions, links=links)
    write_graph(layout, name, drawn.manifest, path)
    console().print(plain(f"Wrote {path}"), soft_wrap=True)
