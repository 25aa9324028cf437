"""Faust's consumer, changed so that no message is passed over. It reaches into Faust 0.15.

Faust acknowledges the messages that it drops in a rebalance, and then commits past them. So its
own acknowledgements are off, and the worker names the offsets to commit.
"""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from aiokafka import TopicPartition
from aiokafka.coordinator.assignors.range import RangePartitionAssignor
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP

FETCH_WAIT_MS = 200  # Faust's 1.5 s is how long a partition that missed one fetch would wait
ACKNOWLEDGE_S = 2


@dataclass(frozen=True, slots=True)
class Progress:
    """How far the reading of a partition has come."""

    fetched: int  # the offset after the last message handed to Faust
    unfetched: int | None  # unknown until the broker first answers
    answered_s: float  # ago


class _Thread(driver.AIOKafkaConsumerThread):
    fetched: dict[TP, int]

    def _create_worker_consumer(self, transport: Any) -> Any:
        consumer = super()._create_worker_consumer(transport)
        consumer._fetch_max_wait_ms = FETCH_WAIT_MS
        consumer._isolation_level = "read_committed"  # what a sender aborted never happened
        # Faust's own leaves the fifth of five workers idle. This one also keeps partition n of
        # both input topics together.
        consumer._partition_assignment_strategy = [RangePartitionAssignor]
        self.fetched = {}
        return consumer

    async def _fetch_records(self, *arguments: Any, **options: Any) -> Any:
        fetched = await super()._fetch_records(*arguments, **options)
        self.fetched |= {TP(*tp): records[-1].offset + 1 for tp, records in fetched.items()}
        return fetched

    async def on_thread_stop(self) -> None:
        with suppress(asyncio.CancelledError):  # aiokafka lets its own out if the broker is down
            await super().on_thread_stop()

    async def seek_to_committed(self) -> Any:
        return await self.call_thread(self._rewind)

    async def _rewind(self) -> Any:
        """Faust drops what it has fetched, then calls this, which left new partitions in place."""
        consumer = self._ensure_consumer()
        while True:
            try:
                committed = await consumer.seek_to_committed()
                if unread := [tp for tp, offset in committed.items() if not offset]:
                    await consumer.seek_to_beginning(*unread)
            except KafkaError:
                await asyncio.sleep(0.2)
            else:
                self.fetched = {}
                return committed


class Consumer(driver.Consumer):
    _thread: _Thread

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    def on_buffer_full(self, tp: TP) -> None:
        """Do not pause the partition: the full queue holds the fetcher back by itself."""

    async def _getmany(self, *arguments: Any, **options: Any) -> Any:
        fetched = await super()._getmany(*arguments, **options)
        # Faust drops offsets below one that it has seen. After a broker loses the end of a log,
        # those are new messages.
        self._read_offset.clear()
        return fetched

    def refusal(self) -> BaseException | None:
        """Return why the broker refuses this worker. Faust would wait in silence for ever."""
        coordinator = self._thread._consumer and self._thread._consumer._coordinator
        return getattr(coordinator, "_pending_exception", None)

    def progress(self) -> dict[TP, Progress]:
        """Return the progress of each partition that this worker has."""
        consumer = self._thread._consumer
        subscription = consumer and consumer._subscription.subscription
        assignment = subscription and subscription.assignment
        if not assignment:
            return {}
        found = {}
        for tp in assignment.tps:
            state = assignment.state_value(tp)
            position, end = state._position, state.lso
            found[TP(*tp)] = Progress(
                fetched=self._thread.fetched.get(tp, 0),
                unfetched=None if position is None or end is None else max(0, end - position),
                answered_s=time.time() - (state.timestamp or 0) / 1000,
            )
        return found

    async def acknowledge(self, offsets: Mapping[TP, int]) -> bool:
        """Commit offsets. If that fails, their messages only come again."""
        wanted = {TopicPartition(*tp): offset for tp, offset in offsets.items()}
        commit = self._thread._ensure_consumer().commit(wanted)
        with suppress(KafkaError, TimeoutError):
            done = asyncio.run_coroutine_threadsafe(commit, self._thread.thread_loop)
            await asyncio.wait_for(asyncio.wrap_future(done), ACKNOWLEDGE_S)
            return True
        return False


class Transport(driver.Transport):
    Consumer = Consumer
