"""What the Kafka benchmarks share: real servers, and a process to measure. Linux only."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from forecue.streams import Cluster
from scripts.local_kafka import LocalKafka
from scripts.local_postgres import LocalPostgres

WORKER = sys.executable, "-m", "forecue", "worker"


@dataclass(frozen=True)
class Measured:
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def cpu_s(self) -> float:
        fields = self._stat()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    @property
    def resident_mb(self) -> float:
        return int(self._stat()[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def check(self) -> None:
        if self.process.poll() is not None:
            raise SystemExit(f"{self.process.args} stopped:\n{self.log.read_text()[-3000:]}")

    def _stat(self) -> list[str]:
        return Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()


@dataclass(frozen=True)
class Centre:
    postgres: LocalPostgres
    folder: Path

    def renew(self) -> Cluster:
        """Give this process, and those that it starts next, new topics and an empty database."""
        os.environ["FORECUE_KAFKA_PREFIX"] = f"bench-{uuid4().hex[:8]}"
        os.environ["FORECUE_DATABASE"] = self.postgres.new_database()
        cluster = Cluster()
        cluster.ensure_topics()
        return cluster

    @contextmanager
    def run(
        self, command: Sequence[str] = WORKER, environment: Mapping[str, str] = {}
    ) -> Iterator[Measured]:
        log = self.folder / f"{uuid4().hex}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                command, env={**os.environ, **environment}, stdout=output, stderr=output
            )
        try:
            yield Measured(process, log)
        finally:
            process.kill()
            process.wait()


@contextmanager
def open_centre() -> Iterator[Centre]:
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} before the run")
    with LocalKafka() as broker, LocalPostgres() as postgres, tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("FORECUE_")]:
            del os.environ[name]
        os.environ |= {"FORECUE_KAFKA": broker.address, "FORECUE_HOME": home}
        yield Centre(postgres, Path(home))
