"""``forecue demo``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.options import AdviceOptions, EngineOptions, SpeechOptions, grouped
from forecue.cli.output import JsonFlag
from forecue.cli.serve import BrowserFlag, at_a_terminal, served, show_until_stopped

if TYPE_CHECKING:
    from forecue.procedure.events import StartRequested

DEMO = Path(__file__).parent / "demo.vtt"

app = typer.Typer()


@app.command()
@grouped
def demo(
    engine: EngineOptions,
    speed: Annotated[
        float, typer.Option(min=0.1, max=100, help="How many times faster than life it plays.")
    ] = 3,
    browser: BrowserFlag = True,
    as_json: JsonFlag = False,
) -> None:
    """Play a scripted bradycardia that becomes VF. Needs no microphone, model or broker.

    At a terminal it plays in the console. Otherwise, or with --json, it prints the debrief.
    """
    from forecue.cli.debrief import print_session
    from forecue.cli.wiring import open_engine
    from forecue.formats.recordings import read_recording
    from forecue.models.risk.demo import DEMO_PATIENT
    from forecue.replay.sessions import replay

    advice = AdviceOptions(guideline="erc")
    start = advice.start(advice.scenario("bradycardia"), "Demo")
    start = start.model_copy(update={"patient": DEMO_PATIENT})
    if at_a_terminal() and not as_json:
        _play(start, engine, speed, browser=browser)
        return
    with open_engine(engine) as opened:
        print_session(replay(opened, start, read_recording(DEMO)), as_json=as_json)


def _play(start: "StartRequested", engine: EngineOptions, speed: float, *, browser: bool) -> None:
    from forecue.console.access import ConsoleSettings
    from forecue.console.jobs import Job
    from forecue.console.scripted import Script
    from forecue.formats.recordings import read_recording
    from forecue.procedure.events import SpeechHeard
    from forecue.settings import Settings

    settings = Settings(database=engine.database, kafka="")
    # On a free port of this computer, so that it runs beside a console that is in use.
    access = ConsoleSettings(console_host="127.0.0.1", console_port=0)
    access = access.model_copy(update={"console_url": None})
    lines = [line for line in read_recording(DEMO) if isinstance(line, SpeechHeard)]
    with served(settings, access, engine, SpeechOptions()) as (opened, url):
        session = opened.rooms.start(start, Script(lines, speed=speed), Job())
        show_until_stopped(f"{url}/rooms/{session}", browser=browser)
        if opened.rooms.room(session):
            opened.rooms.end(session)
