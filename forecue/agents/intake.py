"""From Kafka's messages to one commit. It blocks, so a worker calls it off the event loop."""

import logging
import time
import traceback
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

import sqlalchemy as sa

from forecue.agents.announcements import announce
from forecue.agents.engine import Draft, Engine, Submission
from forecue.agents.fitting import ModelPendingError
from forecue.agents.session import Session, SessionFullError
from forecue.errors import ForecueError
from forecue.procedure.decisions import decide
from forecue.procedure.events import ClockTicked, SessionEnded, StartRequested
from forecue.procedure.values import MAX_SESSION_S
from forecue.store import live_rooms, outbox
from forecue.store.database import ConflictError, DatabaseError
from forecue.store.outbox import Letter
from forecue.streams.inputs import Code, Received, RefusedError, decode
from forecue.streams.outputs import Output, Rejected

TICK_DELAY_S = 1  # the worker's clock runs this far behind, so that what is on its way comes first
ABANDONED_S = 30 * 60
RECHECK_S = 0.5  # how often sessions that wait for a model ask for it
EXCERPT_BYTES = 1000

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Delivery:
    """A message as Kafka gave it."""

    topic: str
    partition: int
    offset: int
    sent_s: float  # since 1970
    key: bytes | None
    value: bytes | None

    @property
    def id(self) -> str:
        """For a message that has none. The time sets it apart from one in a deleted topic."""
        return f"{self.topic}/{self.partition}/{self.offset}@{self.sent_s:.3f}"

    @property
    def sent_at(self) -> datetime:
        return datetime.fromtimestamp(min(max(self.sent_s, 0), time.time()), UTC)


Parcel = tuple[Delivery, Received]


@dataclass(slots=True)
class Outcome:
    """What one commit came to."""

    outputs: list[tuple[int, Output]] = field(default_factory=list)  # each with its lane
    rejected: list[tuple[Delivery, Rejected]] = field(default_factory=list)
    waiting: dict[str, list[Parcel]] = field(default_factory=dict)  # for their session's model
    inputs: int = 0
    live: dict[str, int] = field(default_factory=dict)

    def write(self, connection: sa.Connection) -> None:
        letters = (Letter(lane, o.session, o.model_dump_json()) for lane, o in self.outputs)
        outbox.add(connection, letters)
        live_rooms.add(connection, self.live)
        ended = [o.session for _, o in self.outputs if isinstance(o.event, SessionEnded)]
        live_rooms.remove(connection, ended)

    def reject(self, delivery: Delivery, session: str | None, error: Exception) -> None:
        code, reason = _explanation(error)
        value = delivery.value or b""
        rejected = Rejected(
            code=code,
            reason=reason,
            session=session or (delivery.key or b"")[:800].decode(errors="replace") or None,
            topic=delivery.topic,
            partition=delivery.partition,
            offset=delivery.offset,
            size=len(value),
            excerpt=value[:EXCERPT_BYTES].decode(errors="replace"),
        )
        self.rejected.append((delivery, rejected))


class Intake:
    """A call that raises ``DatabaseError`` or ``ConflictError`` can be made again."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._waiting: dict[str, list[Parcel]] = {}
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
                outcome.reject(delivery, None, error)
        draft = self._engine.draft({received.session for _, received in parcels})
        for delivery, received in parcels:
            if received.session in outcome.waiting:
                outcome.waiting[received.session].append((delivery, received))
                continue
            try:
                _add(draft, outcome, delivery, received)
            except ModelPendingError:
                outcome.waiting[received.session] = [(delivery, received)]
            except (DatabaseError, ConflictError):
                raise
            except Exception as error:
                outcome.reject(delivery, received.session, error)
        self._engine.commit(draft, outcome.write)
        self._waiting = outcome.waiting
        return outcome

    def tick(self, lanes: Collection[int], now: datetime) -> Outcome:
        """Move the clock of the lanes' live rooms. Only a tick that changes advice is logged."""
        database, outcome, abandoned = self._engine.log.database, Outcome(), []
        rooms = live_rooms.in_lanes(database, lanes)
        draft = self._engine.draft(rooms.keys() - self._waiting.keys())
        for id_ in rooms.keys() - self._waiting.keys():
            try:
                if not _tick(draft, outcome, draft.session(id_), rooms[id_], now):
                    abandoned.append(id_)
            except (DatabaseError, ConflictError):
                raise
            except Exception as error:
                code, _ = _explanation(error)
                log.warning("The clock of session %s is no longer moved (%s).", id_, code)
                abandoned.append(id_)
        self._engine.commit(draft, outcome.write)
        if abandoned:
            with database.writing() as connection:
                live_rooms.remove(connection, abandoned)
        return outcome


def _add(draft: Draft, outcome: Outcome, delivery: Delivery, received: Received) -> None:
    session, message, at = draft.session(received.session), received.message, delivery.sent_at
    id_ = received.id or delivery.id
    if session.has_handled(id_):
        return
    if session.state and isinstance(message, StartRequested):
        raise RefusedError("invalid", "The session has already started. A new one needs a new id.")
    if session.state and received.untimed:
        time_s = max(session.state.clock_s, _elapsed_s(session, at))
        message = message.model_copy(update={"time_s": time_s})
    _submit(draft, outcome, Submission(session.id, message, id_, at), delivery.partition, at)
    outcome.inputs += 1
    if received.live:
        outcome.live[session.id] = delivery.partition


def _tick(draft: Draft, outcome: Outcome, session: Session, lane: int, now: datetime) -> bool:
    """Return whether the room is still in use."""
    state, tick = session.state, ClockTicked(time_s=_elapsed_s(session, now, TICK_DELAY_S))
    if state is None or state.ended or tick.time_s - state.clock_s > ABANDONED_S:
        return False
    if decide(state, tick):
        _submit(draft, outcome, Submission(session.id, tick), lane, now)
    return True


def _submit(draft: Draft, outcome: Outcome, each: Submission, lane: int, at: datetime) -> None:
    records = draft.add(each)
    outcome.outputs += ((lane, o) for o in announce(draft.session(each.session), records, at))


def _elapsed_s(session: Session, at: datetime, less_s: float = 0) -> float:
    elapsed_s = (at - (session.started_at or at)).total_seconds() - less_s
    return min(max(0, round(elapsed_s, 3)), MAX_SESSION_S)


def _explanation(error: Exception) -> tuple[Code, str]:
    if isinstance(error, RefusedError):
        return error.code, str(error)
    if isinstance(error, ForecueError):
        return "session_full" if isinstance(error, SessionFullError) else "failed", str(error)
    # Where it failed, but not the exception's text, which can quote what was said.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("The engine raised %s:\n%s", type(error).__name__, frames)
    return "failed", f"The engine raised {type(error).__name__}. The worker's log says where."
