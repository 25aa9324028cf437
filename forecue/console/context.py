"""What a route can ask for: the console's parts, and who is signed in."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Annotated

from fastapi import Depends, Request

from forecue.console.access import Access, ConsoleSettings, Instructor
from forecue.console.backlog import Backlog
from forecue.console.jobs import Jobs
from forecue.console.rooms import Rooms
from forecue.engine.opening import USUAL, Choices
from forecue.engine.session import Models
from forecue.models.anticipator.packs import PackModels
from forecue.packs.library import PackLibrary
from forecue.settings import Settings
from forecue.speech.recognizers import SpeechSettings
from forecue.store.log import EventLog


@dataclass(frozen=True)
class Console:
    settings: Settings
    log: EventLog
    models: Models
    access: Access
    rooms: Rooms
    jobs: Jobs
    backlog: Backlog
    risk_model: Path | None  # if one was named at the start
    closing: Event = field(default_factory=Event)


@contextmanager
def open_console(
    settings: Settings, access: ConsoleSettings, speech: SpeechSettings, choices: Choices = USUAL
) -> Iterator[Console]:
    """Sessions that are still running when the block ends are left open, to be resumed."""
    guarded, models = Access(access, settings.home), choices.models or PackModels(settings.home)
    PackLibrary(settings.home).scenarios()  # read now, so that the first page does not wait
    with (
        EventLog(settings.database_url) as log,
        closing(Rooms(settings, speech, log, replace(choices, models=models))) as rooms,
        closing(Jobs()) as jobs,
        closing(Backlog(log)) as backlog,
    ):
        yield Console(settings, log, models, guarded, rooms, jobs, backlog, choices.risk_model)


async def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


async def _instructor(request: Request) -> Instructor:
    instructor: Instructor = request.state.instructor
    return instructor


Context = Annotated[Console, Depends(_console)]
SignedIn = Annotated[Instructor, Depends(_instructor)]
