"""A worker's memory over 10,000 finished sessions, each a start, five utterances and an end.

Run it from the repository's root: python -m benchmarks.kafka_memory
"""

import argparse
import os
import random

from benchmarks.kafka_centre import open_centre
from forecue.procedure.events import SessionEnded
from forecue.store.log import EventLog
from forecue.streams import Publisher
from tests.agents.workers import until
from tests.engine.recordings import recordings

UTTERANCES = 5
STEP = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=10_000)
    total, chance = parser.parse_args().sessions, random.Random(0)
    with open_centre() as centre, Publisher(centre.renew()) as publisher, centre.run() as worker:
        print("| Finished sessions | Resident MB |\n| --- | --- |")
        for done in range(STEP, total + 1, STEP):
            for number in range(done - STEP, done):
                recording = chance.choice(list(recordings().values()))
                first = chance.randrange(len(recording.inputs) - UTTERANCES)
                said = recording.inputs[first : first + UTTERANCES]
                for message in (recording.start, *said, SessionEnded(time_s=said[-1].time_s)):
                    publisher.send(f"room-{number}", message, live=True)
            with EventLog(os.environ["FORECUE_DATABASE"]) as log:
                until(lambda log=log, done=done: finished(log, done), "the worker", 300)
            print(f"| {done} | {worker.resident_mb:.1f} |", flush=True)


def finished(log: EventLog, count: int) -> bool:
    with log.database.reading() as connection:
        return (
            connection.exec_driver_sql("SELECT count(*) FROM listings WHERE ended").scalar()
            == count
        )


if __name__ == "__main__":
    main()
