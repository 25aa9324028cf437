"""What a route can ask for: the console's parts, and who is signed in."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from threading import Event
from typing import Annotated

from fastapi import Depends, Request

from forecue.api.rooms.rooms import Rooms
from forecue.api.runtime import Runtime
from forecue.console.access import Access, ConsoleSettings
from forecue.console.accounts import User
from forecue.console.backlog import Backlog
from forecue.console.jobs import Jobs
from forecue.packs.library import PackLibrary
from forecue.settings import Settings
from forecue.store.log import EventLog


@dataclass(frozen=True)
class Console:
    settings: Settings
    log: EventLog
    runtime: Runtime
    access: Access
    rooms: Rooms
    jobs: Jobs
    backlog: Backlog
    closing: Event = field(default_factory=Event)


@contextmanager
def open_console(runtime: Runtime, access: ConsoleSettings) -> Iterator[Console]:
    """Sessions that are still running when the block ends are left open, to be resumed."""
    settings = runtime.settings
    _ = runtime.speech  # a wrong setting is told now, and not on the first page
    PackLibrary(settings.home).scenarios()  # read now, so that the first page does not wait
    with (
        EventLog(settings.database_url) as log,
        closing(Rooms(runtime, log)) as rooms,
        closing(Jobs()) as jobs,
        closing(Backlog(log)) as backlog,
    ):
        guarded = Access(access, settings.home, log.database)
        yield Console(settings, log, runtime, guarded, rooms, jobs, backlog)


async def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


async def _user(request: Request) -> User:
    user: User = request.state.user
    return user


Context = Annotated[Console, Depends(_console)]
SignedIn = Annotated[User, Depends(_user)]
