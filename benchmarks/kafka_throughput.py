"""Events a second: the worker beside a plain Faust agent and two Quix Streams applications.

Run it from the repository's root: python -m benchmarks.kafka_throughput

Each one is warmed up, paused while the same backlog is published, and timed from waking until
Kafka has its last output. Quix Streams is installed once, into the user's cache folder.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from itertools import cycle, islice, zip_longest
from statistics import median

import platformdirs
from kafka import KafkaConsumer, TopicPartition

from benchmarks.kafka_centre import WORKER, Centre, Measured, open_centre
from forecue.engine.session import Announced
from forecue.store.log import EventLog
from forecue.streams import Cluster, Publisher
from tests.engine.recordings import Recording, comparable, recordings

QUIX = "quixstreams==3.28.1"
PEER = sys.executable, "-m", "benchmarks.kafka_peers"
OURS = "forecue worker"


def contenders() -> dict[str, tuple[tuple[str, ...], dict[str, str]]]:
    # In a folder of its own, because it needs an older pydantic.
    folder = platformdirs.user_cache_path("forecue") / f"{QUIX}-{sys.implementation.cache_tag}"
    if not folder.exists():
        install = sys.executable, "-m", "pip", "install", "--quiet", "--no-warn-conflicts"
        subprocess.run([*install, "--target", folder, QUIX], check=True)
    quix = {"PYTHONPATH": str(folder)}
    return {
        OURS: (WORKER, {"FORECUE_WORKER_TIMEOUT_S": "60"}),  # like the others, outlasts the pause
        "plain Faust agent": ((*PEER, "faust"), {}),
        "Quix Streams": ((*PEER, "quix"), quix),
        "Quix Streams, group commit": ((*PEER, "quix-grouped"), quix),
    }


def rooms(name: str, count: int) -> dict[str, Recording]:
    return {f"{name}-{n}": r for n, r in enumerate(islice(cycle(recordings().values()), count))}


def publish(cluster: Cluster, sessions: dict[str, Recording]) -> int:
    """Interleave the sessions, as rooms that run at once do. Return how many outputs are due."""
    with Publisher(cluster) as publisher:
        for turn in zip_longest(*(each.messages for each in sessions.values())):
            for id_, message in zip(sessions, turn, strict=True):
                if message:
                    publisher.send(id_, message)
    logs = (each.embedded() for each in sessions.values())
    return sum(1 + sum(isinstance(event, Announced) for event in events) for events in logs)


def wait_for(cluster: Cluster, measured: Measured, outputs: int) -> tuple[float, float]:
    """Return when Kafka received the last output, and the process's CPU time by then."""
    topics, numbers = ("actions", "advisories"), range(cluster.kafka_partitions)
    partitions = [TopicPartition(cluster.topic(topic), n) for topic in topics for n in numbers]
    with closing(KafkaConsumer(**cluster.client_options())) as consumer:
        while sum((ends := consumer.end_offsets(partitions)).values()) < outputs:
            measured.check()
            time.sleep(0.2)
        cpu_s, last = measured.cpu_s, {tp: end - 1 for tp, end in ends.items() if end}
        consumer.assign(list(last))
        for partition, offset in last.items():
            consumer.seek(partition, offset)
        times: list[int] = []
        while len(times) < len(last):
            times += (record.timestamp for batch in consumer.poll(500).values() for record in batch)
    return max(times) / 1000, cpu_s


def measure(
    centre: Centre, command: tuple[str, ...], environment: dict[str, str], count: int
) -> tuple[float, float]:
    """Return events a second, and CPU milliseconds an event."""
    cluster, sessions = centre.renew(), rooms("room", count)
    with centre.run(command, environment) as measured:
        outputs = publish(cluster, rooms("warm", len(recordings())))
        wait_for(cluster, measured, outputs)
        time.sleep(0.5)
        measured.process.send_signal(signal.SIGSTOP)
        outputs += publish(cluster, sessions)
        began_s, began_cpu_s = time.time(), measured.cpu_s
        measured.process.send_signal(signal.SIGCONT)
        ended_s, ended_cpu_s = wait_for(cluster, measured, outputs)
    with EventLog(os.environ["FORECUE_DATABASE"]) as log:
        for id_, recording in sessions.items():
            if comparable(log.read(id_).events) != recording.embedded():
                raise SystemExit(f"{command} stored another {id_} than the embedded engine.")
    events = sum(len(each.messages) for each in sessions.values())
    return events / (ended_s - began_s), 1000 * (ended_cpu_s - began_cpu_s) / events


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=60)
    parser.add_argument("--rounds", type=int, default=3)
    arguments, entered = parser.parse_args(), contenders()
    results: dict[str, list[tuple[float, float]]] = {name: [] for name in entered}
    with open_centre() as centre:
        for _ in range(arguments.rounds):
            for name, (command, environment) in entered.items():
                results[name].append(measure(centre, command, environment, arguments.sessions))
                print(f"{name}: {results[name][-1][0]:.0f} a second", file=sys.stderr)
    medians = {name: [*map(median, zip(*runs, strict=True))] for name, runs in results.items()}
    print(
        "| Application | Events a second (range) | CPU ms an event | Worker's speed-up | By CPU |"
    )
    print("| --- | --- | --- | --- | --- |")
    for name, (rate, cpu_ms) in medians.items():
        spread = f"{min(results[name])[0]:.0f} to {max(results[name])[0]:.0f}"
        ratios = f"{medians[OURS][0] / rate:.2f} | {cpu_ms / medians[OURS][1]:.2f}"
        print(f"| {name} | {rate:.0f} ({spread}) | {cpu_ms:.2f} | {ratios} |")


if __name__ == "__main__":
    main()
