"""The worker: a Faust agent receives, and one loop commits, publishes and acknowledges."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar, cast

from aiokafka.errors import KafkaError
from faust.exceptions import ProducerSendError
from faust.streams import Stream
from faust.types import AppT, StreamT

from forecue.agents.consumer import Consumer
from forecue.agents.engine import Engine
from forecue.agents.inbox import FRESH_S, Inbox
from forecue.agents.intake import EXCERPT_BYTES, Delivery, Intake, Outcome
from forecue.agents.metrics import Metrics
from forecue.store import outbox
from forecue.store.database import ConflictError, DatabaseError
from forecue.streams.cluster import Cluster, Topic
from forecue.streams.outputs import Output, mark_stale

IDLE_S = 0.1
TICK_S = 1.0
ACKNOWLEDGE_S = 0.5
RETRY_S = 0.5
UNANSWERED_S = 10
OUTBOX_SESSIONS = 250

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, app: AppT, cluster: Cluster, engine: Engine, metrics: Metrics) -> None:
        self._app, self._cluster, self._metrics = app, cluster, metrics
        self._database = engine.log.database
        self._intake = Intake(engine)
        self._thread = ThreadPoolExecutor(1, "engine")  # one, so that the engine needs no locks
        self._inbox = Inbox(generation=0)
        self._unpublished: set[int] = set()  # the lanes that may have something in the outbox
        self._ticked_s = 0.0
        self._failing: str | None = None
        inputs = cluster.topic("transcripts"), cluster.topic("actions")
        topics = app.topic(*inputs, key_type=bytes, value_type=bytes, acks=False, allow_empty=True)
        app.agent(topics, name="inputs")(self._receive)
        app.on_partitions_revoked.connect(self._on_revoked)
        app.on_partitions_assigned.connect(self._on_assigned)

    def trouble(self) -> str | None:
        """Say why this worker cannot advise now, if it cannot."""
        if self._failing:
            return self._failing
        if self._app.rebalancing or not self._inbox.generation:
            return "Waiting for its partitions."
        if any(each.answered_s > UNANSWERED_S for each in self._consumer.progress().values()):
            return "Kafka has not answered lately."
        return None

    async def work(self, stopping: asyncio.Event) -> None:
        """Deal with group after group. Once ``stopping`` is set, finish the one in hand."""
        acknowledging = asyncio.create_task(self._keep_acknowledging())
        inbox, more = self._inbox, False
        try:
            while not stopping.is_set():
                if inbox is not self._inbox:
                    inbox = self._inbox
                    await self._in_thread(self._intake.reset)
                    self._unpublished = {tp.partition for tp in self._consumer.progress()}
                group = await inbox.take(0 if more else IDLE_S)
                more = not inbox.closed and await self._deal_with(inbox, group)
            await self._acknowledge()
        finally:
            acknowledging.cancel()
            self._thread.shutdown(wait=False)

    async def _deal_with(self, inbox: Inbox, group: Sequence[Delivery]) -> bool:
        """Return whether the outbox has more to publish. A crash at any step loses nothing."""
        # 1. Commit the inputs, all that follows from them, and their outputs.
        outcome = await self._in_thread(partial(self._intake.accept, group))
        # 2. Publish what was rejected. From then on, the group may be acknowledged.
        await self._reject(outcome)
        inbox.settle(group, (each for parcels in outcome.waiting.values() for each, _ in parcels))
        self._note(outcome)
        if self._app.rebalancing:
            return False
        # 3. Move the clock in live rooms, unless messages that would move it are on their way.
        if time.monotonic() - self._ticked_s >= TICK_S:
            self._ticked_s = time.monotonic()
            ticked = await self._in_thread(partial(self._tick, inbox))
            self._unpublished |= {lane for lane, _ in ticked.outputs}
        # 4. Publish the outbox. A lane that is catching up waits, until what is stale is known.
        lanes = self._unpublished & inbox.lanes(self._consumer.progress())
        return bool(lanes) and await self._publish(inbox, lanes)

    async def _receive(self, stream: StreamT[Any]) -> None:
        async for event in cast(Stream[Any], stream).noack().events():
            m = event.message
            delivery = Delivery(m.topic, m.partition, m.offset, m.timestamp or 0, m.key, m.value)
            await self._current_inbox().put(delivery)

    def _tick(self, inbox: Inbox) -> Outcome:
        now = datetime.now(UTC)
        return self._intake.tick(inbox.lanes(self._consumer.progress(), within_s=TICK_S / 2), now)

    async def _reject(self, outcome: Outcome) -> None:
        messages: list[tuple[Topic, bytes | None, str]] = [
            ("rejected", delivery.key and delivery.key[:EXCERPT_BYTES], each.model_dump_json())
            for delivery, each in outcome.rejected
        ]
        if messages:
            await self._persist(partial(self._send, messages))
        for _, r in outcome.rejected:
            self._metrics.rejected.labels(r.code).inc()
            log.warning("Rejected %s/%d at offset %d: %s.", r.topic, r.partition, r.offset, r.code)

    async def _publish(self, inbox: Inbox, lanes: set[int]) -> bool:
        began_s = time.monotonic()
        pending = partial(outbox.pending, self._database, lanes, OUTBOX_SESSIONS)
        letters = await self._in_thread(pending)
        outputs = [Output.model_validate_json(letter.body) for letter in letters.values()]

        async def send() -> bool:  # marks them anew at each try, since advice ages in an outage
            held_up = time.monotonic() - began_s >= FRESH_S
            if held_up and not lanes <= inbox.lanes(self._consumer.progress()):
                return False  # what has come in the meantime may close this advice
            marked = mark_stale(outputs, datetime.now(UTC))
            await self._send([(o.topic, o.session.encode(), o.model_dump_json()) for o in marked])
            return True

        if letters:
            if not await self._persist(send):
                return True
            now = datetime.now(UTC)
            self._metrics.outputs.inc(len(outputs))
            for output in outputs:
                self._metrics.latency.observe((now - output.at).total_seconds())
            await self._in_thread(partial(outbox.remove, self._database, letters.keys()))
        if len({output.session for output in outputs}) == OUTBOX_SESSIONS:
            return True
        self._unpublished -= lanes
        return False

    async def _send(self, messages: Sequence[tuple[Topic, bytes | None, str]]) -> None:
        """Return once Kafka has them all."""
        send, receipts = self._app.producer.send, []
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
            progress = self._consumer.progress()
            self._metrics.partitions.set(len(progress))
            self._metrics.lag.set(sum(self._inbox.backlog(*each) for each in progress.items()))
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
        lanes = sorted({tp.partition for tp in self._consumer.progress()})
        log.info("Serving partitions: %s.", ", ".join(map(str, lanes)) or "none")

    def _current_inbox(self) -> Inbox:
        if self._inbox.generation != self._app.consumer_generation_id:
            self._inbox.close()
            self._inbox = Inbox(self._app.consumer_generation_id)
        return self._inbox

    def _note(self, outcome: Outcome) -> None:
        self._unpublished |= {lane for lane, _ in outcome.outputs}
        self._metrics.inputs.inc(outcome.inputs)
        self._metrics.waiting.set(len(outcome.waiting))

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
        return cast(Consumer, self._app.consumer)


async def _failure(receipt: Awaitable[object]) -> KafkaError | None:
    try:
        await receipt
    except KafkaError as error:
        return error
    return None
