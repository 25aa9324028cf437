"""What a route can ask for: the console's parts, and who is signed in."""

from dataclasses import dataclass, field
from threading import Event
from typing import Annotated

from fastapi import Depends, Request

from forecue.agents.session import Models
from forecue.console.access import Access, Instructor
from forecue.settings import Settings
from forecue.store.log import EventLog


@dataclass(frozen=True)
class Console:
    settings: Settings
    log: EventLog
    models: Models
    access: Access
    closing: Event = field(default_factory=Event)


async def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


async def _instructor(request: Request) -> Instructor:
    instructor: Instructor = request.state.instructor
    return instructor


Context = Annotated[Console, Depends(_console)]
SignedIn = Annotated[Instructor, Depends(_instructor)]
