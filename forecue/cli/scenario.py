"""``forecue scenario``: the scenario packs."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from forecue.cli.options import SCENARIO_HELP, GuidelineOption, runtime_of
from forecue.cli.output import JsonFlag, clock, console, plain, print_json, progress, table, tell
from forecue.cli.results import check_output
from forecue.errors import ForecueError

PackArgument = Annotated[str, typer.Argument(help=SCENARIO_HELP)]

app = typer.Typer(help="List, write, check and draw scenario packs.", no_args_is_help=True)


@app.command("list")
def list_scenarios(as_json: JsonFlag = False) -> None:
    """List the bundled scenarios and your own."""
    from forecue.packs.faults import PackError
    from forecue.packs.library import home_library

    library, usable = home_library(), []
    for file in library.files():
        if isinstance(opened := library.examine(file), PackError):
            tell(str(opened))
        else:
            usable.append(opened)
    if as_json:
        print_json(
            [
                {"id": s.id, "title": s.title, "items": len(s.checklist), "bundled": s.bundled}
                for s in usable
            ]
        )
        return
    listing = table(None, "Scenario", "Items", "From", "Title")
    for s in usable:
        owner = "forecue" if s.bundled else "you"
        listing.add_row(s.id, str(len(s.checklist)), owner, plain(s.title))
    console().print(listing)


@app.command()
def show(
    scenario: PackArgument, guideline: GuidelineOption = None, as_json: JsonFlag = False
) -> None:
    """Describe a pack's checklist, doses, timers and rules in plain words."""
    from forecue.packs.library import open_scenario
    from forecue.packs.outline import outline
    from forecue.procedure.values import DEFAULT_GUIDELINE

    pack = open_scenario(scenario, guideline or DEFAULT_GUIDELINE)
    described = outline(pack)
    if as_json:
        about = pack.model_dump(include={"id", "title", "source", "guideline"})
        print_json({**about, "unconfirmed": pack.unconfirmed, **asdict(described)})
        return
    console().print(plain(pack.title), style="bold")
    for text in (pack.source, *(f"Not confirmed: {each}" for each in pack.unconfirmed)):
        console().print(plain(text))
    checklist = table("Checklist", "Item", "Expected")
    for item in described.checklist:
        checklist.add_row(plain(item.name), plain(item.when))
    console().print(checklist)
    for section in (each for each in described.sections if not each.shared):
        listing = table(section.title, "", "What", "When")
        for line in section.lines:
            listing.add_row(*map(plain, (line.name, line.what, line.when)))
        console().print(listing)


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="Its name, or the path of a .yaml file to write.")],
    model: Annotated[
        str | None, typer.Option("--from", help="Start from a copy of this pack.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a commented, working pack to change into your own. It never overwrites one."""
    from forecue.packs.drafts import new_pack
    from forecue.packs.library import home_library, named_file
    from forecue.packs.loading import pack_path

    path = pack_path(name)
    text = named_file(model).text if model else None
    written = named_file(str(new_pack(home_library(), path.stem if path else name, text, path)))
    if as_json:
        print_json({"id": written.id, "path": str(written.path)})
        return
    console().print(plain(f"Wrote {written.path}"), soft_wrap=True)
    check_it = f"Edit it, then run `forecue scenario check {path or written.id}`."
    console().print(plain(check_it), soft_wrap=True)


@app.command()
def check(scenario: PackArgument, as_json: JsonFlag = False) -> None:
    """List a pack's errors under both guidelines, and warn of what will not work."""
    from forecue.packs.drafts import review_in
    from forecue.packs.library import home_library, named_file

    file = named_file(scenario)
    found = review_in(home_library(), file.text, file.path)
    if as_json:
        faults = {"errors": found.errors, "warnings": found.warnings}
        listed = {kind: [asdict(each) for each in faults[kind]] for kind in faults}
        print_json({"path": str(file.path), "valid": not found.errors, **listed})
    else:
        for kind, each in (("error", found.errors), ("warning", found.warnings)):
            for fault in each:
                tell(f"{kind}: {fault.at(file.path)}")
        if pack := found.scenario:
            counts = f"{len(pack.checklist)} checklist items and {len(pack.timers)} timers in all"
            console().print(plain(f"{pack.id} is valid, with {counts}."))
    raise typer.Exit(1 if found.errors else 0)


@app.command("try")
def try_phrases(
    scenario: PackArgument,
    phrases: Annotated[list[str], typer.Argument(help="What is said, in turn, each in quotes.")],
    guideline: GuidelineOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what a pack hears in a phrase, what that ticks, and what its timers then advise."""
    from forecue.packs.library import open_scenario
    from forecue.packs.rehearsal import rehearse
    from forecue.procedure.values import DEFAULT_GUIDELINE

    turns = rehearse(open_scenario(scenario, guideline or DEFAULT_GUIDELINE), phrases)
    if as_json:
        print_json([turn.model_dump(exclude_none=True) for turn in turns])
        return
    for turn in turns:
        console().print(plain(f'{clock(turn.time_s)}  "{turn.text}"'), style="bold")
        for verb, what in turn.lines():
            console().print(plain(f"  {verb:<10}{what}"), soft_wrap=True)


@app.command()
def concepts(
    word: Annotated[str, typer.Argument(help="Only those that have this word.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """List the concepts that any pack can name."""
    from forecue.packs.catalogue import catalogue

    found = list(catalogue(word))
    if as_json:
        print_json([asdict(each) for each in found])
        return
    listing = table(None, "Concept", "Kind", "Meaning", "Heard in" if word else "")
    for each in found:
        listing.add_row(each.id, each.kind, each.label, ", ".join(each.wordings[:4]))
    console().print(listing if found else plain(f"No concept has {word!r}. Define your own."))


@app.command()
def schema() -> None:
    """Print the JSON Schema with which an editor checks a pack as you type."""
    from forecue.packs.schema import pack_schema

    typer.echo(pack_schema(), nl=False)


@app.command()
def fit(
    scenario: Annotated[str | None, typer.Argument(help=SCENARIO_HELP)] = None,
    rebuild_bundled: Annotated[
        bool, typer.Option("--bundled", help="Rebuild the models that ship with forecue.")
    ] = False,
) -> None:
    """Fit a pack's model to traces sampled from its expected course."""
    from forecue.models.anticipator.packs import BUNDLED, PackModels, fit_model
    from forecue.packs.library import open_scenario
    from forecue.packs.loading import bundled
    from forecue.settings import Settings

    if not (scenario or rebuild_bundled):
        raise ForecueError("Name a scenario, or give --bundled.")
    for name in [scenario] if scenario else bundled():
        pack = open_scenario(name)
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
    from forecue.models.anticipator.model import Anticipator
    from forecue.packs.library import open_scenario
    from forecue.training.graph_report import lay_out, write_graph

    pack = open_scenario(scenario) if scenario else None
    name = model.stem if model else pack.id if pack else ""
    path = output or Path(f"{name}-graph.svg")
    check_output(path, (".svg", ".png", ".pdf", ".html"))
    if pack:
        drawn = runtime_of(model=model).model_for(pack)
    elif model:
        drawn = Anticipator.load(model)
    else:
        raise ForecueError("Name a scenario, or a trained model with --model.")
    layout = lay_out(drawn, pack, most=max_actions, links=links)
    write_graph(layout, name, drawn.manifest, path)
    console().print(plain(f"Wrote {path}"), soft_wrap=True)
