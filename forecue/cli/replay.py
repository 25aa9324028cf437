"""``forecue replay`` and ``forecue demo``."""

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
)
from forecue.cli.output import JsonFlag

DEMO = Path(__file__).parent / "demo.vtt"

app = typer.Typer()


@app.command()
@grouped
def replay(
    file: Annotated[Path, typer.Argument(help="Audio, video, subtitles, or a table.")],
    scenario: ScenarioOption,
    advice: AdviceOptions,
    engine: EngineOptions,
    speech: SpeechOptions,
    reading: FileOptions,
    as_json: JsonFlag = False,
) -> None:
    """Run a recording as a session: tick the checklist, advise, and store it all."""
    from forecue.cli.debrief import print_session
    from forecue.cli.wiring import open_engine, read_inputs
    from forecue.replay import sessions

    start = advice.start(advice.scenario(scenario), file.name)
    with open_engine(engine) as opened:
        inputs = read_inputs(file, start.scenario, reading, speech)
        summary = sessions.replay(opened, start, inputs)
    print_session(summary, as_json=as_json)


@app.command()
@grouped
def demo(engine: EngineOptions, as_json: JsonFlag = False) -> None:
    """Replay a scripted bradycardia that becomes VF. Needs no microphone, model or broker."""
    from inspect import unwrap

    advice = AdviceOptions(guideline="erc")
    unwrap(replay)(DEMO, "bradycardia", advice, engine, SpeechOptions(), FileOptions(), as_json)
