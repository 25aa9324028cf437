"""The messages that a worker has read and not yet dealt with, in a queue for each room."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import merge
from itertools import chain, islice

from forecue.agents.deliveries import Delivery
from forecue.streams.inputs import heading_of, session_of

MAX_BYTES = 256 << 20
OVERHEAD_BYTES = 400  # what Python needs for a message, beyond its value

Queued = tuple[str | None, Delivery]  # with its session, if it names one


@dataclass(slots=True)
class _Queue:
    sources: dict[tuple[str, int], deque[Delivery]] = field(default_factory=dict)  # by partition
    start: Delivery | None = None  # brought forward
    paused_until_s: float = 0

    def __iter__(self) -> Iterator[Delivery]:
        """Kafka orders only a partition, so its clock decides between the two input topics."""
        in_order = merge(*self.sources.values(), key=lambda delivery: delivery.sent_s)
        return chain([self.start], in_order) if self.start else in_order

    def remove(self, delivery: Delivery) -> None:
        source = delivery.topic, delivery.partition
        if delivery is self.start:
            self.start = None
            return
        self.sources[source].remove(delivery)
        if not self.sources[source]:
            del self.sources[source]


class Backlog:
    def __init__(self) -> None:
        self._queues: dict[str | None, _Queue] = {}
        self._count = self._bytes = 0

    def __len__(self) -> int:
        return self._count

    def __contains__(self, session: object) -> bool:
        return session in self._queues

    @property
    def is_full(self) -> bool:
        return self._bytes + OVERHEAD_BYTES * self._count >= MAX_BYTES

    def add(self, deliveries: Iterable[Delivery]) -> None:
        for each in deliveries:
            queue = self._queues.setdefault(session_of(each.key, each.value), _Queue())
            queue.sources.setdefault((each.topic, each.partition), deque()).append(each)
            self._count += 1
            self._bytes += each.size

    def first_of(self, session: str | None, most: int) -> deque[Delivery]:
        return deque(islice(self._queues[session], most))

    def remove(self, done: Iterable[Queued]) -> None:
        """Drop messages that were first in their queues."""
        for session, delivery in done:
            queue = self._queues[session]
            queue.remove(delivery)
            queue.paused_until_s = 0
            self._count -= 1
            self._bytes -= delivery.size
            if not (queue.sources or queue.start):
                del self._queues[session]

    def bring_start_forward(self, session: str) -> bool:
        """Put a room's start before the messages that wait for it. Returns whether it has one."""
        queue = self._queues[session]
        if queue.start is None:
            likely = (each for each in queue if b"start" in (each.value or b""))
            if start := next((each for each in likely if heading_of(each.value).is_start), None):
                queue.remove(start)
                queue.start = start
        return queue.start is not None

    def pause(self, session: str, for_s: float) -> None:
        """Pass over a room that waits for something, with all that is behind its next message."""
        self._queues[session].paused_until_s = time.monotonic() + for_s

    def ready(self) -> list[str | None]:
        now_s = time.monotonic()
        return [session for session, q in self._queues.items() if q.paused_until_s <= now_s]

    def paused(self) -> list[str | None]:
        return [session for session, queue in self._queues.items() if queue.paused_until_s]

    def oldest(self) -> list[Delivery]:
        """Return each room's first message in each partition."""
        queues = self._queues.values()
        firsts = [each[0] for queue in queues for each in queue.sources.values()]
        return firsts + [queue.start for queue in queues if queue.start]

    def behind(self, by_s: float) -> set[str]:
        """Return the rooms that are working through messages older than this."""
        sent_by_s = time.time() - by_s
        return {
            session
            for session, queue in self._queues.items()
            if session and not queue.paused_until_s and next(iter(queue)).sent_s <= sent_by_s
        }
