"""Follows a session in the database, whichever process writes it."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from threading import Lock

from forecue.errors import ForecueError
from forecue.packs.medicine import begin_with_medicine
from forecue.procedure.events import AnyEvent, ClockTicked, Computed, SessionStarted
from forecue.procedure.state import Procedure, evolve
from forecue.procedure.summary import Summary, summarise
from forecue.store.log import EventLog
from forecue.store.tombstones import erased_patients

POLL_S = 0.02
_PATIENT_CHECK_S = 1


class UnknownSessionError(ForecueError):
    def __init__(self) -> None:
        super().__init__("There is no such session.")


@dataclass(frozen=True, slots=True)
class SessionSnapshot:
    summary: Summary  # the same object until more than the clock has changed
    state: Procedure
    still_s: float  # how long the session's clock has not moved


class Follower:
    """Any number of threads can share one, and the database is asked no more often for it."""

    def __init__(self, log: EventLog, session: str) -> None:
        self.asked_at = time.monotonic()
        self._log, self._session = log, session
        self._lock = Lock()
        self._read_at = self._checked_at = 0.0
        self._moved_at: float | None = None
        self._forget()

    def _forget(self) -> None:
        self._sequence = -1
        self._events: list[AnyEvent] = []
        self._state: Procedure | None = None
        self._summary: Summary | None = None

    def snapshot(self, *, fresh: bool = False) -> SessionSnapshot:
        """Raises ``ErasedError`` and ``UnknownSessionError``."""
        with self._lock:
            now = self.asked_at = time.monotonic()
            if fresh or now - self._read_at >= POLL_S / 2:
                if self._patient_is_erased(now):
                    self._forget()
                self._read(now)
                self._read_at = now
            if self._state is None:
                raise UnknownSessionError
            self._summary = self._summary or summarise(self._session, self._events)
            if self._moved_at is None:
                elapsed_s = (datetime.now(UTC) - self._summary.started_at).total_seconds()
                self._moved_at = now - max(0, elapsed_s - self._state.clock_s)
            return SessionSnapshot(self._summary, self._state, now - self._moved_at)

    def _read(self, now: float) -> None:
        before = self._state
        for record in self._log.read(self._session, after=self._sequence).records:
            self._sequence, event = record.sequence, record.event
            if isinstance(event, SessionStarted):
                self._state = begin_with_medicine(event)
            elif self._state:
                self._state = evolve(self._state, event)
            if not isinstance(event, ClockTicked | Computed):
                self._events.append(event)
                self._summary = None
        if before and self._state and self._state.clock_s > before.clock_s:
            self._moved_at = now

    def _patient_is_erased(self, now: float) -> bool:
        """That adds no event: the ones already read have lost their details."""
        chart = self._summary.chart if self._summary else None
        if not chart or now - self._checked_at < _PATIENT_CHECK_S:
            return False
        self._checked_at = now
        with self._log.database.reading() as connection:
            return bool(erased_patients(connection, [chart.patient]))
