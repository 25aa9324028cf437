"""``forecue live``: a session from the microphone."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.kafka import KafkaOption
from forecue.cli.options import (
    AdviceOptions,
    EngineOptions,
    OptionalScenario,
    PeopleOptions,
    SpeechOptions,
    grouped,
    runtime_of,
)
from forecue.cli.output import JsonFlag
from forecue.errors import ForecueError

if TYPE_CHECKING:
    from forecue.api.runtime import Runtime
    from forecue.engine.feeds import Feed
    from forecue.procedure.events import StartRequested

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

    runtime = runtime_of(engine, speech, kafka=listening.kafka)
    with _opened(runtime, listening, advice, people) as (feed, start):
        sound = _agreed(runtime.settings.audio_path(feed.session), listening)
        summary = listen(runtime, feed, start, listening.microphone, sound, listening.seconds)
    print_session(summary, as_json=as_json)


@contextmanager
def _opened(
    runtime: "Runtime", room: ListeningOptions, advice: AdviceOptions, people: PeopleOptions
) -> Iterator[tuple["Feed", "StartRequested | None"]]:
    """Yield the session's feed, and its start unless it is being resumed."""
    from forecue.engine.opening import open_feed, resume_feed

    start = advice.start(room.scenario, room.title, people) if room.scenario else None
    if room.resume:
        if (advice, people) != (AdviceOptions(guideline=advice.guideline), PeopleOptions()):
            raise ForecueError(
                "A resumed session keeps its own --mode, --tau, --k, --learner, --room and "
                "--patient. Leave them out."
            )
        named = start.scenario if start else None
        with resume_feed(runtime.settings, room.resume, named, runtime.choices) as feed:
            own = feed.scenario
            if (named and named.id != own.id) or advice.guideline not in (None, own.guideline):
                raise ForecueError(
                    f"Session {feed.session} is of {own.id} under {own.guideline}, "
                    "and resumes only as that."
                )
            yield feed, None
    elif start:
        with open_feed(runtime.settings, start, runtime.choices) as feed:
            yield feed, start
    else:
        raise ForecueError("Name a --scenario, or a session to --resume.")


def _agreed(sound: Path, room: ListeningOptions) -> Path | None:
    """Return where the sound is to be saved, if the user agrees to that."""
    agreed = room.save_audio
    if agreed is None and room.resume:
        agreed = sound.exists()
    elif agreed is None and sys.stdin.isatty() and sys.stderr.isatty() and room.seconds is None:
        question = "Does everyone in the room agree to the sound being saved for the debrief?"
        agreed = typer.confirm(question, default=False, err=True)
    return sound if agreed else None
