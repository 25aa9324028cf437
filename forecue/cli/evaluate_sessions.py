"""``forecue evaluate sessions``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.options import (
    AdviceOptions,
    EngineOptions,
    FileOptions,
    ScenarioOption,
    SpeechOptions,
    grouped,
)
from forecue.cli.output import progress
from forecue.cli.results import ResultOptions

if TYPE_CHECKING:
    from forecue.procedure.events import StartRequested
    from forecue.replay.advice.subjects import Panel

SessionPaths = Annotated[
    list[Path] | None,
    typer.Argument(help="Folders or files of sessions.", show_default="the store"),
]

app = typer.Typer()


@app.command()
@grouped
def sessions(
    scenario: ScenarioOption,
    results: ResultOptions,
    advice: AdviceOptions,
    engine: EngineOptions,
    speech: SpeechOptions,
    reading: FileOptions,
    paths: SessionPaths = None,
    cross_validate: Annotated[
        bool, typer.Option("--cross-validate", help="Train the model on the other folds.")
    ] = False,
    folds: Annotated[int, typer.Option(min=2, help="For --cross-validate.")] = 3,
    seed: Annotated[int, typer.Option(help="For --cross-validate.")] = 0,
) -> None:
    """Measure the advice over recorded sessions: lead time, false prompts, shocks and doses."""
    from forecue.cli import gathering
    from forecue.models.anticipator.manifest import PRESETS
    from forecue.models.anticipator.model import Anticipator
    from forecue.replay.advice import subjects
    from forecue.settings import Settings
    from forecue.training.fitting import Fitter

    results.check()
    start = advice.start(advice.scenario(scenario), "")
    pack = start.scenario
    chosen = Anticipator.load(engine.model) if engine.model else None
    changed = chosen or cross_validate or advice != AdviceOptions(mode=advice.mode)
    with gathering.open_shelf() as shelf:
        model = chosen or shelf.in_use(pack)
        if paths:
            found = gathering.from_files(paths, pack, reading, speech, timed=True)
        else:
            found = gathering.from_store(engine.database, pack)
        if paths or changed:
            found = gathering.heard(found, start, model)
        found = gathering.usable(found, pack)
        if cross_validate:
            with progress("Cross-validating") as report:
                device = Settings(device=speech.device).device
                fit = Fitter(PRESETS["default"], seed, device, chosen, report)
                panel = subjects.cross_validated(found, start, folds, fit)
        elif paths or changed:
            panel = subjects.with_model(found, model, engine.model)
        else:
            panel = subjects.as_stored(found, shelf, pack)
    _measure(panel, panel.start or start, results)


def _measure(panel: "Panel", start: "StartRequested", results: ResultOptions) -> None:
    from forecue.replay.advice.report import advice_report
    from forecue.replay.advice.study import study, try_out

    trials = []
    with progress("Measuring") as report:
        for subject in panel.subjects:
            trials.append(try_out(subject, start.options))
            report(len(trials), len(panel.subjects))
    found = study(trials, start.scenario, start.options)
    document = {
        "scenario": start.scenario.id,
        "guideline": start.scenario.guideline,
        "tau": start.options.tau,
        "k": start.options.k,
        "model": panel.model,
        "sessions": len(trials),
        **found.model_dump(mode="json"),
        "caveats": panel.caveats,
        "skipped": [each.model_dump() for each in panel.skipped],
    }
    results.deliver(advice_report(found, start, panel), document)
