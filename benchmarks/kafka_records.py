"""How fast a worker stores a backlog of health records, and how long a room waits meanwhile.

Run it from the repository's root: python -m benchmarks.kafka_records
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

import numpy as np

from benchmarks.kafka_centre import Centre, open_centre
from forecue.packs.loading import load_bundled
from forecue.procedure.events import MicrophoneChanged, StartRequested
from forecue.records.events import HealthEvent
from forecue.settings import Settings
from forecue.store import patients
from forecue.store.log import EventLog
from forecue.streams import Publisher
from forecue.streams.remote import RemoteSession

EVENTS_EACH = 50
PAUSE_S = 0.05


def events(count: int) -> Iterator[HealthEvent]:
    began = datetime(2020, 1, 1, tzinfo=UTC)
    for patient in range(count):
        for day in range(EVENTS_EACH):
            code, time_ = f"DRUG:drug {(patient + day) % 500}", began + timedelta(days=day)
            yield HealthEvent(f"p{patient}", code, "drug", time_)


def waits_ms(room: RemoteSession, done: Callable[[int], bool]) -> str:
    """Time an input's way to the store and back, again and again."""
    waits: list[float] = []
    while not done(len(waits)):
        began_s, known = time.perf_counter(), len(room.events)
        room.exchange([MicrophoneChanged(time_s=0, state="resumed")])
        while len(room.events) == known:
            room.exchange(timeout_s=1)
        waits.append(1000 * (time.perf_counter() - began_s))
        time.sleep(PAUSE_S)
    return "median {:.0f}, p99 {:.0f}".format(*np.percentile(waits, [50, 99]))


def run(centre: Centre, count: int, database: str) -> None:
    cluster, start = centre.renew(), StartRequested(scenario=load_bundled("cardiac-arrest"))
    if database == "SQLite":
        del os.environ["FORECUE_DATABASE"]
    with (
        EventLog(Settings().database_url) as log,
        centre.run() as worker,
        RemoteSession(cluster, "room", start.scenario) as room,
    ):
        room.exchange([start])
        room.started(wait_s=60)
        quiet = waits_ms(room, lambda asked: asked == 100)
        began_s, began_cpu_s = time.monotonic(), worker.cpu_s
        with Publisher(cluster) as publisher:
            publisher.send_records(events(count))
        busy = waits_ms(room, lambda asked: asked > 0 and patients.count(log.database) == count)
        rate = count * EVENTS_EACH / (time.monotonic() - began_s)
        cpu_us = 1e6 * (worker.cpu_s - began_cpu_s) / (count * EVENTS_EACH)
        print(f"| {database} | {rate:,.0f} | {cpu_us:.0f} | {quiet} | {busy} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=4000)
    arguments = parser.parse_args()
    with open_centre() as opened:
        print("| Database | Events a second | CPU µs an event | Room's wait in ms | Meanwhile |")
        for name in ("PostgreSQL", "SQLite"):
            run(opened, arguments.patients, name)
