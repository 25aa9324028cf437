"""Where a session sends what it hears: to the engine in this process, or through Kafka."""

import time
from collections.abc import Iterable, Sequence
from typing import Protocol
from uuid import uuid4

from forecue.engine.engine import Engine, Submission
from forecue.procedure.events import (
    AnyEvent,
    ChartRead,
    Input,
    RiskScored,
    SessionEnded,
    StartRequested,
)
from forecue.procedure.scenario import Scenario
from forecue.store.database import DatabaseError

REFRESH_S = 0.25


class Feed(Protocol):
    """One session, for one thread. Through Kafka it is a ``RemoteSession``."""

    session: str
    scenario: Scenario
    events: list[AnyEvent]  # all so far, for ``summarise``
    trouble: str | None  # why advice is not coming, while it is not

    def exchange(self, messages: Iterable[StartRequested | Input] = ()) -> list[AnyEvent]:
        """Send messages, and return the events that are new. Call it often, with none too."""

    def finish(self) -> list[AnyEvent]:
        """Having sent the end, wait for it to be stored, and return the last events."""


class EngineFeed:
    """Holds on to what the database would not take, and offers it again.

    Other processes may write to the session too, as the console does to correct it.
    """

    def __init__(
        self, engine: Engine, session: str, scenario: Scenario, past: Sequence[AnyEvent] = ()
    ) -> None:
        self.session, self.scenario, self.events = session, scenario, list[AnyEvent]()
        self.trouble: str | None = None
        self._engine = engine
        self._waiting: list[Submission] = []
        self._refreshed_s = 0.0
        self._patient: str | None = None
        self._ended = self._scored = False
        self._keep(past)

    def exchange(self, messages: Iterable[StartRequested | Input] = ()) -> list[AnyEvent]:
        known = len(self.events)
        self._waiting += (Submission(self.session, each, uuid4().hex) for each in messages)
        try:
            if time.monotonic() - self._refreshed_s >= REFRESH_S:
                self._refresh()  # first, so that advice heeds an allergy that is already stored
            self._store()
        except DatabaseError as error:
            self.trouble = f"{error} What is heard is being kept until it works again."
        return self.events[known:]

    def finish(self) -> list[AnyEvent]:
        known = len(self.events)
        self._store()
        if self._patient and not self._scored:
            self._engine.charts.wait_for_risk(self._patient)
        self._refresh()
        return self.events[known:]

    def _store(self) -> None:
        if not self._waiting:
            return
        records = self._engine.submit_until_stored(self._waiting)
        self._waiting, self.trouble = [], None
        if records and records[0].sequence == len(self.events):
            self._keep(record.event for record in records)
        else:
            self._refresh()

    def _refresh(self) -> None:
        """Take in what has changed in the patient's record, and what others have written."""
        if self._patient and not (self._ended and self._scored):
            self._engine.follow_record(self.session)
        self._keep(self._engine.log.read(self.session, after=len(self.events) - 1).events)
        self._refreshed_s, self.trouble = time.monotonic(), None

    def _keep(self, events: Iterable[AnyEvent]) -> None:
        for event in events:
            self.events.append(event)
            self._ended |= isinstance(event, SessionEnded)
            self._scored |= isinstance(event, RiskScored)
            if isinstance(event, ChartRead):
                self._patient = event.chart.patient if event.chart else None
