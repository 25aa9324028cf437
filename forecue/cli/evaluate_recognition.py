"""``forecue evaluate recognition``."""

from pathlib import Path
from typing import Annotated

import typer

from forecue.cli.options import FileOptions, SpeechOptions, grouped, runtime_of
from forecue.cli.recognize import OptionalScenario
from forecue.cli.results import ResultOptions
from forecue.errors import ForecueError

app = typer.Typer()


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
