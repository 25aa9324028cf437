"""The applications that the worker is compared with. kafka_throughput.py runs them.

Each one reads the worker's two topics and calls its ``Intake``, so decoding, the engine and the
transaction are the same code. Each publishes from memory with acks=all, and is spared reading and
clearing the outbox, ticking, and marking stale advice.
"""

import gc
import sys
from typing import Any

from forecue.agents.deliveries import Delivery
from forecue.agents.intake import Intake
from forecue.engine.engine import Engine
from forecue.models.anticipator.packs import PackModels
from forecue.settings import Settings
from forecue.store.log import EventLog
from forecue.streams import Cluster

GROUP = 500

cluster, settings = Cluster(), Settings()
intake = Intake(Engine(EventLog(settings.database_url), PackModels(settings.home)))
inputs = cluster.topic("transcripts"), cluster.topic("actions")


def commit(deliveries: list[Delivery]) -> list[tuple[str, bytes, bytes]]:
    """Return the topic, key and value of each output."""
    intake.backlog.add(deliveries)
    outputs = []
    while intake.backlog.ready():
        outputs += (output for _, output in intake.take_turn().outputs)
    return [
        (cluster.topic(o.topic), o.session.encode(), o.model_dump_json().encode()) for o in outputs
    ]


def plain_faust() -> None:
    import faust

    app = faust.App(
        f"{cluster.kafka_prefix}.faust",
        broker=f"kafka://{cluster.kafka}",
        datadir=settings.home / "faust",
        key_serializer="raw",
        value_serializer="raw",
        producer_acks=-1,
        producer_linger=0.005,
        stream_buffer_maxsize=100_000,  # at the default, a backlog makes it pause partitions
        stream_recovery_delay=0,
        topic_disable_leader=True,
        web_enabled=False,
    )

    @app.agent(app.topic(*inputs, key_type=bytes, value_type=bytes))
    async def handle(stream: Any) -> None:
        async for event in stream.events():
            m = event.message
            # On the event loop: for one message at a time, a thread would only slow it.
            delivery = Delivery(m.topic, m.partition, m.offset, m.timestamp, m.key, m.value)
            for topic, key, value in commit([delivery]):
                await app.producer.send(topic, key, value, None, None, None)

    gc.freeze()
    faust.Worker(app, loglevel="error").execute_from_commandline()


def quix(*, grouped: bool) -> None:
    from quixstreams import Application, message_context
    from quixstreams.sinks import BaseSink

    app = Application(
        cluster.kafka,
        consumer_group=f"{cluster.kafka_prefix}.quix",
        auto_offset_reset="earliest",
        state_dir=settings.home / "quix",
        loglevel="ERROR",
        producer_extra_config={"acks": "all"},
        # Without this, librdkafka can idle for a second with a backlog waiting.
        consumer_extra_config={"fetch.queue.backoff.ms": 10, "fetch.wait.max.ms": 200},
        **(
            {"commit_every": GROUP, "commit_interval": 0.1, "consumer_poll_timeout": 0.02}
            if grouped
            else {}
        ),
    )
    producer = app.get_producer()

    def handle(value: bytes, key: bytes, timestamp: int, _: object) -> None:
        at = message_context()
        publish([Delivery(at.topic, at.partition, at.offset, timestamp / 1000, key, value)])

    def publish(deliveries: list[Delivery]) -> None:
        for topic, key, value in commit(deliveries):
            producer.produce(topic, value, key)

    class GroupCommit(BaseSink):
        """One transaction for each checkpoint. A ``BatchingSink`` makes one for each partition."""

        def __init__(self) -> None:
            super().__init__()
            self.group: list[Delivery] = []

        def add(self, value, key, timestamp, headers, topic, partition, offset):
            self.group.append(Delivery(topic, partition, offset, timestamp / 1000, key, value))

        def flush(self) -> None:
            group, self.group = self.group, []
            publish(group)
            producer.flush()

    sink = GroupCommit()
    for name in inputs:
        frame = app.dataframe(app.topic(name, value_deserializer="bytes"))
        frame.sink(sink) if grouped else frame.update(handle, metadata=True)
    gc.freeze()
    app.run()


if __name__ == "__main__":
    if sys.argv[1] == "faust":
        plain_faust()
    else:
        quix(grouped=sys.argv[1] == "quix-grouped")
