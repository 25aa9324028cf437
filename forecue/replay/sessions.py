"""Running a recording through the engine, and reading, verifying and rerunning stored sessions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from forecue.agents.engine import Engine, Submission, new_session_id
from forecue.agents.session import Message
from forecue.errors import ForecueError
from forecue.procedure.decisions import ENGINE_VERSION, decide
from forecue.procedure.events import (
    AnyEvent,
    ChartRead,
    Decided,
    Input,
    SessionEnded,
    SessionStarted,
    SpeechHeard,
    StartRequested,
)
from forecue.procedure.state import begin, evolve
from forecue.procedure.summary import Summary, start_of, summarise
from forecue.store.log import EventLog
from forecue.store.rows import DamagedError


@dataclass(frozen=True, slots=True)
class Verified:
    session: str
    events: int
    rederived: bool  # false if another engine version decided it: only the chain was checked


def with_end(inputs: Sequence[Input]) -> list[Input]:
    """Return a recording's inputs, closed by an end if they have none."""
    if any(isinstance(event, SessionEnded) for event in inputs):
        return list(inputs)
    ends = (event.end_s or 0 for event in inputs if isinstance(event, SpeechHeard))
    return [*inputs, SessionEnded(time_s=max([0, *ends, *(event.time_s for event in inputs)]))]


def replay(engine: Engine, start: StartRequested, inputs: Sequence[Input]) -> Summary:
    """Run a whole recording as a new session. It is stored whole or not at all."""
    return summarise(*store_whole(engine, start, with_end(inputs)))


def rerun(engine: Engine, start: StartRequested, events: Sequence[AnyEvent]) -> Summary:
    """Replay a stored session with its people, its corrections and its patient's present record."""
    started = start_of(events)
    assert started is not None
    read = next((event for event in reversed(events) if isinstance(event, ChartRead)), None)
    patient = read.chart.patient if read and read.chart else None
    start = start.model_copy(update={"attendance": started.attendance, "patient": patient})
    # An erased patient has no record, but what they must not be given still holds.
    erased = [read.model_copy(update={"time_s": 0})] if read and not patient else []
    return summarise(*store_whole(engine, start, [*erased, *with_end(inputs_of(events))]))


def store_whole(
    engine: Engine, start: StartRequested, rest: Sequence[Message]
) -> tuple[str, list[AnyEvent]]:
    """Return the id and the events of a new session, which has its patient's risk throughout."""
    session = new_session_id()
    if start.patient:
        engine.charts.wait_for_risk(start.patient)
    records = engine.submit(Submission(session, message) for message in (start, *rest))
    return session, [record.event for record in records]


def stored(log: EventLog, session: str) -> tuple[SessionStarted, list[AnyEvent]]:
    """Return a stored session's start, and all its events."""
    events = log.read(session).events
    started = start_of(events)
    if started is None:
        raise ForecueError(f"Session {session} has inputs, but its start has not arrived.")
    return started, events


def stored_summary(log: EventLog, session: str) -> Summary:
    return summarise(session, stored(log, session)[1])


def inputs_of(events: Iterable[AnyEvent]) -> list[Input]:
    return [event for event in events if isinstance(event, Input)]


def verify(log: EventLog, session: str) -> Verified:
    """Check the hash chain, and derive every decision again. Raises ``DamagedError``."""
    events = log.read(session, check=True).events
    started = start_of(events)
    if started is None or started.engine != ENGINE_VERSION:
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
    state = begin(started)
    for event in events:
        if not isinstance(event, Decided):
            for derived in (event, *decide(state, event)):
                state = evolve(state, derived)
                yield derived
