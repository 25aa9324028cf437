"""Where a live session sends what it hears: to the engine in this process, or through Kafka."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol
from uuid import uuid4

from forecue.agents.engine import Engine, Submission
from forecue.errors import ForecueError
from forecue.procedure.events import AnyEvent, Input, SessionEnded, SpeechHeard, StartRequested
from forecue.procedure.scenario import Scenario
from forecue.store.database import DatabaseError

if TYPE_CHECKING:
    from forecue.streams.publisher import Publisher
    from forecue.streams.subscriber import Subscriber

NO_WORKER_AFTER_S = 10
LAST_WAIT_S = 30

Messages = Sequence[StartRequested | Input]


class Feed(Protocol):
    trouble: str | None  # why advice is not coming, while it is not

    def exchange(self, messages: Messages) -> list[AnyEvent]:
        """Send messages, and return the session's events that are new since the last call."""

    def finish(self) -> list[AnyEvent]:
        """Wait for the session's end to be stored, and return its last events."""


class EngineFeed:
    """Holds on to what the database would not take, and offers it again."""

    def __init__(self, engine: Engine, session: str) -> None:
        self.trouble: str | None = None
        self._engine, self._session = engine, session
        self._waiting: list[Submission] = []

    def exchange(self, messages: Messages) -> list[AnyEvent]:
        self._waiting += (Submission(self._session, each, uuid4().hex) for each in messages)
        try:
            return self.finish() if self._waiting else []
        except DatabaseError as error:
            self.trouble = f"{error} What is heard is being kept until it works again."
            return []

    def finish(self) -> list[AnyEvent]:
        records = self._engine.submit(self._waiting)
        self._waiting, self.trouble = [], None
        return [record.event for record in records]


class KafkaFeed:
    """A worker decides and stores. What it publishes, with what was said here, is the session."""

    def __init__(
        self, publisher: "Publisher", subscriber: "Subscriber", session: str, scenario: Scenario
    ) -> None:
        self.trouble: str | None = None
        self._publisher, self._subscriber = publisher, subscriber
        self._session, self._scenario = session, scenario
        self._unanswered_since: float | None = None
        self._ended = False

    def exchange(self, messages: Messages, timeout_s: float = 0) -> list[AnyEvent]:
        from forecue.streams.outputs import Rejected, SessionOpened

        for message in messages:
            self._publisher.send(self._session, message)
            if isinstance(message, StartRequested):
                self._unanswered_since = time.monotonic()
        events: list[AnyEvent] = [each for each in messages if isinstance(each, SpeechHeard)]
        for output in self._subscriber.poll(timeout_s):
            self._unanswered_since, self.trouble = None, None
            if isinstance(output, Rejected):
                self.trouble = f"The worker refused a message: {output.reason}"
            elif isinstance(output.event, SessionOpened):
                events.append(output.event.started(self._scenario))
            else:
                events.append(output.event)
                self._ended |= isinstance(output.event, SessionEnded)
        since = self._unanswered_since
        if since is not None and time.monotonic() - since > NO_WORKER_AFTER_S:
            self.trouble = (
                "No worker has answered. Kafka keeps what is heard; run `forecue worker`."
            )
        return events

    def finish(self) -> list[AnyEvent]:
        self._publisher.flush()
        events: list[AnyEvent] = []
        deadline = time.monotonic() + LAST_WAIT_S
        while not self._ended:
            if time.monotonic() > deadline:
                raise ForecueError(
                    f"No worker has finished session {self._session}. Kafka has all of it: run "
                    f"`forecue worker`, then `forecue sessions show {self._session}`."
                )
            events += self.exchange([], timeout_s=1)
        return events
