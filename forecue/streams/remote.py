"""One session that a worker runs, seen from the client that feeds it. Needs no database."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import accumulate
from typing import Self

from forecue.errors import ForecueError
from forecue.procedure.events import (
    AnyEvent,
    ClockTicked,
    Input,
    MicrophoneChanged,
    SessionEnded,
    StartRequested,
)
from forecue.procedure.summary import Summary, summarise
from forecue.streams.cluster import Cluster
from forecue.streams.outputs import Output, Rejected, SessionOpened
from forecue.streams.publisher import Publisher
from forecue.streams.subscriber import Subscriber

WAIT_S = 30
FIT_WAIT_S = 300  # a worker first fits a model to a pack that it has not seen
_TICK_S = 1.0


class RemoteSession:
    """Entering the ``with`` block sends the start."""

    def __init__(self, cluster: Cluster, session: str, start: StartRequested) -> None:
        self.id = session
        self._cluster, self._start = cluster, start
        self._sent: list[Input] = []
        self._outputs: dict[int, Output] = {}
        self._length: int | None = None  # of the outputs up to the end, once that has come

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._subscriber = stack.enter_context(Subscriber(self._cluster, self.id))
            self._publisher = stack.enter_context(Publisher(self._cluster))
            self._publisher.send(self.id, self._start)
            self._clients = stack.pop_all()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: object
    ) -> None:
        self._clients.__exit__(kind, error, None)

    def send(self, message: Input) -> None:
        self._publisher.send(self.id, message)
        self._sent.append(message)

    def poll(self, timeout_s: float = 0) -> list[Output]:
        """Return the outputs that have come since the last call. Raises if an input is rejected."""
        outputs = []
        for message in self._subscriber.poll(timeout_s):
            if isinstance(message, Rejected):
                raise ForecueError(f"A worker rejected part of session {self.id}. {message.reason}")
            outputs.append(message)
            self._outputs[message.number] = message
            if isinstance(message.event, SessionEnded):
                self._length = message.number + 1
        return outputs

    def finish(self, wait_s: float | None = None) -> Summary:
        """Having sent the end, wait for the rest. Gives up after ``wait_s`` with nothing new."""
        self._publisher.flush()
        wait_s = wait_s or (WAIT_S if self._start.scenario.bundled else FIT_WAIT_S)
        deadline = time.monotonic() + wait_s
        while self._length is None or not self._outputs.keys() >= set(range(self._length)):
            if self.poll(1):
                deadline = time.monotonic() + wait_s
            elif time.monotonic() > deadline:
                raise ForecueError(
                    f"No worker has answered for {wait_s:g} s. Kafka keeps session {self.id}: "
                    "start `forecue worker`, then read it with `forecue sessions show`."
                )
        return summarise(self.id, [*self._decided(), *self._sent])

    def _decided(self) -> Iterator[AnyEvent]:
        scenario = self._start.scenario
        for _, output in sorted(self._outputs.items()):
            if not isinstance(event := output.event, SessionOpened):
                if not isinstance(event, MicrophoneChanged):  # those are among the inputs
                    yield event
            elif event.digest == scenario.digest:
                yield event.started(scenario)
            else:
                raise ForecueError(
                    f"The worker has another version of the scenario {scenario.id}. Run the same "
                    f"release on both, or read this with `forecue sessions show {self.id}`."
                )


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
