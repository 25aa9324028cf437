"""The agent that runs sessions: it commits their inputs, and publishes what follows."""

import logging
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial

from faust.types import AppT

from forecue.agents.deliveries import Delivery
from forecue.agents.inbox import FRESH_S, Inbox
from forecue.agents.intake import Intake, Outcome
from forecue.agents.metrics import Metrics
from forecue.agents.reader import Reader
from forecue.engine.engine import Engine
from forecue.store import outbox
from forecue.streams.cluster import Cluster
from forecue.streams.outputs import Output, mark_stale

TICK_S = 1.0
FOLLOW_S = 0.2
OUTBOX_SESSIONS = 250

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
        self._database = engine.log.database
        self._intake = Intake(engine, records_due)
        self._unpublished: set[int] = set()  # the partitions that may have something in the outbox
        self._ticked_s = self._followed_s = 0.0
        metrics.lag.set_function(self.backlog)
        metrics.partitions.set_function(lambda: len(self._consumer.progress()))

    @property
    def _partitions(self) -> set[int]:
        return {tp.partition for tp in self._consumer.progress()}

    async def _begin_again(self) -> None:
        await self._in_thread(self._intake.reset)
        self._unpublished = self._partitions
        await self._follow_records()  # so that the backlog's advice heeds the present allergies

    async def _deal_with(self, inbox: Inbox, group: Sequence[Delivery]) -> bool:
        """Return whether the outbox has more to publish. A crash at any step loses nothing."""
        # 1. Commit the inputs, all that follows from them, and their outputs.
        outcome = await self._in_thread(partial(self._intake.accept, group))
        # 2. Publish what was rejected. From then on, the group may be acknowledged.
        await self._reject(outcome.rejected)
        inbox.settle(group, (each for parcels in outcome.waiting.values() for each, _ in parcels))
        self._note(outcome)
        if self.app.rebalancing:
            return False
        # 3. Move the clock in live rooms, unless messages that would move it are on their way.
        if time.monotonic() - self._ticked_s >= TICK_S:
            self._ticked_s = time.monotonic()
            ticked = await self._in_thread(partial(self._tick, inbox))
            self._unpublished |= {partition for partition, _ in ticked.outputs}
        # 4. Bring rooms up to date with their patients' records.
        if time.monotonic() - self._followed_s >= FOLLOW_S:
            await self._follow_records()
        # 5. Publish the outbox. A partition that is catching up waits until what is stale is known.
        partitions = self._unpublished & inbox.caught_up(self._consumer.progress())
        return bool(partitions) and await self._publish(inbox, partitions)

    def _tick(self, inbox: Inbox) -> Outcome:
        now = datetime.now(UTC)
        return self._intake.tick(
            inbox.caught_up(self._consumer.progress(), within_s=TICK_S / 2), now
        )

    async def _follow_records(self) -> None:
        self._followed_s = time.monotonic()
        follow = partial(self._intake.follow_records, self._partitions, datetime.now(UTC))
        self._unpublished |= {partition for partition, _ in (await self._in_thread(follow)).outputs}

    async def _publish(self, inbox: Inbox, partitions: set[int]) -> bool:
        began_s = time.monotonic()
        pending = partial(outbox.pending, self._database, partitions, OUTBOX_SESSIONS)
        messages = await self._in_thread(pending)
        outputs = [Output.model_validate_json(message.body) for message in messages.values()]

        async def send() -> bool:  # marks them anew at each try, since advice ages in an outage
            held_up = time.monotonic() - began_s >= FRESH_S
            if held_up and not partitions <= inbox.caught_up(self._consumer.progress()):
                return False  # what has come in the meantime may close this advice
            marked = mark_stale(outputs, datetime.now(UTC))
            await self._send([(o.topic, o.session.encode(), o.model_dump_json()) for o in marked])
            return True

        if messages:
            if not await self._persist(send):
                return True
            now = datetime.now(UTC)
            self._metrics.outputs.inc(len(outputs))
            for output in outputs:
                self._metrics.latency.observe((now - output.at).total_seconds())
            await self._in_thread(partial(outbox.remove, self._database, messages.keys()))
        if len({output.session for output in outputs}) == OUTBOX_SESSIONS:
            return True
        self._unpublished -= partitions
        return False

    async def _on_assigned(self, *_: object, **__: object) -> None:
        await super()._on_assigned()
        log.info("Serving partitions: %s.", ", ".join(map(str, sorted(self._partitions))) or "none")

    def _note(self, outcome: Outcome) -> None:
        self._unpublished |= {partition for partition, _ in outcome.outputs}
        self._metrics.inputs.inc(outcome.inputs)
        self._metrics.waiting.set(len(outcome.waiting))
