"""What each of a worker's agents does: receive, retry until it works, and acknowledge."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar, cast

from aiokafka.errors import KafkaError
from faust.exceptions import ProducerSendError
from faust.streams import Stream
from faust.types import AppT, StreamT

from forecue.agents.consumer import Consumer
from forecue.agents.deliveries import EXCERPT_BYTES, Delivery, Rejections
from forecue.agents.inbox import Inbox
from forecue.agents.metrics import Metrics
from forecue.store.database import ConflictError, DatabaseError
from forecue.streams.cluster import Cluster, Topic

IDLE_S = 0.1
ACKNOWLEDGE_S = 0.5
RETRY_S = 0.5
UNANSWERED_S = 10

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Reader(ABC):
    """A Faust agent fills an inbox, and one loop deals with it, a group at a time."""

    def __init__(self, app: AppT, cluster: Cluster, metrics: Metrics, *topics: Topic) -> None:
        self.app, self._cluster, self._metrics = app, cluster, metrics
        self._thread = ThreadPoolExecutor(1, topics[0])  # one, so that its work needs no locks
        self._inbox = Inbox(generation=0)
        self._failing: str | None = None
        names = map(cluster.topic, topics)
        source = app.topic(*names, key_type=bytes, value_type=bytes, acks=False, allow_empty=True)
        app.agent(source, name=topics[0])(self._receive)
        app.on_partitions_revoked.connect(self._on_revoked)
        app.on_partitions_assigned.connect(self._on_assigned)

    def trouble(self) -> str | None:
        """Say why this worker cannot work now, if it cannot."""
        if self._failing:
            return self._failing
        if self.app.rebalancing or not self._inbox.generation:
            return "Waiting for its partitions."
        if any(each.answered_s > UNANSWERED_S for each in self._consumer.progress().values()):
            return "Kafka has not answered lately."
        return None

    def backlog(self) -> int:
        """Return how many messages in its partitions are not yet dealt with."""
        return sum(self._inbox.backlog(*each) for each in self._consumer.progress().items())

    async def work(self, stopping: asyncio.Event) -> None:
        """Deal with group after group. Once ``stopping`` is set, finish the one in hand."""
        acknowledging = asyncio.create_task(self._keep_acknowledging())
        inbox, more = self._inbox, False
        try:
            while not stopping.is_set():
                if inbox is not self._inbox:
                    inbox = self._inbox
                    await self._begin_again()
                group = await self._next_group(inbox, 0 if more else IDLE_S)
                more = not inbox.closed and await self._deal_with(inbox, group)
            await self._acknowledge()
        finally:
            acknowledging.cancel()
            self._thread.shutdown(wait=False)

    async def _next_group(self, inbox: Inbox, timeout_s: float) -> list[Delivery]:
        return await inbox.take(timeout_s)

    @abstractmethod
    async def _deal_with(self, inbox: Inbox, group: Sequence[Delivery]) -> bool:
        """Store a group and settle it. Returns whether there is more to do without waiting."""

    @abstractmethod
    async def _begin_again(self) -> None:
        """Prepare to read on from the acknowledged offsets, as after a rebalance."""

    async def _receive(self, stream: StreamT[Any]) -> None:
        async for event in cast(Stream[Any], stream).noack().events():
            m = event.message
            delivery = Delivery(m.topic, m.partition, m.offset, m.timestamp or 0, m.key, m.value)
            await self._current_inbox().put(delivery)

    async def _reject(self, rejections: Rejections) -> None:
        messages: list[tuple[Topic, bytes | None, str]] = [
            ("rejected", delivery.key and delivery.key[:EXCERPT_BYTES], each.model_dump_json())
            for delivery, each in rejections
        ]
        if messages:
            await self._persist(partial(self._send, messages))
        for _, r in rejections:
            self._metrics.rejected.labels(r.code).inc()
            log.warning("Rejected %s/%d at offset %d: %s.", r.topic, r.partition, r.offset, r.code)

    async def _send(self, messages: Sequence[tuple[Topic, bytes | None, str]]) -> None:
        """Return once Kafka has them all."""
        send, receipts = self.app.producer.send, []
        try:
            for topic, key, body in messages:
                name = self._cluster.topic(topic)
                receipts.append(await send(name, key, body.encode(), None, None, None))
        finally:
            # Not `gather`, which would cost a callback for each message.
            errors = [await _failure(receipt) for receipt in receipts]
        if error := next(filter(None, errors), None):
            raise error

    async def _keep_acknowledging(self) -> None:
        while True:
            await asyncio.sleep(ACKNOWLEDGE_S)
            await self._acknowledge()

    async def _acknowledge(self) -> None:
        inbox = self._inbox
        offsets = {} if inbox.closed else inbox.unacknowledged()
        if offsets and await self._consumer.acknowledge(offsets):
            inbox.acknowledged(offsets)

    async def _on_revoked(self, *_: object, **__: object) -> None:
        await self._acknowledge()
        self._inbox.close()

    async def _on_assigned(self, *_: object, **__: object) -> None:
        if self._current_inbox().closed:  # a new group can count up to the same generation
            self._inbox = Inbox(self._inbox.generation)

    def _current_inbox(self) -> Inbox:
        if self._inbox.generation != self.app.consumer_generation_id:
            self._inbox.close()
            self._inbox = Inbox(self.app.consumer_generation_id)
        return self._inbox

    async def _in_thread(self, step: Callable[[], Result]) -> Result:
        loop = asyncio.get_running_loop()
        return await self._persist(lambda: loop.run_in_executor(self._thread, step))

    async def _persist(self, step: Callable[[], Awaitable[Result]]) -> Result:
        """Try a step until it works. Going on without it could lose a message."""
        while True:
            try:
                result = await step()
            except ConflictError:  # the engine has dropped those sessions, and will read them again
                self._metrics.retries.labels("conflict").inc()
            except DatabaseError as error:
                await self._wait_for("database", str(error))
            except (KafkaError, ProducerSendError) as error:
                await self._wait_for("kafka", f"Kafka takes no writes: {type(error).__name__}.")
            else:
                if self._failing:
                    self._failing = None
                    log.info("It works again.")
                return result

    async def _wait_for(self, cause: str, message: str) -> None:
        if message != self._failing:
            log.warning("%s Trying again until it works.", message)
        self._failing = message
        self._metrics.retries.labels(cause).inc()
        await asyncio.sleep(RETRY_S)

    @property
    def _consumer(self) -> Consumer:
        return cast(Consumer, self.app.consumer)


async def _failure(receipt: Awaitable[object]) -> KafkaError | None:
    try:
        await receipt
    except KafkaError as error:
        return error
    return None
