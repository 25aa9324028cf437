"""Sends sessions' inputs and patients' records to Kafka."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Self
from uuid import uuid4

from kafka import KafkaProducer
from kafka.errors import KafkaError, KafkaTimeoutError

from forecue.procedure.events import Input, StartRequested
from forecue.records.events import RecordEntry
from forecue.streams.cluster import Cluster, InputTopic
from forecue.streams.health_encoding import encode_entries
from forecue.streams.inputs import Envelope, check_session, encode

DELIVERY_S = 60  # outlasts a broker's restart
QUEUED_BYTES = 4 << 20  # kafka-python queues without limit, and times a message from its queueing


class _Producer(KafkaProducer):  # type: ignore[misc]
    def flush(self, timeout: float | None = None) -> None:
        """Let ``close`` go on in an outage: it calls this, and would stop at the error."""
        with suppress(KafkaTimeoutError):
            super().flush(timeout)


class Publisher:
    """Sends everything on one topic, so that a session hears it in the order sent.

    ``origin`` names the sender, so that ids of its own choosing clash with no other's.
    Use it in a ``with`` block: leaving it waits until Kafka has every message.
    """

    def __init__(
        self,
        cluster: Cluster | None = None,
        topic: InputTopic = "transcripts",
        origin: str | None = None,
    ) -> None:
        self._origin = origin
        self._cluster = cluster or Cluster()
        self._topic = self._cluster.topic(topic)
        self._failure: KafkaError | None = None
        self._cluster.ensure_topics()
        with self._cluster.explained():
            self._producer = _Producer(
                **self._cluster.client_options(),
                acks="all",
                allow_auto_create_topics=False,  # it would have the broker's retention
                enable_idempotence=True,
                delivery_timeout_ms=DELIVERY_S * 1000,
                metrics_enabled=False,
            )
            self._producer.partitions_for(self._topic)  # so that the first send does not wait

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self.flush()
        finally:
            self._producer.close(timeout=1)

    def send(
        self,
        session: str,
        message: StartRequested | Input,
        *,
        id: str | None = None,
        live: bool = False,
        now: bool = False,
    ) -> None:
        """Queue a message without waiting. Raises ``BrokerError`` if an earlier one was lost.

        With ``live``, a start asks the worker to move the clock through silence. Leave it off if
        you replay a recording or send your own ticks. With ``now``, an input takes its time from
        its arrival and not from ``time_s``, for a sender that does not know the session's clock.
        """
        key = check_session(session).encode()
        value = encode(
            message, Envelope(id=id or uuid4().hex, origin=self._origin), live=live, now=now
        )
        self._queue(self._topic, key, value)

    def send_records(self, entries: Iterable[RecordEntry]) -> None:
        """Queue entries of any patients' records. Sent again, they have no effect."""
        queued = 0
        for key, value in encode_entries(entries):
            self._queue(self._cluster.topic("ehr"), key, value)
            if (queued := queued + len(value)) >= QUEUED_BYTES:
                self.flush()
                queued = 0

    def flush(self) -> None:
        """Wait until Kafka has every message, or raise ``BrokerError``."""
        with self._cluster.explained():
            KafkaProducer.flush(self._producer, timeout=DELIVERY_S + 1)
            self._raise_failure()

    def _queue(self, topic: str, key: bytes, value: bytes) -> None:
        with self._cluster.explained():
            self._raise_failure()
            self._producer.send(topic, value, key).add_errback(self._note_failure)

    def _note_failure(self, error: KafkaError) -> None:
        self._failure = error

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure
