"""Running sessions in memory, so that an evaluation leaves nothing in the store."""

from collections.abc import Sequence

from forecue.engine.session import Session
from forecue.engine.stored import rederived
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.events import (
    AnyEvent,
    Input,
    SessionEnded,
    SessionStarted,
    Source,
    SpeechHeard,
    StartRequested,
    StepsPredicted,
)
from forecue.procedure.summary import start_of

Log = tuple[AnyEvent, ...]


def run(start: StartRequested, inputs: Sequence[Input], model: Anticipator) -> Log:
    """Return the log that ``forecue replay`` would store."""
    session = Session("in memory", lambda _: model)
    messages: list[StartRequested | Input] = [start, *with_end(inputs)]
    return tuple(record.event for message in messages for record in session.handle(message))


def started(log: Log) -> SessionStarted:
    """Return the start of a log that is known to have one."""
    start = start_of(log)
    assert start is not None
    return start


def advised_again(log: Log, tau: float, alone: Source | None = None) -> Log:
    """Derive a log's advice again at another threshold, or with one source silenced.

    Together, the source that speaks first hides the other, so neither can be read off that log.
    """
    start = started(log)
    later = log[log.index(start) + 1 :]
    scenario = start.scenario
    if alone == "model":
        scenario = scenario.model_copy(update={"timers": ()})
    elif alone == "guideline":
        later = tuple(event for event in later if not isinstance(event, StepsPredicted))
    options = start.options.model_copy(update={"tau": tau})
    start = start.model_copy(update={"scenario": scenario, "options": options})
    return (start, *rederived(start, later))


def with_end(inputs: Sequence[Input]) -> list[Input]:
    """Return a recording's inputs, closed by an end if they have none."""
    if any(isinstance(event, SessionEnded) for event in inputs):
        return list(inputs)
    ends = (event.end_s or 0 for event in inputs if isinstance(event, SpeechHeard))
    return [*inputs, SessionEnded(time_s=max([0, *ends, *(event.time_s for event in inputs)]))]
