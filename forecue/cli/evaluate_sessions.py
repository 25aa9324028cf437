"""``forecue evaluate sessions``."""

from pathlib import Path
from typing import Annotated

import typer

from forecue.cli.options import (
    AdviceOptions,
    EngineOptions,
    FileOptions,
    ScenarioOption,
    SpeechOptions,
    grouped,
    runtime_of,
)
from forecue.cli.results import ResultOptions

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
    from forecue.api.evaluation.advice import study_advice
    from forecue.replay.advice.report import advice_report

    results.check()
    found, start, panel = study_advice(
        runtime_of(engine, speech),
        advice.start(scenario, ""),
        paths or (),
        reading.columns,
        new_options=advice != AdviceOptions(mode=advice.mode),
        folds=folds if cross_validate else None,
        seed=seed,
    )
    document = {
        "scenario": start.scenario.id,
        "guideline": start.scenario.guideline,
        "tau": start.options.tau,
        "k": start.options.k,
        "model": panel.model,
        "sessions": len(panel.subjects),
        **found.model_dump(mode="json"),
        "caveats": panel.caveats,
        "skipped": [each.model_dump() for each in panel.skipped],
    }
    results.deliver(advice_report(found, start, panel), document)
