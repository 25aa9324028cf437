"""Real `forecue worker` processes, and ways to wait for what they do."""

import subprocess
import sys
import time
from contextlib import closing

import pytest
from kafka import KafkaConsumer, KafkaProducer, TopicPartition

from forecue.streams.remote import RemoteSession
from scripts.local_kafka import free_ports

FORECUE = sys.executable, "-m", "forecue"
PATIENCE_S = 90


def until(condition, what="the condition", timeout_s=PATIENCE_S):
    """Return the first true value of a condition."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def gather(subscriber, enough, found=()):
    """Poll until a message satisfies ``enough``, and return all that came."""
    found = list(found)

    def arrived():
        found.extend(subscriber.poll(0.1))
        return any(map(enough, found))

    until(arrived, "a message")
    return found


def ends(message):
    return hasattr(message, "event") and message.event.type == "session_ended"


def through_kafka(cluster, session, messages):
    """Run a whole session, and return its summary."""
    with RemoteSession(cluster, session, messages[0].scenario) as remote:
        remote.exchange(messages)
        return remote.summary()


def send_raw(cluster, topic, messages, **options):
    """Send (key, value) pairs as another system would, with none of forecue's checks."""
    cluster.ensure_topics()
    with closing(KafkaProducer(**cluster.client_options(), **options)) as producer:
        for sent in [producer.send(cluster.topic(topic), value, key) for key, value in messages]:
            sent.get(30)


def read_raw(cluster, topic):
    """Return every record of a topic, duplicates included."""
    partitions = [TopicPartition(cluster.topic(topic), n) for n in range(cluster.ensure_topics())]
    records = []
    with closing(KafkaConsumer(**cluster.client_options(), fetch_max_wait_ms=50)) as consumer:
        consumer.assign(partitions)
        consumer.seek_to_beginning()
        last = consumer.end_offsets(partitions)
        while any(consumer.position(each) < last[each] for each in partitions):
            records += (record for batch in consumer.poll(100).values() for record in batch)
    return records


class WorkerProcess:
    def __init__(self, folder, arguments):
        self._output = folder / f"worker-{time.monotonic_ns()}.log"
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                [*FORECUE, "worker", *arguments], stdout=output, stderr=output, cwd=folder
            )

    @property
    def output(self):
        return self._output.read_text()

    @property
    def partitions(self):
        """The partitions that it last said it serves."""
        assert self.process.poll() is None, self.output
        _, said, rest = self.output.rpartition("Serving partitions: ")
        listed = rest.partition(".")[0].split(", ") if said else []
        return {int(partition) for partition in listed if partition.isdigit()}

    def serving(self):
        until(lambda: self.partitions, "the worker's partitions")
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def start_worker(cluster, tmp_path):
    """Start workers on the test's topics and database. They are killed after the test."""
    started = []

    def start(*arguments):
        started.append(WorkerProcess(tmp_path, arguments))
        return started[-1]

    yield start
    for each in started:
        each.kill()


@pytest.fixture
def worker(start_worker):
    return start_worker()


@pytest.fixture
def port():
    return free_ports(1)[0]
