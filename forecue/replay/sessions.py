"""Running a recording, or a stored session's inputs, through the engine as a new session."""

from collections.abc import Sequence

from forecue.engine.engine import Engine, Submission, new_session_id
from forecue.engine.in_memory import with_end
from forecue.engine.session import Message
from forecue.engine.stored import inputs_of
from forecue.procedure.afterwords import amended
from forecue.procedure.events import AnyEvent, ChartRead, StartRequested
from forecue.procedure.summary import start_of


def rerun(
    engine: Engine, start: StartRequested, events: Sequence[AnyEvent]
) -> tuple[str, list[AnyEvent]]:
    """Replay a stored session with its people, its corrections and its patient's present record."""
    started = start_of(events)
    assert started is not None
    started = amended(started, events)
    read = next((event for event in reversed(events) if isinstance(event, ChartRead)), None)
    patient = read.chart.patient if read and read.chart else None
    start = start.model_copy(update={"attendance": started.attendance, "patient": patient})
    # An erased patient has no record, but their age group still holds.
    erased = [read.model_copy(update={"time_s": 0})] if read and not patient else []
    return store_whole(engine, start, [*erased, *with_end(inputs_of(events))])


def store_whole(
    engine: Engine, start: StartRequested, rest: Sequence[Message]
) -> tuple[str, list[AnyEvent]]:
    """Return the id and the events of a new session, which has its patient's risk throughout."""
    session = new_session_id()
    if start.patient:
        engine.charts.wait_for_risk(start.patient)
    records = engine.submit(Submission(session, message) for message in (start, *rest))
    return session, [record.event for record in records]
