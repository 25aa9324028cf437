"""One transaction of Kafka's messages. Each takes effect, is a repeat, or is rejected."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import cast

from forecue.agents import admission
from forecue.agents.deliveries import Delivery
from forecue.agents.rounds import time_in
from forecue.agents.transaction import Transaction
from forecue.engine.engine import Engine, Submission
from forecue.engine.fitting import ModelPendingError
from forecue.engine.session import Session
from forecue.packs.medicine import with_medicine
from forecue.procedure.events import (
    ActionCorrected,
    ActionReported,
    FromRecord,
    Input,
    RiskScored,
    SessionEnded,
    SpeechHeard,
    StartRequested,
)
from forecue.procedure.scenario import Scenario
from forecue.store import live_rooms, refusals
from forecue.store.database import storable
from forecue.store.live_rooms import Room
from forecue.store.refusals import Refusal
from forecue.store.rows import DamagedError
from forecue.store.tombstones import ErasedError
from forecue.streams.inputs import Code, Received, RefusedError, decode, heading_of

CLOCK_SLACK_S = 1  # a smaller change in how far a room's clock is ahead is not worth a write
RECALL_S = 0.01  # of a turn, for following the speech of one session that was read back

_READ = SpeechHeard | ActionReported | ActionCorrected

Prepare = Callable[[Scenario], object]  # to listen. It may raise ``ModelPendingError``.


class Turn(Transaction):
    def __init__(
        self, engine: Engine, planned: Mapping[str | None, Iterable[Delivery]], prepare: Prepare
    ) -> None:
        self._sessions = {session for session in planned if session}
        super().__init__(engine, self._sessions)
        self._prepare = prepare
        self.waiting: set[str] = set()  # for a start, a model, a patient's record or a score
        database, ids = (
            engine.log.database,
            [each.id for queue in planned.values() for each in queue],
        )
        found = refusals.find(database, ids, self._sessions) if planned else []
        self._refused = {each.delivery: each for each in found}
        self._closed_by = {each.session: each for each in found if each.closes_key}
        self._start: StartRequested | None = None  # the message in hand, if it is one

    def take(self, delivery: Delivery) -> bool:
        """Return false, having done nothing, while the session is still being read back."""
        self._start = None
        if refusal := self._refused.get(delivery.id):
            raise RefusedError(cast(Code, refusal.code), refusal.reason)
        if received := decode(delivery.key, delivery.value):
            if not self.draft.load(received.session):
                return False
            session = self.draft.session(received.session)
            if not self._is_ready(session, received.message):
                return False
            self._admit(session, delivery, received)
        return True

    def reject(self, id_: str | None, delivery: Delivery, error: Exception) -> None:
        heading = heading_of(delivery.value)
        rejected = delivery.rejected(error, id_ or delivery.named or heading.session)
        sender = {"input_id": heading.id, "input_origin": heading.origin}
        self.rejected.append((delivery, rejected.model_copy(update=sender)))
        if id_ and delivery.id not in self._refused:
            closes = id_ not in self._closed_by and self._closes_key(id_, delivery, error)
            refusal = Refusal(
                delivery.id, id_, delivery.sent_s, rejected.code, storable(rejected.reason), closes
            )
            self.refusals.append(refusal)
            if closes:
                self._closed_by[id_] = refusal

    def _closes_key(self, id_: str, delivery: Delivery, error: Exception) -> bool:
        """Whether a rejection shows that what follows is for a session that has not started."""
        with suppress(DamagedError, ErasedError):
            if heading_of(delivery.value).is_start:
                session = self.draft.session(id_)
                return admission.is_for_another_team(session, self._start, delivery.sent_at)
            if isinstance(error, admission.ReusedIdError):  # as when a script is run again
                state = self.draft.session(id_).state
                return bool(state and state.ended)
        return False

    def _is_ready(self, session: Session, message: StartRequested | Input) -> bool:
        """Do a little of what the session would otherwise do all at once to read the message."""
        if session.state is None:
            if isinstance(message, StartRequested) and session.early:
                self._prepare(with_medicine(message.scenario))
            return True
        if session.is_listening or not isinstance(message, _READ):
            return True
        self._prepare(session.state.scenario)
        deadline = time.monotonic() + RECALL_S
        while isinstance(message, SpeechHeard) and not session.is_listening:
            if time.monotonic() >= deadline:
                return False
            session.recall_line()
        return True

    def _admit(self, session: Session, delivery: Delivery, received: Received) -> None:
        message, at = received.message, delivery.sent_at
        self._start = message if isinstance(message, StartRequested) else None
        id_ = admission.stored_id(received) if received.id else delivery.id
        if session.has_handled(id_) or admission.is_repeat(session, received, self._engine.log):
            return
        if closed_by := self._closed_by.get(session.id):
            admission.check_key(session, received, delivery.sent_s, closed_by)
        admission.check_id(session, received)
        admission.check_message(session, message)
        if not isinstance(message, StartRequested):
            message = self._timed(session, delivery, message, untimed=received.untimed)
        for event in self._first_score(session, message):
            self.submit(Submission(session.id, event), delivery.partition, at)
        self.submit(Submission(session.id, message, id_, at), delivery.partition, at)
        self.inputs += 1
        if isinstance(message, StartRequested):
            self._open(session, delivery, live=received.live)
        elif not received.untimed:
            self._follow_clock(session, delivery, message.time_s)

    def _timed(self, session: Session, delivery: Delivery, message: Input, untimed: bool) -> Input:
        room, at = self._room(session.id), delivery.sent_at
        if untimed and session.state:
            time_s = max(session.clock_s, time_in(session, at, room.ahead_s if room else 0))
            message = message.model_copy(update={"time_s": time_s})
        admission.check_time(session, message, at, live=bool(room and room.ticked))
        return message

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

    def _open(self, session: Session, delivery: Delivery, *, live: bool) -> None:
        if self._closed_by.pop(session.id, None):
            self.reopen(session.id)
        if live or session.chart:
            ahead_s = session.clock_s if live else 0  # inputs may have come before the start
            self.rooms[session.id] = Room(delivery.partition, live, bool(session.chart), ahead_s)

    def _follow_clock(self, session: Session, delivery: Delivery, time_s: float) -> None:
        """Silence is timed from the last input, even if its sender's clock is ahead of Kafka's."""
        room, ahead_s = self._room(session.id), max(0, time_s - time_in(session, delivery.sent_at))
        if room and room.ticked and abs(ahead_s - room.ahead_s) >= CLOCK_SLACK_S:
            self.rooms[session.id] = room._replace(ahead_s=ahead_s)

    def _room(self, session: str) -> Room | None:
        return self.rooms.get(session) or self._stored_rooms.get(session)

    @cached_property
    def _stored_rooms(self) -> dict[str, Room]:
        return live_rooms.of_sessions(self._engine.log.database, self._sessions)
