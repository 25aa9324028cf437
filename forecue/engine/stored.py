"""Reading and verifying stored sessions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from forecue.errors import ForecueError
from forecue.packs.medicine import begin_with_medicine
from forecue.procedure.decisions import ENGINE_VERSION, decide
from forecue.procedure.events import (
    AnyEvent,
    Decided,
    Input,
    SessionStarted,
)
from forecue.procedure.summary import patient_is_erased, start_of
from forecue.store.log import EventLog
from forecue.store.rows import DamagedError


@dataclass(frozen=True, slots=True)
class Verified:
    session: str
    events: int
    rederived: bool  # not if another engine version decided it, or if its patient was erased


def stored(log: EventLog, session: str) -> tuple[SessionStarted, list[AnyEvent]]:
    """Return a stored session's start, and all its events."""
    events = log.read(session).events
    started = start_of(events)
    if started is None:
        raise ForecueError(f"Session {session} has inputs, but its start has not arrived.")
    return started, events


def inputs_of(events: Iterable[AnyEvent]) -> list[Input]:
    return [event for event in events if isinstance(event, Input)]


def verify(log: EventLog, session: str) -> Verified:
    """Check the hash chain, and derive every decision again. Raises ``DamagedError``."""
    events = log.read(session, check=True).events
    started = start_of(events)
    if started is None or started.engine != ENGINE_VERSION or patient_is_erased(events):
        return Verified(session, len(events), rederived=False)
    first = events.index(started) + 1
    pairs = zip_longest(events[first:], rederived(started, events[first:]))
    for sequence, (logged, derived) in enumerate(pairs, first):
        if logged != derived:
            raise DamagedError(
                f"Event {sequence} of session {session} does not follow from the inputs before it."
            )
    return Verified(session, len(events), rederived=True)


def rederived(started: SessionStarted, events: Iterable[AnyEvent]) -> Iterator[AnyEvent]:
    state = begin_with_medicine(started)
    for event in events:
        if not isinstance(event, Decided):
            decided, state = decide(state, event)
            yield from (event, *decided)
