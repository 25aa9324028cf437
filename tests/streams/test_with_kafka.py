import os
import signal
import socket
import subprocess
import sys

from tests.needs import ROOT
from tests.streams.broker import need_kafka

WITH_KAFKA = sys.executable, ROOT / "scripts" / "with-kafka"
WAIT_FOR_SIGTERM = """
import signal, sys, time
from forecue.streams import Cluster
signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
print(Cluster().kafka, Cluster(kafka_partitions=1).ensure_topics(), flush=True)
time.sleep(60)
"""


def test_it_serves_a_command_passes_on_its_signal_and_status_and_cleans_up(tmp_path):
    need_kafka()
    command = *WITH_KAFKA, sys.executable, "-c", WAIT_FOR_SIGTERM
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as script:
        address, partitions = script.stdout.readline().split()
        script.send_signal(signal.SIGTERM)
    host, port = address.split(":")
    assert (host, partitions, script.returncode) == ("127.0.0.1", "1", 7)
    assert list(tmp_path.iterdir()) == []
    with socket.socket() as probe:
        assert probe.connect_ex((host, int(port))) != 0


def test_without_java_it_says_what_to_install(tmp_path):
    environment = {**os.environ, "PATH": str(tmp_path)}
    done = subprocess.run([*WITH_KAFKA, "true"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "java is not installed" in done.stderr
