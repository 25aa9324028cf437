"""``forecue live``: a session from the microphone."""

from dataclasses import dataclass
from typing import Annotated

import typer

from forecue.cli.kafka import KafkaOption
from forecue.cli.options import (
    AdviceOptions,
    EngineOptions,
    OptionalScenario,
    PeopleOptions,
    SpeechOptions,
    grouped,
)
from forecue.cli.output import JsonFlag

MicrophoneOption = Annotated[
    str | None,
    typer.Option("--microphone", "-m", help="A number or part of a name from `forecue doctor`."),
]

app = typer.Typer()


@dataclass(frozen=True)
class ListeningOptions:
    scenario: OptionalScenario = None
    resume: Annotated[
        str | None, typer.Option(metavar="ID", help="Go on with an interrupted session.")
    ] = None
    microphone: MicrophoneOption = None
    seconds: Annotated[float | None, typer.Option(min=0, help="End after this long.")] = None
    save_audio: Annotated[
        bool | None,
        typer.Option(help="Keep the sound for the debrief.", show_default="ask; no if unattended"),
    ] = None
    title: Annotated[str, typer.Option(help="Shown in the list of sessions.")] = "live"
    kafka: KafkaOption = None


@app.command()
@grouped
def live(
    listening: ListeningOptions,
    advice: AdviceOptions,
    people: PeopleOptions,
    engine: EngineOptions,
    speech: SpeechOptions,
    as_json: JsonFlag = False,
) -> None:
    """Listen to a room. Enter pauses and resumes; Ctrl-C ends the session."""
    from forecue.cli.debrief import print_session
    from forecue.cli.live_run import listen

    print_session(listen(listening, advice, people, engine, speech), as_json=as_json)
