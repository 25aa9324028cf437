"""Break workers, the broker and the database while sessions run, then check that none suffered.

Run it from the repository's root: python -m scripts.soak [--kills 104] [--seed 0]
"""

import argparse
import os
import random
import sys
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from forecue.streams import Cluster
from scripts.local_kafka import LocalKafka
from scripts.local_postgres import LocalPostgres
from tests.agents.drill import Drill
from tests.agents.faults import STEPS


def soak(drill: Drill, kills: int, seed: int) -> None:
    chance = random.Random(seed)
    planned = [partial(drill.kill_at, step) for step in islice(cycle(STEPS), kills)]
    chance.shuffle(planned)
    # Half of the killed workers are alone, and half leave their rooms to a survivor.
    alone, beside_another = planned[: kills // 2], planned[kills // 2 :]
    rounds = max(1, kills // 26)
    beside_another += [drill.rebalance, drill.freeze, drill.crash_database] * rounds
    beside_another += [
        partial(drill.restart_broker, kill=kill) for kill in islice(cycle((True, False)), rounds)
    ]
    chance.shuffle(beside_another)
    for number, fault in enumerate(alone + beside_another):
        if number == len(alone):
            survivor = drill.start_worker()
        fault()
        print(f"{number + 1}/{len(alone + beside_another)}", end=" ", file=sys.stderr, flush=True)
    drill.stop_worker(survivor)
    drill.finish_sessions()
    drill.start_worker()
    drill.faults["worker started after the sessions ended"] += 1
    drill.check()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=13 * len(STEPS))
    parser.add_argument("--seed", type=int, default=0)
    arguments, began_s = parser.parse_args(), time.monotonic()
    with (
        LocalKafka({"group.min.session.timeout.ms": 1000}) as broker,
        LocalPostgres() as postgres,
        tempfile.TemporaryDirectory() as folder,
    ):
        for name in [name for name in os.environ if name.startswith("FORECUE_")]:
            del os.environ[name]
        os.environ |= {"FORECUE_KAFKA": broker.address, "FORECUE_HOME": folder}
        os.environ["FORECUE_KAFKA_PARTITIONS"] = "4"
        with Drill(Cluster(), broker, postgres, Path(folder), arguments.seed) as drill:
            soak(drill, arguments.kills, arguments.seed)
    print()
    for fault, count in sorted(drill.faults.items()):
        print(f"{count:6}  {fault}")
    print(
        f"Nothing lost or doubled in {len(drill.sessions)} sessions of {drill.messages} messages "
        f"({time.monotonic() - began_s:.0f} s)."
    )


if __name__ == "__main__":
    main()
