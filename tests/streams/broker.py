"""One real Apache Kafka for the whole test run. Each test gets topics of its own on it."""

import atexit
from functools import cache
from uuid import uuid4

import pytest

from forecue.streams import Cluster
from scripts.local_kafka import LocalKafka
from tests import needs


def need_kafka():
    needs.program("java")
    needs.program("mvn")


@cache
def shared_broker():
    # Not a session fixture: pytest would start one for each module that imports it.
    need_kafka()
    timeouts = {"group.min.session.timeout.ms": 1000, "group.max.session.timeout.ms": 60_000}
    broker = LocalKafka(timeouts).__enter__()
    atexit.register(broker.__exit__)
    return broker


@pytest.fixture
def cluster(private_home, monkeypatch):
    """Point this process, and those that it starts, at fresh topics."""
    monkeypatch.setenv("FORECUE_KAFKA", shared_broker().address)
    monkeypatch.setenv("FORECUE_KAFKA_PREFIX", f"test-{uuid4().hex[:8]}")
    monkeypatch.setenv("FORECUE_KAFKA_PARTITIONS", "2")
    return Cluster()
