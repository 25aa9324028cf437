"""TLS and SASL, against a broker that demands both and a client's certificate."""

import secrets
import subprocess

import pytest

from forecue.streams import BrokerError, Cluster
from forecue.streams import cluster as cluster_module
from scripts.local_kafka import LocalKafka
from tests import needs
from tests.agents.workers import WorkerProcess, through_kafka
from tests.engine.recordings import recordings
from tests.streams.broker import need_kafka

PASSWORD = secrets.token_hex(8)


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    need_kafka()
    folder = tmp_path_factory.mktemp("tls")
    key, certificate, both = (folder / f"{name}.pem" for name in ("key", "certificate", "both"))
    request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test"
    names = "-addext", "subjectAltName=IP:127.0.0.1"
    files = "-keyout", key, "-out", certificate
    openssl = needs.program("openssl")
    subprocess.run([openssl, *request.split(), *names, *files], check=True, capture_output=True)
    both.write_text(key.read_text() + certificate.read_text())
    properties = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": both,
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": certificate,
        "listener.name.client.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN",
        "sasl.mechanism.inter.broker.protocol": "PLAIN",
        "listener.name.client.plain.sasl.jaas.config": (
            "org.apache.kafka.common.security.plain.PlainLoginModule required "
            f'username="centre" password="{PASSWORD}" user_centre="{PASSWORD}";'
        ),
    }
    with LocalKafka(properties, protocol="SASL_SSL") as broker:
        yield {
            "kafka": broker.address,
            "kafka_partitions": 1,
            "kafka_ca_file": certificate,
            "kafka_cert_file": certificate,
            "kafka_key_file": key,
            "kafka_sasl": "PLAIN",
            "kafka_username": "centre",
            "kafka_password": PASSWORD,
        }


def test_a_worker_and_its_clients_run_a_session_over_tls_and_sasl(settings, tmp_path, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(f"FORECUE_{name.upper()}", str(value))
    recording, worker = recordings()["hypo_floor"], WorkerProcess(tmp_path, ())
    try:
        assert through_kafka(Cluster(), "a", recording.messages).advisories
    finally:
        worker.kill()
    assert PASSWORD not in worker.output + repr(Cluster())


@pytest.mark.parametrize("wrong", [{"kafka_password": "not-this"}, {"kafka_ca_file": None}])
def test_a_wrong_password_or_an_untrusted_broker_is_refused(settings, wrong, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_S", 1)
    with pytest.raises(BrokerError, match="TLS and SASL settings") as caught:
        Cluster(**settings | wrong).ensure_topics()
    assert "not-this" not in str(caught.value)
