"""One session that a worker runs, seen from the client that feeds it. Needs no database."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from itertools import accumulate
from typing import Self
from uuid import uuid4

from forecue.errors import ForecueError
from forecue.procedure.events import (
    AnyEvent,
    ChartRead,
    ClockTicked,
    Input,
    SessionEnded,
    StartRequested,
)
from forecue.procedure.scenario import Scenario
from forecue.procedure.summary import Summary, summarise
from forecue.streams.cluster import Cluster
from forecue.streams.inputs import heading_of
from forecue.streams.outputs import AsLogged, Output, Rejected, SessionOpened
from forecue.streams.publisher import Publisher
from forecue.streams.subscriber import Subscriber

NO_WORKER_AFTER_S = 10
WAIT_S = 30
MODEL_WAIT_S = 300  # a worker first fits a model to a new pack, and scores a patient before the end
_TICK_S = 1.0


class RemoteSession:
    """A worker decides and stores. What it publishes, with what was sent from here, is the session.

    With ``history`` it joins a session that has begun, and reads its outputs from the first.
    """

    def __init__(
        self, cluster: Cluster, session: str, scenario: Scenario, *, history: bool = False
    ) -> None:
        self.session, self.scenario = session, scenario
        self.events: list[AnyEvent] = []
        self.trouble: str | None = None  # why advice is not coming, while it is not
        self._cluster, self._history = cluster, history
        self._expected = 0  # the number of the next output
        self._ahead: dict[int, Output] = {}
        self._asked_s: float | None = None  # when a start that is still unanswered was sent
        self._wait_s = WAIT_S if scenario.bundled else MODEL_WAIT_S
        self._refusal: str | None = None
        self._ended = False
        self._origin = f"forecue-{uuid4().hex[:16]}"  # tells its rejections from other senders'

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            subscriber = Subscriber(self._cluster, self.session, history=self._history)
            self._subscriber = stack.enter_context(subscriber)
            self._publisher = stack.enter_context(Publisher(self._cluster, origin=self._origin))
            self._clients = stack.pop_all()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: object
    ) -> None:
        self._clients.__exit__(kind, error, None)

    def exchange(
        self, messages: Iterable[StartRequested | Input] = (), *, timeout_s: float = 0
    ) -> list[AnyEvent]:
        """Send messages, and return the events that are new. Raises if the start is refused."""
        known = len(self.events)
        for message in messages:
            self._send(message)
        for output in self._subscriber.poll(timeout_s):
            if isinstance(output, Rejected):
                self._refused(output)
            else:
                self._receive(output)
        if self._asked_s is not None and time.monotonic() - self._asked_s > NO_WORKER_AFTER_S:
            self.trouble = (
                "No worker has answered. Kafka keeps what is heard: run `forecue worker`."
            )
        return self.events[known:]

    def started(self, wait_s: float) -> bool:
        """Having sent the start, wait for a worker to take it. Returns whether one has."""
        return self._wait_until(lambda: self._expected > 0, wait_s)

    def finish(self, wait_s: float | None = None) -> list[AnyEvent]:
        """Having sent the end, wait for the rest. Gives up after ``wait_s`` with nothing new."""
        known, wait_s = len(self.events), wait_s or self._wait_s
        if not self._wait_until(lambda: self._ended, wait_s):
            raise ForecueError(
                f"No worker has answered for {wait_s:g} s. Kafka keeps session {self.session}: "
                f"start `forecue worker`, then run `forecue sessions show {self.session}`."
            )
        return self.events[known:]

    def summary(self) -> Summary:
        """Wait for the end, and return the session. Raises if an input from here was refused."""
        self.finish()
        if self._refusal:
            raise ForecueError(self._refusal)
        return summarise(self.session, self.events)

    def _wait_until(self, done: Callable[[], bool], wait_s: float) -> bool:
        self._publisher.flush()
        deadline = time.monotonic() + wait_s
        while not done() and time.monotonic() < deadline:
            if self.exchange(timeout_s=min(wait_s, 1)):
                deadline = time.monotonic() + wait_s
        return done()

    def _send(self, message: StartRequested | Input) -> None:
        self._publisher.send(self.session, message)
        if isinstance(message, StartRequested):
            self._asked_s = time.monotonic()
        elif not isinstance(message, AsLogged):  # the others come back as outputs
            self.events.append(message)

    def _receive(self, output: Output) -> None:
        """Take outputs strictly in their order, however long a missing one takes."""
        self._asked_s, self.trouble = None, None
        self._ahead[output.number] = output
        while next_ := self._ahead.pop(self._expected, None):
            self._expected += 1
            self.events.append(self._as_logged(next_))

    def _as_logged(self, output: Output) -> AnyEvent:
        event = output.event
        self._ended |= isinstance(event, SessionEnded)
        if isinstance(event, ChartRead):
            self._wait_s = MODEL_WAIT_S
        if not isinstance(event, SessionOpened):
            return event
        if event.digest != self.scenario.digest:
            raise ForecueError(
                f"The worker runs session {self.session} on {event.scenario} under "
                f"{event.guideline}, and that differs from the scenario here. Name that scenario, "
                "and run the same release on both."
            )
        return event.started(self.scenario)

    def _refused(self, rejected: Rejected) -> None:
        kind = heading_of(rejected.excerpt.encode()).type
        if rejected.input_origin != self._origin or kind == "end":  # another's end may come first
            return
        # Not by its turn: a later input's rejection is published before the start's output.
        if self._asked_s is not None and (kind == "start" or rejected.code == "unknown_patient"):
            raise ForecueError(f"The worker did not start the session. {rejected.reason}")
        self._refusal = f"The worker refused part of session {self.session}. {rejected.reason}"
        self.trouble = self._refusal


def paced(inputs: Sequence[Input], speed: float) -> Iterable[Input]:
    """Yield a recording's inputs at their times, with ticks between them so that timers fire."""
    began_s = time.monotonic()
    # A tick that passed any input still to come would change the advice.
    earliest = list(accumulate((each.time_s for each in reversed(inputs)), min))[::-1]
    for message, limit_s in zip(inputs, earliest, strict=True):
        while (wait_s := message.time_s / speed - (time.monotonic() - began_s)) > _TICK_S:
            time.sleep(_TICK_S)
            if (now_s := round((time.monotonic() - began_s) * speed, 3)) < limit_s:
                yield ClockTicked(time_s=now_s)
        time.sleep(max(0, wait_s))
        yield message
