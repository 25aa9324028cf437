"""Times all of forecue on fresh inputs, at the usual size and at ten times it. Linux only.

Usage: python -m benchmarks.wide [PART ...] [--only WORDS] [--scale X ...] [--seed N]

Each job is a new process, so its time includes start-up. Memory is the peak of its largest process.
Exits with 1 if a job fails or start-up is over its target.
"""

import argparse
import json
import os
import re
import secrets
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from benchmarks import wide_jobs as jobs

ROOT = Path(__file__).parent.parent
NEXT_ACTION = ROOT.parent / "shared/baselines/next_action.py"  # beside the public data sets
PARTS = "start", "commands", "api", "cross-validation", *jobs.MODULES


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float

    def __str__(self):
        return f"{self.wall_s:.1f} s (CPU {self.cpu_s:.1f}), {self.peak_mb:.0f} MB"


@dataclass(frozen=True)
class Place:
    """A folder of inputs, with a FORECUE_HOME of its own."""

    folder: Path
    env: dict[str, str]

    def output(self, *command):
        return subprocess.check_output(command, cwd=self.folder, env=self.env)

    def newest_session(self):
        return json.loads(self.output(*jobs.FORECUE, "sessions", "show", "--json"))["session"]

    def cost(self, job):
        """Return what the job took, or None once its failure is shown."""
        command = [self.newest_session() if word == "{session}" else word for word in job.command]
        with TemporaryFile() as errors:
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": errors}
            began = time.perf_counter()
            child = subprocess.Popen(command, cwd=self.folder, env=self.env, **streams)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            wall_s = time.perf_counter() - began
            errors.seek(0)
            message = errors.read().decode()[-2000:]
        # `doctor` exits with 1, and no message, on a computer that has no microphone.
        if child.returncode and not (job.name == "forecue doctor" and not message):
            print(f"{job.name} failed:\n{message}", file=sys.stderr)
            return None
        return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    @contextmanager
    def with_kafka(self):
        from scripts.local_kafka import LocalKafka

        with LocalKafka() as broker:
            place = Place(self.folder, self.env | {"FORECUE_KAFKA": broker.address})
            worker = subprocess.Popen([*jobs.FORECUE, "worker"], env=place.env)
            try:
                warm_up = "replay", "drills/drill-0.csv", "-s", "bradycardia"
                place.output(*jobs.FORECUE, *warm_up)
                yield place
            finally:
                worker.terminate()
                worker.wait()


class Bench:
    def __init__(self, stack, scales, seed, only):
        self._stack, self._scales, self._seed, self._only = stack, scales, seed, only
        self._places = {}
        self.passed = True

    def start(self):
        place, costs = self._place(self._scales[0]), {j: [] for j in (jobs.TORCH, *jobs.START_UP)}
        for _ in range(7):  # in turn, so that a change in load falls on all alike
            for job, taken in costs.items():
                taken.append(place.cost(job).wall_s)
        medians = {job: statistics.median(taken) for job, taken in costs.items()}
        for job, target in jobs.START_UP.items():
            share = medians[job] / medians[jobs.TORCH]
            peer = f"`import torch`: {medians[jobs.TORCH]:.2f} s. Target {target} of it."
            row(f"`{job.name}`", f"{medians[job]:.2f} s, {share:.2f} of the peer", peer, "start")
            self.passed &= share <= target

    def table(self, part, listed, places=None):
        listed = [job for job in listed if self._wanted(job.name)]
        places = places or [self._place(scale) for scale in self._scales]
        for job in listed:
            costs = [place.cost(job) for place in places[: None if job.usual else 1]]
            self.passed &= all(costs)
            measure = ", ".join(filter(None, (f"`{job.name}`", job.usual)))
            row(measure, "; ".join(str(cost or "failed") for cost in costs), "", part)

    def kafka(self):
        with ExitStack() as stack:
            places = [stack.enter_context(self._place(s).with_kafka()) for s in self._scales]
            self.table("kafka", jobs.THROUGH_KAFKA, places)

    def cross_validation(self):
        listed = [
            jobs.command(f"evaluate anticipation log.csv{models}", jobs.LOG)
            for models in ("", " --model ipg-plus")
        ]
        if NEXT_ACTION.exists():
            command = sys.executable, str(NEXT_ACTION), "log.csv"
            listed.append(jobs.Job("next_action.py log.csv", command, jobs.LOG))
        self.table("cross-validation", listed)

    def modules(self, part):
        for line, usual in jobs.MODULES.get(part, {}).items():
            for scale in self._scales[: None if usual else 1] if self._wanted(line) else ():
                words = f"benchmarks.{line.format(n=round((usual or 0) * scale))}".split()
                print(f"\n`python -m {' '.join(words)}`\n\n```", flush=True)
                child = subprocess.Popen([sys.executable, "-m", *words], cwd=ROOT)
                _, child.returncode, usage = os.wait4(child.pid, 0)
                print(f"Peak of its largest process: {usage.ru_maxrss / 1024:.0f} MB\n```")
                self.passed &= not child.returncode

    def _wanted(self, name):
        return not self._only or any(words in name for words in self._only)

    def _place(self, scale):
        if scale not in self._places:
            folder = Path(self._stack.enter_context(TemporaryDirectory()))
            env = {name: v for name, v in os.environ.items() if not name.startswith("FORECUE_")}
            env["FORECUE_HOME"] = str(folder / "home")
            generate = "-m", "benchmarks.wide_inputs", folder, str(scale), str(self._seed)
            subprocess.run([sys.executable, *generate], cwd=ROOT, env=env, check=True)
            self._places[scale] = Place(folder, env)
        return self._places[scale]


def row(measure, result, peer, part):
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    hardware = f"{named[1] if named else os.uname().machine}, {os.cpu_count()} cores"
    print(f"| {measure} | {result} | {peer} | `bench.wide {part}` | {hardware} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--only", action="append", help="jobs named so; repeatable")
    parser.add_argument("--scale", type=float, action="append", help="repeatable; 1 and 10")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(sorted(unknown))}")
    scales = given.scale or [1, 10]
    print(
        f"Seed {given.seed}; load average {os.getloadavg()[0]:.1f}; times the usual size: {scales}"
    )
    print("\n| Measure | Result | Peer or target | Command | Hardware |\n" + "| --- " * 5 + "|")
    with ExitStack() as stack:
        bench = Bench(stack, scales, given.seed, given.only)
        tables = {
            "start": bench.start,
            "commands": lambda: bench.table("commands", jobs.COMMANDS),
            "api": lambda: bench.table("api", jobs.API),
            "kafka": bench.kafka,
            "cross-validation": bench.cross_validation,
        }
        for part in given.parts or PARTS:
            if part in tables:
                tables[part]()
        for part in given.parts or PARTS:
            bench.modules(part)
    return int(not bench.passed)


if __name__ == "__main__":
    sys.exit(main())
