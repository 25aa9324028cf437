"""One worker with 200 live rooms: time from publish to advisory, then the takeover after kill -9.

Run it from the repository's root: python -m benchmarks.kafka_rooms
"""

import argparse
import multiprocessing
import random
import time
from bisect import bisect_right
from collections.abc import Iterator
from itertools import cycle, islice
from multiprocessing.connection import Connection

import numpy as np

from benchmarks.kafka_centre import Centre, Measured, open_centre
from forecue.procedure.events import AdvisoryIssued, Input, MicrophoneChanged
from forecue.streams import Cluster, Output, Publisher, Subscriber
from tests.agents.workers import until
from tests.engine.recordings import recordings

PERIOD_S = 2
TURNS = 30


def listen(pipe: Connection) -> None:
    """Note when each advisory is read, in a process of its own as a room's display would."""
    heard = []
    with Subscriber() as subscriber:
        pipe.send("ready")
        while not pipe.poll():
            outputs = [each for each in subscriber.poll(0.1) if isinstance(each, Output)]
            now_s = time.time()
            advised = (o for o in outputs if isinstance(o.event, AdvisoryIssued))
            heard += ((o.session, o.at.timestamp(), now_s) for o in advised)
    pipe.send(heard)


def open_rooms(publisher: Publisher, count: int) -> dict[str, Iterator[Input]]:
    """Start the rooms, each some way into its script, and return what is left of each."""
    chance, scripts = random.Random(0), {}
    for number, recording in enumerate(islice(cycle(recordings().values()), count)):
        id_, said = f"room-{number}", chance.randint(5, len(recording.inputs) - TURNS - 1)
        publisher.send(id_, recording.start, live=True)
        for message in recording.inputs[:said]:
            publisher.send(id_, message)
        scripts[id_] = iter(recording.inputs[said:])
    return scripts


def answer_s(
    cluster: Cluster, publisher: Publisher, rooms: list[str], kill: Measured | None
) -> float:
    """Return how long it takes until every room has answered a message."""
    with Subscriber(cluster) as subscriber:
        began_s, silent = time.time(), set(rooms)
        if kill:
            kill.process.kill()
        for id_ in rooms:
            publisher.send(id_, MicrophoneChanged(time_s=0, state="resumed"))
        while silent:
            outputs = (each for each in subscriber.poll(0.1) if isinstance(each, Output))
            silent -= {o.session for o in outputs if isinstance(o.event, MicrophoneChanged)}
    return time.time() - began_s


def talk(publisher: Publisher, scripts: dict[str, Iterator[Input]]) -> dict[str, list[float]]:
    """Return when each room spoke. Times are those planned, so a late sender hides nothing."""
    chance, began_s = random.Random(0), time.time()
    phases = {id_: chance.uniform(0, PERIOD_S) for id_ in scripts}
    plan = {id_: [began_s + p + PERIOD_S * n for n in range(TURNS)] for id_, p in phases.items()}
    for due_s, id_ in sorted((due_s, id_) for id_, times in plan.items() for due_s in times):
        time.sleep(max(0, due_s - time.time()))
        publisher.send(id_, next(scripts[id_]))
    return plan


def run(centre: Centre, count: int) -> None:
    cluster, (pipe, theirs) = centre.renew(), multiprocessing.Pipe()
    with centre.run() as worker, Publisher(cluster) as publisher:
        until(lambda: "Serving" in worker.log.read_text())
        spawn = multiprocessing.get_context("spawn")
        spawn.Process(target=listen, args=(theirs,), daemon=True).start()
        pipe.recv()
        scripts = open_rooms(publisher, count)
        answer_s(cluster, publisher, list(scripts), kill=None)
        began_cpu_s = worker.cpu_s
        sent = talk(publisher, scripts)
        busy = (worker.cpu_s - began_cpu_s) / (TURNS * PERIOD_S)
        answer_s(cluster, publisher, list(scripts), kill=None)
        pipe.send("stop")
        # A room's inputs are 2 s apart, so an output follows from the last one sent before it.
        timed = [
            1000 * (read_s - sent[id_][bisect_right(sent[id_], at_s + 0.001) - 1])
            for id_, at_s, read_s in pipe.recv()
            if at_s + 0.001 >= sent[id_][0]
        ]
        p50, p99, worst = np.percentile(timed, [50, 99, 100])
        print(f"{count} rooms, {count * TURNS} utterances, {len(timed)} advisories")
        print(f"Publish to advisory: median {p50:.0f} ms, p99 {p99:.0f} ms, worst {worst:.0f} ms")
        print(f"The worker used {busy:.0%} of a core and {worker.resident_mb:.0f} MB")
        with centre.run() as second:
            until(lambda: "Serving" in second.log.read_text())
            answer_s(cluster, publisher, list(scripts), kill=None)
            takeover_s = answer_s(cluster, publisher, list(scripts), kill=worker)
        print(f"After kill -9 of one of two workers, every room answered in {takeover_s:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=200)
    arguments = parser.parse_args()
    with open_centre() as opened:
        run(opened, arguments.rooms)
