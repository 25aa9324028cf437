"""``forecue demo``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.options import EngineOptions, grouped, runtime_of
from forecue.cli.output import JsonFlag
from forecue.cli.serve import BrowserFlag, at_a_terminal, served, show_until_stopped

if TYPE_CHECKING:
    from forecue.api.runtime import Runtime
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
    from forecue.api.replaying import replay_recording
    from forecue.api.starting import request_start
    from forecue.cli.debrief import print_session
    from forecue.debrief.analysis import debriefed
    from forecue.models.risk.demo import DEMO_PATIENT

    start = request_start("bradycardia", "Demo", guideline="erc", patient=DEMO_PATIENT)
    if at_a_terminal() and not as_json:
        _play(runtime_of(engine), start, speed, browser=browser)
    else:
        logged = replay_recording(runtime_of(engine), start, DEMO)
        print_session(debriefed(*logged), as_json=as_json)


def _play(runtime: "Runtime", start: "StartRequested", speed: float, *, browser: bool) -> None:
    from forecue.api.rooms.scripted import Script
    from forecue.console.access import ConsoleSettings
    from forecue.formats.recordings import read_recording
    from forecue.procedure.events import SpeechHeard

    # On a free port of this computer, so that it runs beside a console that is in use.
    access = ConsoleSettings(console_host="127.0.0.1", console_port=0)
    access = access.model_copy(update={"console_url": None})
    lines = [line for line in read_recording(DEMO) if isinstance(line, SpeechHeard)]
    with served(runtime, access) as (opened, url):
        session = opened.rooms.start(start, Script(lines, speed=speed), runtime.reporter)
        show_until_stopped(f"{url}/rooms/{session}", browser=browser)
        if opened.rooms.room(session):
            opened.rooms.end(session)
