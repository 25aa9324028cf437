"""The messages that a worker has read and not yet dealt with, in a queue for each room."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import merge

from forecue.agents.deliveries import Delivery
from forecue.streams.inputs import session_of

MAX_BYTES = 256 << 20
OVERHEAD_BYTES = 400  # what Python needs for a message, beyond its value

Queued = tuple[str | None, Delivery]  # with its session, if it names one


@dataclass(slots=True)
class _Queue:
    sources: dict[tuple[str, int], deque[Delivery]] = field(default_factory=dict)  # by partition
    served_s: float = 0
    paused_until_s: float = 0

    def __iter__(self) -> Iterator[Delivery]:
        """Kafka orders only a partition, so its clock decides between the two input topics."""
        return merge(*self.sources.values(), key=lambda delivery: delivery.sent_s)


class Backlog:
    """A room that has just spoken goes first, however much the others have waiting."""

    def __init__(self) -> None:
        self._queues: dict[str | None, _Queue] = {}
        self._count = self._bytes = 0
        self._newcomers_only = False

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

    def next_up(self, most: int) -> list[Queued]:
        """Return one message of each room after another, from the room served longest ago.

        Rooms that have just spoken get every other turn to themselves, so that their answers do
        not wait for one more of a busy room's messages.
        """
        ready = sorted(self.ready(), key=lambda session: self._queues[session].served_s)
        newcomers = [session for session in ready if not self._queues[session].served_s]
        self._newcomers_only = bool(newcomers) and not self._newcomers_only
        ready = newcomers if self._newcomers_only else ready
        rooms = deque((session, iter(self._queues[session])) for session in ready[:most])
        found: list[Queued] = []
        while rooms and len(found) < most:
            session, deliveries = rooms.popleft()
            if delivery := next(deliveries, None):
                found.append((session, delivery))
                rooms.append((session, deliveries))
        return found

    def remove(self, done: Iterable[Queued]) -> None:
        """Drop messages that were first in their queues."""
        for session, delivery in done:
            queue, source = self._queues[session], (delivery.topic, delivery.partition)
            queue.sources[source].popleft()
            queue.served_s, queue.paused_until_s = time.monotonic(), 0
            self._count -= 1
            self._bytes -= delivery.size
            if not queue.sources[source]:
                del queue.sources[source]
            if not queue.sources:
                del self._queues[session]

    def pause(self, session: str, for_s: float) -> None:
        """Pass over a room that waits for something, with all that is behind its next message."""
        self._queues[session].paused_until_s = time.monotonic() + for_s

    def send_to_back(self, session: str) -> None:
        self._queues[session].served_s = time.monotonic()

    def ready(self) -> list[str | None]:
        now_s = time.monotonic()
        return [session for session, q in self._queues.items() if q.paused_until_s <= now_s]

    def paused(self) -> list[str | None]:
        return [session for session, queue in self._queues.items() if queue.paused_until_s]

    def oldest(self) -> list[Delivery]:
        """Return each room's first message in each partition."""
        return [each[0] for queue in self._queues.values() for each in queue.sources.values()]

    def behind(self, by_s: float) -> set[str]:
        """Return the rooms that are working through messages older than this."""
        sent_by_s = time.time() - by_s
        return {
            session
            for session, queue in self._queues.items()
            if session and not queue.paused_until_s and next(iter(queue)).sent_s <= sent_by_s
        }
