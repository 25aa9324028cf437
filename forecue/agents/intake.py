"""From Kafka's messages to one commit. It blocks, so a worker calls it off the event loop."""

import logging
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

import sqlalchemy as sa

from forecue.agents.announcements import announce
from forecue.agents.deliveries import Delivery, Rejections, explanation
from forecue.engine.charts import UnknownPatientError
from forecue.engine.engine import Draft, Engine, Submission
from forecue.engine.fitting import ModelPendingError
from forecue.engine.session import Session
from forecue.procedure.decisions import decide
from forecue.procedure.events import (
    ClockTicked,
    FromRecord,
    RiskScored,
    SessionEnded,
    StartRequested,
)
from forecue.procedure.values import MAX_SESSION_S
from forecue.store import live_rooms, outbox
from forecue.store.database import ConflictError, DatabaseError
from forecue.store.live_rooms import Room
from forecue.store.outbox import OutboxMessage
from forecue.store.tombstones import ErasedError, erased_sessions
from forecue.streams.inputs import Received, RefusedError, decode
from forecue.streams.outputs import Output

TICK_DELAY_S = 1  # the worker's clock runs this far behind, so that what is on its way comes first
ABANDONED_S = 30 * 60
RECHECK_S = 0.5  # how often sessions that wait for a model, a record or a score ask for it
RECORD_WAIT_S = 5  # a patient's record comes on another topic, so it can arrive after the start

log = logging.getLogger(__name__)

Parcel = tuple[Delivery, Received]


@dataclass(slots=True)
class Outcome:
    """What one commit came to."""

    outputs: list[tuple[int, Output]] = field(default_factory=list)  # each with its partition
    rejected: Rejections = field(default_factory=list)
    waiting: dict[str, list[Parcel]] = field(default_factory=dict)
    inputs: int = 0
    rooms: dict[str, Room] = field(default_factory=dict)  # newly opened
    abandoned: list[str] = field(default_factory=list)

    def write(self, connection: sa.Connection) -> None:
        messages = (
            OutboxMessage(partition, o.session, o.model_dump_json())
            for partition, o in self.outputs
        )
        outbox.add(connection, messages)
        live_rooms.add(connection, self.rooms)
        ended = [o.session for _, o in self.outputs if isinstance(o.event, SessionEnded)]
        live_rooms.remove(connection, ended)

    def reject(self, delivery: Delivery, session: str | None, error: Exception) -> None:
        self.rejected.append((delivery, delivery.rejected(error, session or delivery.named)))


class Intake:
    """A call that raises ``DatabaseError`` or ``ConflictError`` can be made again."""

    def __init__(self, engine: Engine, records_due: Callable[[], bool] = lambda: False) -> None:
        self._engine, self._database = engine, engine.log.database
        self._records_due = records_due  # whether health records are still being read
        self._waiting: dict[str, list[Parcel]] = {}
        self._unknown_s: dict[str, float] = {}  # since when a session has waited for its patient
        self._checked_s = 0.0

    def reset(self) -> None:
        """Begin again from Kafka's acknowledged offsets, as after a rebalance."""
        self._waiting = {}
        self._engine.refresh()

    def accept(self, deliveries: Iterable[Delivery]) -> Outcome:
        """Commit every message that can be, with its outputs, in one transaction."""
        outcome, parcels = Outcome(), []
        if time.monotonic() - self._checked_s >= RECHECK_S:
            parcels = [parcel for waiting in self._waiting.values() for parcel in waiting]
            self._checked_s = time.monotonic()
        else:
            outcome.waiting = {id_: list(waiting) for id_, waiting in self._waiting.items()}
        for delivery in deliveries:
            try:
                if received := decode(delivery.key, delivery.value):
                    parcels.append((delivery, received))
            except Exception as error:
                outcome.reject(delivery, getattr(error, "session", None), error)
        draft = self._engine.draft({received.session for _, received in parcels})
        for parcel in parcels:
            self._take(draft, outcome, parcel)
        outcome.rejected = self._not_erased(outcome.rejected)
        self._engine.commit(draft, outcome.write)
        self._waiting = outcome.waiting
        self._unknown_s = {id_: s for id_, s in self._unknown_s.items() if id_ in self._waiting}
        return outcome

    def tick(self, partitions: Collection[int], now: datetime) -> Outcome:
        """Move the clock of live rooms. Only a tick that changes advice is logged."""
        found = live_rooms.in_partitions(self._database, partitions)
        rooms = {id_: r for id_, r in found.items() if r.ticked and id_ not in self._waiting}
        draft, outcome = self._engine.draft(rooms), Outcome()
        for id_, room in rooms.items():
            with _or_abandoned(id_, outcome):
                session = draft.session(id_)
                tick = _tick_of(session, now)
                if tick and session.state and decide(session.state, tick)[0]:
                    _submit(draft, outcome, Submission(id_, tick), room.partition, now)
                elif not tick and not room.charted:
                    outcome.abandoned.append(id_)
        return self._commit_round(draft, outcome)

    def follow_records(self, partitions: Collection[int], now: datetime) -> Outcome:
        """Log the new allergies and scores of the patients in the partitions' rooms."""
        rooms = live_rooms.in_partitions(self._database, partitions, only_charted=True)
        draft, outcome, sessions = self._engine.draft(rooms), Outcome(), []
        for id_ in rooms:
            with _or_abandoned(id_, outcome):
                session = draft.session(id_)
                is_open = session.state and not session.state.ended
                if is_open and _elapsed_s(session, now) < MAX_SESSION_S:
                    sessions.append(session)
                else:
                    outcome.abandoned.append(id_)
        # A silent room's log has not moved, so the news is timed by the worker's clock.
        ticks = {s.id: _tick_of(s, now) for s in sessions if rooms[s.id].ticked}
        clocks = {id_: tick.time_s for id_, tick in ticks.items() if tick}
        for id_, news in self._engine.charts.news(sessions, clocks).items():
            with _or_abandoned(id_, outcome):
                for event in news:
                    _submit(draft, outcome, Submission(id_, event), rooms[id_].partition, now)
        return self._commit_round(draft, outcome)

    def _take(self, draft: Draft, outcome: Outcome, parcel: Parcel) -> None:
        delivery, received = parcel
        if received.session in outcome.waiting:
            outcome.waiting[received.session].append(parcel)
            return
        try:
            self._add(draft, outcome, delivery, received)
        except (DatabaseError, ConflictError):
            raise
        except ErasedError:
            pass
        except Exception as error:
            if self._may_pass(received.session, error):
                outcome.waiting[received.session] = [parcel]
            else:
                outcome.reject(delivery, received.session, error)

    def _add(self, draft: Draft, outcome: Outcome, delivery: Delivery, received: Received) -> None:
        session, message, at = draft.session(received.session), received.message, delivery.sent_at
        id_ = received.id or delivery.id
        if session.has_handled(id_):
            return
        if session.state and isinstance(message, StartRequested):
            cause = "The session has already started. A new one needs a new id."
            raise RefusedError("invalid", cause)
        for event in self._first_score(session, message):
            _submit(draft, outcome, Submission(session.id, event), delivery.partition, at)
        if session.state and received.untimed:
            time_s = max(session.state.clock_s, _elapsed_s(session, at))
            message = message.model_copy(update={"time_s": time_s})
        _submit(draft, outcome, Submission(session.id, message, id_, at), delivery.partition, at)
        outcome.inputs += 1
        if isinstance(message, StartRequested) and (received.live or message.patient):
            outcome.rooms[session.id] = Room(delivery.partition, received.live, bool(session.chart))

    def _first_score(self, session: Session, message: object) -> list[FromRecord]:
        """Readers stop at a session's end, so that waits for its patient's first score."""
        charts, news = self._engine.charts, list[FromRecord]()
        if isinstance(message, StartRequested) and message.patient and session.ended_early:
            ready = charts.read(message.patient)[1] is not None
        elif isinstance(message, SessionEnded) and session.awaits_risk:
            news = charts.news([session]).get(session.id, [])
            ready = any(isinstance(event, RiskScored) for event in news)
        else:
            ready = True
        if not ready:
            raise ModelPendingError
        return news

    def _may_pass(self, session: str, error: Exception) -> bool:
        if not isinstance(error, UnknownPatientError):
            return isinstance(error, ModelPendingError)
        if self._records_due() or session not in self._unknown_s:
            self._unknown_s[session] = time.monotonic()
        return time.monotonic() - self._unknown_s[session] < RECORD_WAIT_S

    def _not_erased(self, rejections: Rejections) -> Rejections:
        """A rejection quotes its message, which would publish an erased session anew."""
        if not rejections:
            return []
        named = {r.session for _, r in rejections if r.session and "\0" not in r.session}
        with self._database.reading() as connection:
            erased = erased_sessions(connection, named)
        return [each for each in rejections if each[1].session not in erased]

    def _commit_round(self, draft: Draft, outcome: Outcome) -> Outcome:
        self._engine.commit(draft, outcome.write)
        if outcome.abandoned:
            with self._database.writing() as connection:
                live_rooms.remove(connection, outcome.abandoned)
        return outcome


@contextmanager
def _or_abandoned(session: str, outcome: Outcome) -> Iterator[None]:
    """A room that cannot be looked after must not hold up the others."""
    try:
        yield
    except (DatabaseError, ConflictError):
        raise
    except Exception as error:
        if not isinstance(error, ErasedError):
            log.warning(
                "Session %s is no longer looked after (%s).", session, explanation(error)[0]
            )
        outcome.abandoned.append(session)


def _tick_of(session: Session, now: datetime) -> ClockTicked | None:
    """Return the worker's tick for a room, if the room is still in use."""
    state, time_s = session.state, _elapsed_s(session, now, TICK_DELAY_S)
    if state is None or state.ended or time_s - state.clock_s > ABANDONED_S:
        return None
    return ClockTicked(time_s=time_s)


def _submit(draft: Draft, outcome: Outcome, each: Submission, partition: int, at: datetime) -> None:
    records = draft.add(each)
    outcome.outputs += ((partition, o) for o in announce(draft.session(each.session), records, at))


def _elapsed_s(session: Session, at: datetime, less_s: float = 0) -> float:
    elapsed_s = (at - (session.started_at or at)).total_seconds() - less_s
    return min(max(0, round(elapsed_s, 3)), MAX_SESSION_S)
