"""The agent that runs sessions: it commits their inputs, and publishes what follows."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial

from faust.types import AppT

from forecue.agents import rounds
from forecue.agents.deliveries import Delivery
from forecue.agents.inbox import FRESH_S, Inbox
from forecue.agents.intake import Intake
from forecue.agents.metrics import Metrics
from forecue.agents.preparing import prepare_in_background
from forecue.agents.reader import Reader
from forecue.agents.transaction import Transaction
from forecue.agents.unpublished import next_batch
from forecue.engine.engine import Engine
from forecue.store import outbox
from forecue.streams.cluster import Cluster
from forecue.streams.outputs import mark_stale

TICK_S = 1.0
FOLLOW_S = 0.2

log = logging.getLogger(__name__)


class Worker(Reader):
    def __init__(
        self,
        app: AppT,
        cluster: Cluster,
        metrics: Metrics,
        engine: Engine,
        records_due: Callable[[], bool],
    ) -> None:
        super().__init__(app, cluster, metrics, "transcripts", "actions")
        self._engine, self._intake = engine, Intake(engine, records_due, prepare_in_background)
        self._unpublished: set[int] = set()  # the partitions that may have something in the outbox
        self._ticked_s = self._followed_s = 0.0
        metrics.lag.set_function(lambda: self.backlog() + len(self._intake.backlog))
        metrics.partitions.set_function(lambda: len(self._consumer.progress()))

    @property
    def _partitions(self) -> set[int]:
        return {tp.partition for tp in self._consumer.progress()}

    async def _begin_again(self) -> None:
        await self._in_thread(self._intake.reset)
        self._unpublished = self._partitions
        await self._follow_records()  # so that the backlog's advice heeds the present allergies

    async def _next_group(self, inbox: Inbox, timeout_s: float) -> list[Delivery]:
        if self._intake.backlog.is_full:
            await asyncio.sleep(timeout_s)
            return []
        return await inbox.take(timeout_s)

    async def _deal_with(self, inbox: Inbox, group: Sequence[Delivery]) -> bool:
        """Return whether there is more to do. A crash at any step loses nothing."""
        # 1. Commit a turn of the inputs, all that follows from them, and their outputs.
        backlog = self._intake.backlog
        backlog.add(group)
        read = self._partitions if backlog.is_full else inbox.caught_up(self._consumer.progress())
        catching_up = self._partitions - read

        def others_wait() -> bool:
            return any(key not in backlog for key in inbox.keys.copy())

        turn = await self._in_thread(partial(self._intake.take_turn, catching_up, others_wait))
        # 2. Publish what was rejected. From then on, the turn may be acknowledged.
        await self._reject(turn.rejected)
        inbox.settle(group, waiting=backlog.oldest())
        self._note(turn)
        self._metrics.waiting.set(len(backlog.paused()))
        if self.app.rebalancing:
            return False
        # 3. Move the clock in live rooms, unless messages that would move it are on their way.
        if time.monotonic() - self._ticked_s >= TICK_S:
            self._ticked_s = time.monotonic()
            await self._in_thread(partial(self._tick, inbox))
            self._unpublished = self._partitions  # a worker that had them before may have written
        # 4. Bring rooms up to date with their patients' records.
        if time.monotonic() - self._followed_s >= FOLLOW_S:
            await self._follow_records()
        # 5. Publish the outbox. What is catching up waits, until it is known what is stale.
        partitions = self._unpublished & inbox.caught_up(self._consumer.progress())
        more = bool(partitions) and await self._publish(inbox, partitions)
        return more or bool(backlog.ready())

    def _tick(self, inbox: Inbox) -> None:
        now = datetime.now(UTC)
        partitions = inbox.caught_up(self._consumer.progress(), within_s=TICK_S / 2)
        rounds.tick(self._engine, partitions, now, busy=self._intake.backlog)

    async def _follow_records(self) -> None:
        self._followed_s, now, busy = time.monotonic(), datetime.now(UTC), self._intake.backlog
        follow = partial(rounds.follow_records, self._engine, self._partitions, now, busy)
        self._note(await self._in_thread(follow))

    async def _publish(self, inbox: Inbox, partitions: set[int]) -> bool:
        began_s, held = time.monotonic(), self._intake.backlog.behind(FRESH_S)
        batch = await self._in_thread(partial(next_batch, self._engine, partitions, held))
        outputs = list(batch.outputs.values())

        async def send() -> bool:  # marks them anew at each try, since advice ages in an outage
            held_up = time.monotonic() - began_s >= FRESH_S
            if held_up and not partitions <= inbox.caught_up(self._consumer.progress()):
                return False  # what has come in the meantime may close this advice
            marked = mark_stale(outputs, datetime.now(UTC))
            await self._send([(o.topic, o.session.encode(), o.model_dump_json()) for o in marked])
            return True

        if outputs:
            if not await self._persist(send):
                return True
            now = datetime.now(UTC)
            self._metrics.outputs.inc(len(outputs))
            for output in outputs:
                self._metrics.latency.observe((now - output.at).total_seconds())
            await self._in_thread(partial(outbox.remove, self._engine.log.database, batch.outputs))
        if not (batch.more or held):
            self._unpublished -= partitions
        return batch.more

    async def _on_assigned(self, *_: object, **__: object) -> None:
        await super()._on_assigned()
        log.info("Serving partitions: %s.", ", ".join(map(str, sorted(self._partitions))) or "none")

    def _note(self, committed: Transaction) -> None:
        self._unpublished |= {partition for partition, _ in committed.outputs}
        self._metrics.inputs.inc(committed.inputs)
