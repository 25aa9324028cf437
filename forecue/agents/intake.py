"""Gives the rooms fair turns. It blocks, so a worker calls it off the event loop."""

import time
from collections import deque
from collections.abc import Callable, Container, Iterator

from forecue.agents.admission import PrematureError, StartAwaitedError
from forecue.agents.backlog import Backlog, Queued
from forecue.agents.deliveries import Delivery
from forecue.agents.shares import SessionId, Shares
from forecue.agents.turn import Prepare, Turn
from forecue.engine.charts import UnknownPatientError
from forecue.engine.engine import Engine
from forecue.engine.fitting import ModelPendingError
from forecue.store import refusals
from forecue.store.database import ConflictError, DatabaseError
from forecue.store.tombstones import ErasedError
from forecue.understanding.conversation import understanding_for

SHORTEST_TURN_S = 0.02  # when a room waits for its answer
LONGEST_TURN_S = 0.25  # fewer commits get through a backlog sooner
TURN_MESSAGES = 400
RECHECK_S = 0.25  # how often sessions that wait for something look for it
RECORD_WAIT_S = 5  # a patient's record comes on another topic, so it can arrive after the start
START_WAIT_S = 15 * 60  # for inputs beyond the few that are stored before a start


class Intake:
    def __init__(
        self,
        engine: Engine,
        records_due: Callable[[], bool] = lambda: False,
        prepare: Prepare = understanding_for,
    ) -> None:
        self.backlog = Backlog()
        self._shares = Shares()
        self._engine, self._prepare = engine, prepare
        self._records_due = records_due  # whether health records are still being read
        self._unknown_s: dict[str, float] = {}  # since when a session has waited for its patient

    def reset(self) -> None:
        """Begin again from Kafka's acknowledged offsets, as after a rebalance."""
        self.backlog = Backlog()
        self._engine.refresh()
        refusals.forget_old(self._engine.log.database)

    def take_turn(
        self, catching_up: Container[int] = (), others_wait: Callable[[], bool] = lambda: False
    ) -> Turn:
        """Commit the backlog's next messages, with their outputs, in one transaction.

        ``catching_up`` names the partitions that have old messages still unread, and
        ``others_wait`` says whether a room that is not in the backlog has spoken meanwhile.
        A call that raises ``DatabaseError`` or ``ConflictError`` can be made again.
        """
        rooms = self._shares.ranked(self.backlog.ready())[:TURN_MESSAGES]
        most = TURN_MESSAGES // max(1, len(rooms))
        planned = {room: self.backlog.first_of(room, most) for room in rooms}
        turn, done = Turn(self._engine, planned, self._prepare), list[Queued]()
        for room, delivery in self._in_fair_order(planned, most, others_wait):
            if self._take(turn, room, delivery, delivery.partition in catching_up):
                done.append((room, delivery))
            else:
                planned[room].clear()
        turn.commit()
        self.backlog.remove(done)
        for session in turn.waiting:
            self.backlog.pause(session, RECHECK_S)
        self._unknown_s = {id_: s for id_, s in self._unknown_s.items() if id_ in self.backlog}
        return turn

    def _in_fair_order(
        self, planned: dict[SessionId, deque[Delivery]], most: int, others_wait: Callable[[], bool]
    ) -> Iterator[Queued]:
        """Yield messages until the turn is over, and charge each room for their time."""
        whole = {room for room, deliveries in planned.items() if len(deliveries) < most}
        taken_s, answer_waits = 0.0, False
        while planned:
            room, likely_s = self._shares.next_of(planned)
            limit_s = SHORTEST_TURN_S if answer_waits or others_wait() else LONGEST_TURN_S
            if taken_s and taken_s + likely_s >= limit_s:
                return
            began_s = time.perf_counter()
            yield room, planned[room].popleft()
            self._shares.charge(room, cost_s := time.perf_counter() - began_s)
            taken_s += cost_s
            if not planned[room]:
                del planned[room]
                answer_waits |= room in whole

    def _take(self, turn: Turn, session: SessionId, delivery: Delivery, unread: bool) -> bool:
        """Return whether the message is dealt with. If not, its room waits for a later turn."""
        try:
            return turn.take(delivery)
        except (DatabaseError, ConflictError):
            raise
        except ErasedError:
            pass
        except Exception as error:
            if unread and isinstance(error, PrematureError):
                return False
            awaits_start = isinstance(error, StartAwaitedError)
            if session and awaits_start and self.backlog.bring_start_forward(session):
                return False
            if session and self._may_pass(session, delivery, error):
                turn.waiting.add(session)
                return False
            turn.reject(session, delivery, error)
        return True

    def _may_pass(self, session: str, delivery: Delivery, error: Exception) -> bool:
        if isinstance(error, StartAwaitedError):
            return time.time() - delivery.sent_s < START_WAIT_S
        if not isinstance(error, UnknownPatientError):
            return isinstance(error, ModelPendingError)
        if self._records_due() or session not in self._unknown_s:
            self._unknown_s[session] = time.monotonic()
        return time.monotonic() - self._unknown_s[session] < RECORD_WAIT_S
