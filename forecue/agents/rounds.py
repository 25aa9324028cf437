"""What a worker does for its rooms unasked: it moves their clocks, and follows their patients."""

import logging
from collections.abc import Collection, Container, Iterator
from contextlib import contextmanager
from datetime import datetime

from forecue.agents.deliveries import explanation
from forecue.agents.transaction import Transaction
from forecue.engine.engine import Engine, Submission
from forecue.engine.session import Session
from forecue.procedure.decisions import decide
from forecue.procedure.events import ClockTicked
from forecue.procedure.values import MAX_SESSION_S
from forecue.store import live_rooms
from forecue.store.database import ConflictError, DatabaseError
from forecue.store.live_rooms import Room
from forecue.store.tombstones import ErasedError

TICK_DELAY_S = 1  # the worker's clock runs this far behind, so that what is on its way comes first
ABANDONED_S = 30 * 60

log = logging.getLogger(__name__)


def tick(
    engine: Engine, partitions: Collection[int], now: datetime, busy: Container[str] = ()
) -> Transaction:
    """Move the clock of live rooms. Only a tick that changes advice is logged."""
    found = live_rooms.in_partitions(engine.log.database, partitions)
    rooms = {id_: room for id_, room in found.items() if room.ticked and id_ not in busy}
    transaction = Transaction(engine, rooms)
    for id_, room in rooms.items():
        with _or_abandoned(id_, transaction):
            if not transaction.draft.load(id_):
                continue
            session = transaction.draft.session(id_)
            ticked = _tick_of(session, room, now)
            if ticked and session.state and decide(session.state, ticked)[0]:
                transaction.submit(Submission(id_, ticked), room.partition, now)
            elif not ticked and not room.charted:
                transaction.abandoned.append(id_)
    transaction.commit()
    return transaction


def follow_records(
    engine: Engine, partitions: Collection[int], now: datetime, busy: Container[str] = ()
) -> Transaction:
    """Log the new allergies and scores of the patients in the partitions' rooms."""
    rooms = live_rooms.in_partitions(engine.log.database, partitions, only_charted=True)
    transaction, sessions = Transaction(engine, rooms), []
    for id_ in rooms:
        with _or_abandoned(id_, transaction):
            session = transaction.draft.session(id_)
            is_open = session.state and not session.state.ended
            if is_open and time_in(session, now) < MAX_SESSION_S:
                sessions.append(session)
            else:
                transaction.abandoned.append(id_)
    # A silent room's log has not moved, so the news is timed by the worker's clock.
    silent = (each for each in sessions if rooms[each.id].ticked and each.id not in busy)
    clocks = {s.id: ticked.time_s for s in silent if (ticked := _tick_of(s, rooms[s.id], now))}
    for id_, news in engine.charts.news(sessions, clocks).items():
        with _or_abandoned(id_, transaction):
            for event in news:
                transaction.submit(Submission(id_, event), rooms[id_].partition, now)
    transaction.commit()
    return transaction


def time_in(session: Session, at: datetime, ahead_s: float = 0) -> float:
    """Return how long after Kafka's receipt of the start a moment is, on a clock that is ahead."""
    elapsed_s = (at - (session.started_at or at)).total_seconds() + ahead_s
    return min(max(0, round(elapsed_s, 3)), MAX_SESSION_S)


def is_abandoned(session: Session, time_s: float) -> bool:
    return time_s - session.clock_s > ABANDONED_S


def _tick_of(session: Session, room: Room, now: datetime) -> ClockTicked | None:
    """Return the worker's tick for a room, if the room is still in use."""
    time_s = time_in(session, now, room.ahead_s - TICK_DELAY_S)
    if session.state is None or session.state.ended or is_abandoned(session, time_s):
        return None
    return ClockTicked(time_s=time_s)


@contextmanager
def _or_abandoned(session: str, transaction: Transaction) -> Iterator[None]:
    """A room that cannot be looked after must not hold up the others."""
    try:
        yield
    except (DatabaseError, ConflictError):
        raise
    except Exception as error:
        if not isinstance(error, ErasedError):
            code, _ = explanation(error)
            log.warning("Session %s is no longer looked after (%s).", session, code)
        transaction.abandoned.append(session)
