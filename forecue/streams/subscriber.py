"""Reads what workers publish: each output once, in its session's order."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

from kafka import KafkaConsumer, TopicPartition
from kafka.errors import KafkaError
from kafka.partitioner import murmur2
from pydantic import ValidationError

from forecue.streams.cluster import Cluster, Topic
from forecue.streams.inputs import check_session
from forecue.streams.ordering import Ordering
from forecue.streams.outputs import Output, Rejected, mark_stale

_TOPICS: tuple[Topic, ...] = "actions", "advisories", "rejected"
_STEP_MS = 100
_AWAY_S = 1  # after this long, what was fetched no longer tells where the topics end


class Subscriber:
    """Follows one session or all of them, from now on or from the oldest that Kafka has kept.

    It misses nothing published after the constructor returns, so make it before you send a start.
    """

    def __init__(
        self, cluster: Cluster | None = None, session: str | None = None, *, history: bool = False
    ) -> None:
        self._cluster = cluster or Cluster()
        self._session = session
        self._ordering = Ordering()
        self._rejected: list[Rejected] = []
        count = self._cluster.ensure_topics()
        numbers = range(count) if session is None else [_partition(session, count)]
        partitions = [TopicPartition(self._cluster.topic(t), n) for t in _TOPICS for n in numbers]
        with self._cluster.explained():
            self._consumer = KafkaConsumer(
                **self._cluster.client_options(),
                allow_auto_create_topics=False,
                auto_offset_reset="earliest",
                enable_auto_commit=False,
                fetch_max_wait_ms=_STEP_MS,
                max_poll_records=100_000,
                metrics_enabled=False,
            )
            self._consumer.assign(partitions)
            self._ends: dict[TopicPartition, int] = self._consumer.end_offsets(partitions)
            starts = self._consumer.beginning_offsets(partitions) if history else self._ends
            for partition, offset in starts.items():
                self._consumer.seek(partition, offset)
        self._checked_s = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._consumer.close()

    def __iter__(self) -> Iterator[Output | Rejected]:
        while True:
            yield from self.poll(1)

    def poll(self, timeout_s: float = 0) -> list[Output | Rejected]:
        """Return what has come, waiting up to ``timeout_s`` for the first of it.

        A backlog is read to its end first, so that advice which it goes on to close is ``stale``.
        """
        deadline = time.monotonic() + timeout_s
        while True:
            with self._cluster.explained():
                self._fetch(min(_STEP_MS, max(0, 1000 * (deadline - time.monotonic()))))
                if time.monotonic() - self._checked_s >= _AWAY_S:
                    self._ask_for_ends()
                behind = self._is_behind()
            if not behind:
                self._checked_s = time.monotonic()
                outputs = mark_stale(self._ordering.take(time.monotonic()), datetime.now(UTC))
                rejected, self._rejected = self._rejected, []
                if outputs or rejected:
                    return [*outputs, *rejected]
            if time.monotonic() >= deadline:
                return []

    def _fetch(self, timeout_ms: float) -> None:
        for partition, records in self._consumer.poll(timeout_ms).items():
            kind = Rejected if partition.topic == self._cluster.topic("rejected") else Output
            for record in records:
                try:
                    # A newer worker may add fields. Other senders' inputs share the actions topic.
                    message = kind.model_validate_json(record.value or b"", extra="ignore")
                except ValidationError:
                    continue
                if self._session not in (None, message.session):
                    continue
                if isinstance(message, Rejected):
                    self._rejected.append(message)
                else:
                    self._ordering.add(message, time.monotonic())

    def _ask_for_ends(self) -> None:
        with suppress(KafkaError):  # an outage is waited out, as it is in fetching
            self._ends |= self._consumer.end_offsets(list(self._ends), _AWAY_S * 1000)
        self._checked_s = time.monotonic()

    def _is_behind(self) -> bool:
        return any(
            (self._consumer.position(partition, 0) or 0)
            < max(self._consumer.highwater(partition) or 0, end)
            for partition, end in self._ends.items()
        )


def _partition(session: str, count: int) -> int:
    """Return the partition that Kafka's Java clients, and forecue's, choose for a key."""
    return int(murmur2(check_session(session).encode()) & 0x7FFFFFFF) % count
