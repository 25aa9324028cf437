"""The messages that a worker has received since its last rebalance, and how far it has got."""

import asyncio
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress

from faust.types import TP

from forecue.agents.consumer import Progress
from forecue.agents.deliveries import Delivery

MAX_GROUP = 2000
MAX_GROUP_BYTES = 16 << 20
FRESH_S = 2  # a partition whose messages are older than this, with more to come, is catching up


class Inbox:
    def __init__(self, generation: int) -> None:
        self.generation = generation
        self.closed = False
        self._queue: list[Delivery] = []
        self._bytes = 0
        self.keys: set[str | None] = set()  # of the messages in the queue
        self._filled, self._drained = asyncio.Event(), asyncio.Event()
        self._handled: dict[TP, int] = {}  # the offset after the last one
        self._sent_s: dict[TP, float] = {}
        self._settled: dict[TP, int] = {}
        self._acknowledged: dict[TP, int] = {}

    async def put(self, delivery: Delivery) -> None:
        """Add a message, and wait while a whole group is waiting."""
        if self.closed:
            return
        self._queue.append(delivery)
        self.keys.add(delivery.named)
        self._handled.setdefault(TP(delivery.topic, delivery.partition), delivery.offset)
        self._bytes += delivery.size
        self._filled.set()
        if len(self._queue) >= MAX_GROUP or self._bytes >= MAX_GROUP_BYTES:
            self._drained.clear()
            await self._drained.wait()

    async def take(self, timeout_s: float) -> list[Delivery]:
        """Return all that is waiting. A group is what arrived during the commit before it."""
        if not self._queue and timeout_s:
            self._filled.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout_s):
                    await self._filled.wait()
        return self._emptied()

    def close(self) -> None:
        """Drop what is waiting and what still comes. The partitions' next owner reads it again."""
        self.closed = True
        self._emptied()

    def settle(self, group: Iterable[Delivery], waiting: Iterable[Delivery]) -> None:
        """Note that a group is taken on. No offset is acknowledged past one that is ``waiting``."""
        for delivery in group:
            tp = TP(delivery.topic, delivery.partition)
            self._handled[tp], self._sent_s[tp] = delivery.offset + 1, delivery.sent_s
        self._settled = dict(self._handled)
        for delivery in waiting:
            tp = TP(delivery.topic, delivery.partition)
            self._settled[tp] = min(self._settled[tp], delivery.offset)

    def unacknowledged(self) -> dict[TP, int]:
        """Return the offsets to commit. Every message before them is in the store or rejected."""
        return {tp: at for tp, at in self._settled.items() if self._acknowledged.get(tp) != at}

    def acknowledged(self, offsets: Mapping[TP, int]) -> None:
        self._acknowledged |= offsets

    def backlog(self, tp: TP, progress: Progress) -> int:
        """Return how many messages are not yet taken on. Until the first comes, at least one."""
        handled = self._handled.get(tp, max(0, progress.fetched - 1))
        return (progress.unfetched or 0) + max(0, progress.fetched - handled)

    def caught_up(self, progress: Mapping[TP, Progress], within_s: float = FRESH_S) -> set[int]:
        """Return the partitions with no backlog, or that are at most ``within_s`` behind."""
        now_s = time.time()
        behind = {
            tp.partition
            for tp, each in progress.items()
            if (each.unfetched is None or self.backlog(tp, each))
            and now_s - self._sent_s.get(tp, 0) >= within_s
        }
        return {tp.partition for tp in progress} - behind

    def _emptied(self) -> list[Delivery]:
        group, self._queue, self._bytes, self.keys = self._queue, [], 0, set()
        self._drained.set()
        return group
