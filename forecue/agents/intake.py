"""Gives the rooms fair turns. It blocks, so a worker calls it off the event loop."""

import time
from collections.abc import Callable, Container

from forecue.agents.admission import PrematureError
from forecue.agents.backlog import Backlog, Queued
from forecue.agents.deliveries import Delivery
from forecue.agents.turn import Prepare, Turn
from forecue.engine.charts import UnknownPatientError
from forecue.engine.engine import Engine
from forecue.engine.fitting import ModelPendingError
from forecue.store import refusals
from forecue.store.database import ConflictError, DatabaseError
from forecue.store.tombstones import ErasedError
from forecue.understanding.conversation import understanding_for

SHORTEST_TURN_S = 0.02  # when another room has spoken since
LONGEST_TURN_S = 0.25  # fewer commits get through a backlog sooner
TURN_MESSAGES = 400
RECHECK_S = 0.25  # how often sessions that wait for a model, a record or a score ask for it
RECORD_WAIT_S = 5  # a patient's record comes on another topic, so it can arrive after the start


class Intake:
    def __init__(
        self,
        engine: Engine,
        records_due: Callable[[], bool] = lambda: False,
        prepare: Prepare = understanding_for,
    ) -> None:
        self.backlog = Backlog()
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
        planned, began_s = self.backlog.next_up(TURN_MESSAGES), time.monotonic()
        turn, done, passed = Turn(self._engine, planned, self._prepare), list[Queued](), set[str]()
        for session, delivery in planned:
            if session not in passed:
                if self._take(turn, session, delivery, delivery.partition in catching_up):
                    done.append((session, delivery))
                elif session:
                    passed.add(session)
            taken_s = time.monotonic() - began_s
            if taken_s >= LONGEST_TURN_S or (taken_s >= SHORTEST_TURN_S and others_wait()):
                break
        turn.commit()
        self.backlog.remove(done)
        for session in passed:
            if session in turn.waiting:
                self.backlog.pause(session, RECHECK_S)
            else:
                self.backlog.send_to_back(session)
        self._unknown_s = {id_: s for id_, s in self._unknown_s.items() if id_ in self.backlog}
        return turn

    def _take(self, turn: Turn, session: str | None, delivery: Delivery, unread: bool) -> bool:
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
            if session and self._may_pass(session, error):
                turn.waiting.add(session)
                return False
            turn.reject(session, delivery, error)
        return True

    def _may_pass(self, session: str, error: Exception) -> bool:
        if not isinstance(error, UnknownPatientError):
            return isinstance(error, ModelPendingError)
        if self._records_due() or session not in self._unknown_s:
            self._unknown_s[session] = time.monotonic()
        return time.monotonic() - self._unknown_s[session] < RECORD_WAIT_S
