"""From logged events to the outputs that announce them."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from forecue.engine.session import Announced, Session
from forecue.procedure.events import ActionRecorded, ChartRead, SessionEnded, SessionStarted
from forecue.store.rows import Record
from forecue.streams.outputs import Output, Published, SessionOpened

MAX_NAMED_ALLERGIES = 200
MAX_NAME = 200
MAX_CODES = 3


def announce(session: Session, records: Sequence[Record], at: datetime) -> Iterator[Output]:
    """Yield the outputs for the records that a session has just added."""
    if session.state is None:
        return
    events = [record.event for record in records if isinstance(record.event, Announced)]
    # The log has an end before the timers that it fires. Readers stop at it, so it goes last.
    events.sort(key=lambda event: isinstance(event, SessionEnded))
    known = session.state.scenario.concepts
    for number, event in enumerate(events, session.announced - len(events)):
        yield Output(
            id=f"{session.id}/{number}",
            session=session.id,
            number=number,
            mode=session.state.options.mode,
            at=at,
            unknown=isinstance(event, ActionRecorded) and event.concept not in known,
            event=_published(event),
        )


def _published(event: Announced) -> Published:
    if isinstance(event, SessionStarted):
        return SessionOpened.of(event)
    if isinstance(event, ChartRead) and event.chart:
        # An output too large for Kafka would stay in the outbox, and hold up all the others.
        names = tuple(name[:MAX_NAME] for name in event.chart.allergies[:MAX_NAMED_ALLERGIES])
        codes = {n: each[:MAX_CODES] for n in names if (each := event.chart.allergy_codes.get(n))}
        chart = event.chart.model_copy(update={"allergies": names, "allergy_codes": codes})
        return event.model_copy(update={"chart": chart})
    return event
