"""How long one room can make another wait, on one worker and one partition.

Run it from the repository's root: python -m benchmarks.kafka_fairness

A quiet room sends a message five times a second while its neighbour sends each load at once. A wait
runs from Kafka's receipt of that message to its receipt of the answer. The worker's CPU time within
a wait tells what the wait would be if nothing else kept the machine busy.
"""

import argparse
import os
import time
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import numpy as np
from kafka import KafkaConsumer, TopicPartition
from numpy.typing import NDArray

from benchmarks.kafka_centre import Centre, Measured, open_centre
from benchmarks.late_events import START, actions, with_corrections, with_late_ones
from forecue.procedure.events import (
    ClockTicked,
    Input,
    MicrophoneChanged,
    SessionEnded,
    SpeechHeard,
    StartRequested,
)
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import MAX_SESSION_S, MAX_TEXT
from forecue.streams import Cluster, Output, Publisher

PERIOD_S = 0.2
SAMPLES = 20  # of the worker's CPU time, in each period
LEAST_PROBES = 15

Load = list[StartRequested | Input]


def own_pack(concepts: int) -> StartRequested:
    fields = START.scenario.model_dump(mode="json") | {"id": "our-own", "bundled": False}
    for n in range(concepts):
        said = [f"step {word}{n}x done" for word in ("alpha", "beta", "gamma")]
        fields["concepts"][f"step_{n}"] = {"kind": "action", "label": said[0], "stated": said}
    return StartRequested(scenario=Scenario.model_validate(fields))


def loads(count: int) -> Iterator[tuple[str, Load]]:
    longest = SpeechHeard(time_s=1, text=("epi " * MAX_TEXT)[:MAX_TEXT])
    said = SpeechHeard(time_s=1, text="Give one milligram of adrenaline, please.")
    yield "Nothing", [START]
    yield "20 texts of the greatest length", [START, *[longest] * 20]
    yield f"{count:,} utterances", [START, *[said] * count]
    yield f"{count:,} actions, then as many corrections", [START, *with_corrections(count)]
    yield f"{count:,} actions, then as many late ones", [START, *with_late_ones(count)]
    yield (
        "A tick of seven days in an arrest",
        [START, *actions(7), ClockTicked(time_s=MAX_SESSION_S)],
    )
    yield "200 utterances before the start", [*[said] * 200, START]
    yield "A pack of its own, with 500 more concepts", [own_pack(500), said]


def send(room: str, load: Load) -> None:
    time.sleep(1)  # so that the probes have begun
    with Publisher() as publisher:
        for message in (*load, SessionEnded(time_s=0)):
            publisher.send(room, message)


def waits_ms(
    cluster: Cluster, worker: Measured, sending: Future[None]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Probe the quiet room until the loud one has ended. Returns waits, and CPU time in each."""
    answers, sent, ended = TopicPartition(cluster.topic("advisories"), 0), 0, False
    waits: list[tuple[float, float]] = []
    cpu: list[tuple[float, float]] = []
    with Publisher(cluster) as quiet, closing(KafkaConsumer(**cluster.client_options())) as reader:
        reader.assign([answers])
        reader.seek(answers, reader.end_offsets([answers])[answers])
        while not ended or len(waits) < max(sent, LEAST_PROBES):
            if not ended or sent < LEAST_PROBES:
                quiet.send("quiet", MicrophoneChanged(time_s=0, state="resumed"))
                sent += 1
            for _ in range(SAMPLES):
                cpu.append((time.time(), worker.cpu_s))
                time.sleep(PERIOD_S / SAMPLES)
            for record in reader.poll(10, max_records=100_000).get(answers, []):
                if record.key == b"quiet" and b"microphone_changed" in record.value:
                    asked_at = Output.model_validate_json(record.value).at
                    waits.append((asked_at.timestamp(), record.timestamp / 1000))
                ended |= b'"session_ended"' in record.value
            if sending.done():
                sending.result()
    cpu.append((time.time(), worker.cpu_s))
    return 1000 * np.diff(waits), 1000 * np.diff(np.interp(waits, *np.transpose(cpu)))


def run(centre: Centre, count: int) -> None:
    os.environ["FORECUE_KAFKA_PARTITIONS"] = "1"
    cluster = centre.renew()
    with centre.run() as worker, ProcessPoolExecutor(1, get_context("spawn")) as sender:
        with Publisher(cluster) as publisher:
            publisher.send("quiet", START)
        warming: Load = [START, SpeechHeard(time_s=1, text="No pulse.")]
        waits_ms(cluster, worker, sender.submit(send, "warming", warming))
        print("| The other room sends | Median wait, ms | Longest | Most CPU in one | Probes |")
        print("| --- | --- | --- | --- | --- |")
        for number, (name, load) in enumerate(loads(count)):
            waits, cpu = waits_ms(cluster, worker, sender.submit(send, f"loud-{number}", load))
            row = f"{np.median(waits):.0f} | {waits.max():.0f} | {cpu.max():.0f} | {len(waits)}"
            print(f"| {name} | {row} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=2000)
    arguments = parser.parse_args()
    with open_centre() as opened:
        run(opened, arguments.messages)
