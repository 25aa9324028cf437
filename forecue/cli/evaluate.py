"""``forecue evaluate``: the paper's tables, for your own data."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from forecue.cli import evaluate_anticipation, evaluate_risk
from forecue.cli.options import (
    AdviceOptions,
    EngineOptions,
    FileOptions,
    ScenarioOption,
    SessionPaths,
    SpeechOptions,
    grouped,
    runtime_of,
)
from forecue.cli.recognize import OptionalScenario
from forecue.cli.results import ResultOptions
from forecue.errors import ForecueError
from forecue.tables.numerals import DecimalMark

app = typer.Typer(help="Measure prediction, advice and agreement.", no_args_is_help=True)
app.add_typer(evaluate_anticipation.app)
app.add_typer(evaluate_risk.app)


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


@app.command()
@grouped
def recognition(
    paths: Annotated[
        list[Path],
        typer.Argument(help="Recordings or folders of them; or tables of labelled utterances."),
    ],
    results: ResultOptions,
    speech: SpeechOptions,
    reading: FileOptions,
    truth: Annotated[
        Path | None, typer.Option(help="What was done in the recordings: session, time, action.")
    ] = None,
    scenario: OptionalScenario = None,
    tolerance: Annotated[float, typer.Option(min=0, help="Seconds that a hit may be off.")] = 10,
) -> None:
    """Score recognition against your own labels: precision, recall and F1."""
    from forecue.api.evaluation.recognition import score_recordings, score_utterances
    from forecue.packs.library import open_scenario
    from forecue.replay.recognition.report import recognition_document, recognition_report

    results.check()
    pack = open_scenario(scenario) if scenario else None
    if truth:
        if pack is None:
            raise ForecueError("Recordings need a pack. Name one with --scenario.")
        outcomes, names, skipped = score_recordings(
            runtime_of(speech), paths, truth, pack, reading.columns, tolerance
        )
        count, facts = None, [", ".join(names), f"each action once, within {tolerance:g} s"]
    else:
        outcomes, count = score_utterances(paths, pack, reading.columns)
        facts = [f"{count:,} utterances", "concept and status must both be right"]
        skipped = []
    results.deliver(
        recognition_report(facts, outcomes, count, skipped),
        recognition_document(outcomes, count, skipped),
    )


@app.command()
@grouped
def icc(
    file: Annotated[Path, typer.Argument(help="A row per subject, or a row per rating.")],
    results: ResultOptions,
    id_column: Annotated[
        str | None, typer.Option(help="Names the subjects: a name, a number from 1, or none.")
    ] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="The first row names the raters.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="The decimal mark.")] = None,
) -> None:
    """Intraclass correlation: the six forms of Shrout and Fleiss, with 95% intervals."""
    from forecue.formats.ratings import read_ratings
    from forecue.reports.agreement import icc_report
    from forecue.stats import icc

    results.check()
    ratings = read_ratings(file, header=header, id_column=id_column, sheet=sheet, decimal=decimal)
    forms = icc.icc(ratings)
    document = {name: asdict(form) for name, form in forms.items()}
    results.deliver(icc_report(file.name, ratings, forms), document)
