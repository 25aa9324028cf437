"""A worker's process: what it starts, and how it stops."""

import asyncio
import gc
import logging
import signal
from contextlib import ExitStack
from functools import partial
from itertools import product
from typing import cast

from faust.types import AppT
from pydantic import Field

from forecue.agents.application import create_app
from forecue.agents.consumer import Consumer
from forecue.agents.metrics import Metrics, serve
from forecue.agents.record_keeper import RecordKeeper
from forecue.agents.worker import Worker
from forecue.engine.engine import Engine
from forecue.errors import ForecueError
from forecue.packs.loading import bundled, load_bundled
from forecue.procedure.values import GUIDELINES
from forecue.settings import Environment
from forecue.streams.cluster import Cluster
from forecue.understanding.conversation import understanding_for

STOP_S = 4  # for the turn in hand, then again for leaving: within the 10 s that Docker allows

log = logging.getLogger(__name__)


class WorkerSettings(Environment):
    metrics: str | None = None
    worker_timeout_s: float = Field(6, ge=1, le=600)  # 6 is the least that a usual broker allows


def run_worker(cluster: Cluster, engine: Engine, settings: WorkerSettings) -> None:
    """Serve sessions until SIGTERM or Ctrl-C. The topics must exist."""
    # These libraries log whole messages, and every failed connection. The worker says what matters.
    subclassed = create_app.__module__, Consumer.__module__  # Faust logs under these names too
    for name in ("aiokafka", "asyncio", "faust", "mode", *subclassed):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    if unbounded := cluster.unbounded_topics():
        log.warning(
            "Kafka keeps %s for ever, so erasure never reaches that copy. Set retention.ms, and "
            "cleanup.policy=delete, with `kafka-configs.sh --alter`.",
            ", ".join(unbounded),
        )
    warm_up()
    gc.freeze()  # or each full collection would walk every imported module while rooms wait
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    # Not `asyncio.run`: it would wait for Faust's tasks, which hang on while the broker is down.
    loop.run_until_complete(_serve(cluster, engine, settings))


def warm_up() -> None:
    """Compile the bundled packs' phrases now, rather than while other rooms wait."""
    for name, guideline in product(bundled(), GUIDELINES):
        understanding_for(load_bundled(name, guideline))


async def _serve(cluster: Cluster, engine: Engine, settings: WorkerSettings) -> None:
    # Two consumer groups, so that a bulk load of records never queues ahead of what a room says.
    app = partial(create_app, cluster, timeout_s=settings.worker_timeout_s)
    metrics, stopping, loop = Metrics(), asyncio.Event(), asyncio.get_running_loop()
    keeper = RecordKeeper(app("records"), cluster, metrics, engine.log.database)
    worker = Worker(app("workers"), cluster, metrics, engine, keeper.is_behind)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
    with ExitStack() as stack:
        if settings.metrics:
            health = serve(settings.metrics, metrics, lambda: worker.trouble() or keeper.trouble())
            stack.enter_context(health)
        fausts = [asyncio.create_task(_run_faust(each.app)) for each in (worker, keeper)]
        works = [asyncio.create_task(each.work(stopping)) for each in (worker, keeper)]
        signalled = asyncio.create_task(stopping.wait())
        await asyncio.wait([*fausts, *works, signalled], return_when=asyncio.FIRST_COMPLETED)
        crashes = [] if stopping.is_set() else [each.result() for each in fausts if each.done()]
        stopping.set()
        await asyncio.wait(works, timeout=STOP_S)
        # Leaving the group hands the partitions over at once, rather than after the timeout.
        leaving = [asyncio.create_task(each.app.stop()) for each in (worker, keeper)]
        await asyncio.wait(leaving, timeout=STOP_S)
    for work in works:
        if work.done():
            work.result()
    if crashes:
        raise ForecueError(
            f"The worker cannot go on reading from Kafka ({crashes[0]}). Check its rights on the "
            "broker and FORECUE_WORKER_TIMEOUT_S, then start it again."
        )
    log.info("Stopped.")


async def _run_faust(app: AppT) -> str:
    """Return why Faust cannot go on."""
    starting = asyncio.create_task(app.start())
    while not app.should_stop:
        await asyncio.sleep(0.2)
        failed = starting.done() and starting.exception()
        if cause := cast(Consumer, app.consumer).refusal() or app.crash_reason or failed:
            return type(cause).__name__
    return "Faust stopped"
