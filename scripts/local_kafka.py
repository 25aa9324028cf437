"""One private Apache Kafka node on loopback. Needs Java 17, and Maven for the first start."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

VERSION = "4.1.2"
START_S = 120

_ARTIFACTS = (
    ("org.apache.kafka", "kafka_2.13", VERSION),
    ("org.apache.kafka", "kafka-tools", VERSION),
    ("org.slf4j", "slf4j-simple", "1.7.36"),
)
_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_JAVA_OPTIONS = (
    "-Xmx384m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",  # halves the start-up's processor time
    "-XX:-UsePerfData",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
)


class StartError(Exception):
    """A server could not be started. The message says why."""


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def tethered(command: list[str], signal: str) -> list[str]:
    """On Linux, have a server get a signal if this process dies with no time to stop it."""
    setpriv = shutil.which("setpriv")
    return [setpriv, "--pdeathsig", signal, *command] if setpriv else command


def classpath() -> str:
    """Return Kafka's class path. The jars are fetched once, into the user's cache folder."""
    usual = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    jars = Path(os.environ.get("XDG_CACHE_HOME") or usual) / "forecue" / f"kafka-{VERSION}"
    if not jars.is_dir():
        _fetch(jars)
    return str(jars / "*")


def java(main: str, *arguments: str) -> list[str]:
    """Return the command that runs one of Kafka's main classes."""
    return [_program("java"), *_JAVA_OPTIONS, "-cp", classpath(), main, *arguments]


class LocalKafka:
    """A KRaft node whose data lasts from entering the ``with`` block to leaving it."""

    def __init__(self, properties: Mapping[str, object] = {}, protocol: str = "PLAINTEXT") -> None:
        self._port, controller = free_ports(2)
        self.address = f"127.0.0.1:{self._port}"
        self._process: subprocess.Popen[bytes] | None = None
        self._properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@127.0.0.1:{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"CLIENT://{self.address},CONTROLLER://127.0.0.1:{controller}",
            "listener.security.protocol.map": f"CLIENT:{protocol},CONTROLLER:PLAINTEXT",
            "inter.broker.listener.name": "CLIENT",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "log.cleaner.dedupe.buffer.size": 4 << 20,
            "log.index.size.max.bytes": 1 << 20,
            **properties,
        }

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kafka-")))
            stack.callback(self.kill)
            self._format()
            self.start()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def start(self) -> None:
        """Start the node on the data that it has, and return once it takes connections."""
        log = self._folder / "server.log"
        with log.open("wb") as output:
            # In a session of its own, so that Ctrl-C lets its clients finish first.
            self._process = subprocess.Popen(
                tethered(java("kafka.Kafka", str(self._folder / "server.properties")), "KILL"),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        deadline = time.monotonic() + START_S
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self._port)) == 0:
                    return
            time.sleep(0.1)
        raise StartError(f"Kafka did not start:\n{log.read_text(errors='replace')[-2000:]}")

    def stop(self) -> None:
        """Shut the node down in good order, keeping its data."""
        if self._process:
            self._process.terminate()
            self._process.wait()

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def _format(self) -> None:
        file = self._folder / "server.properties"
        properties = {**self._properties, "log.dirs": self._folder / "data"}
        file.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))
        cluster = urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        command = java("kafka.tools.StorageTool", "format", f"--cluster-id={cluster}")
        _run([*command, "--config", str(file)], "Kafka could not format its storage")


def _fetch(jars: Path) -> None:
    maven = _program("mvn")
    print(f"Fetching Apache Kafka {VERSION} with Maven, once.", file=sys.stderr)
    jars.parent.mkdir(parents=True, exist_ok=True)
    dependencies = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>"
        f"<version>{version}</version></dependency>"
        for group, name, version in _ARTIFACTS
    )
    with tempfile.TemporaryDirectory(dir=jars.parent) as scratch:
        pom, fetched = Path(scratch, "pom.xml"), Path(scratch, "jars")
        pom.write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>local</groupId>"
            "<artifactId>kafka</artifactId><version>1</version>"
            f"<dependencies>{dependencies}</dependencies></project>"
        )
        options = f"-DoutputDirectory={fetched}", "-DincludeScope=runtime"
        _run([maven, "-B", "-q", "-f", str(pom), _COPY, *options], "Maven could not fetch Kafka")
        if not jars.is_dir():  # another process may have finished first
            fetched.rename(jars)


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise StartError(f"{name} is not installed. A private Kafka needs Java 17 and Maven.")


def _run(command: list[str], failure: str) -> None:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise StartError(f"{failure}:\n{(done.stdout + done.stderr)[-2000:]}")
