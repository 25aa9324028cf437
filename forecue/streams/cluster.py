"""How to reach Kafka, and the topics that forecue keeps there."""

import re
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, get_args

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource
from kafka.errors import (
    KafkaError,
    NoError,
    TopicAlreadyExistsError,
    TopicAuthorizationFailedError,
    for_code,
)
from pydantic import Field, SecretStr

from forecue.errors import ForecueError
from forecue.settings import Environment

Topic = Literal["transcripts", "actions", "ehr", "advisories", "rejected"]
InputTopic = Literal["transcripts", "actions"]

CONNECT_S = 5
_LONGEST_HOURS = 100_000
_HOUR_MS = 3_600_000
_ADDRESS = re.compile(r"(?:\w+://)?([\w.-]+|\[[0-9a-fA-F:]+\])(?::(\d{1,5}))?")


class BrokerError(ForecueError):
    """Kafka cannot be reached, or it refused a request."""


class Cluster(Environment):
    """Kafka's settings. ``Cluster()`` reads them all from the ``FORECUE_KAFKA*`` variables."""

    kafka: str | None = None
    kafka_prefix: str = Field("forecue", pattern=r"^[A-Za-z0-9._-]{1,100}$")
    kafka_partitions: int = Field(12, ge=1, le=1000)
    kafka_replicas: int | None = Field(None, ge=1)
    kafka_retention_hours: int = Field(72, ge=1, le=_LONGEST_HOURS)
    kafka_tls: bool = False
    kafka_ca_file: Path | None = None
    kafka_cert_file: Path | None = None
    kafka_key_file: Path | None = None
    kafka_sasl: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    kafka_username: str | None = None
    kafka_password: SecretStr | None = None

    def __init__(self, kafka: str | None = None, **settings: object) -> None:
        super().__init__(kafka=kafka, **settings)

    def topic(self, name: Topic) -> str:
        return f"{self.kafka_prefix}.{name}"

    @property
    def servers(self) -> list[str]:
        if not self.kafka:
            raise ForecueError("Name a broker with --kafka HOST:PORT or FORECUE_KAFKA.")
        found = [_ADDRESS.fullmatch(each.strip()) for each in self.kafka.split(",")]
        if not all(match and 0 < int(match[2] or 1) < 65536 for match in found):
            raise ForecueError("Kafka's address must be HOST:PORT, or several with commas between.")
        return [f"{match[1]}:{match[2] or 9092}" for match in found if match]

    def tls(self) -> ssl.SSLContext | None:
        """Return a context that checks the broker's certificate and name, if TLS is asked for."""
        if not (self.kafka_tls or self.kafka_ca_file or self.kafka_cert_file):
            return None
        try:
            context = ssl.create_default_context(cafile=self.kafka_ca_file)
            if self.kafka_cert_file:
                context.load_cert_chain(self.kafka_cert_file, self.kafka_key_file, password="")
        except OSError as error:
            raise ForecueError(
                f"Kafka's TLS files cannot be used: {error.strerror}. Check FORECUE_KAFKA_CA_FILE, "
                "FORECUE_KAFKA_CERT_FILE and FORECUE_KAFKA_KEY_FILE."
            ) from None
        return context

    def login(self) -> tuple[str, str, str] | None:
        """Return the SASL mechanism, user and password, if SASL is asked for."""
        if self.kafka_sasl and self.kafka_username and self.kafka_password:
            return self.kafka_sasl, self.kafka_username, self.kafka_password.get_secret_value()
        if self.kafka_sasl or self.kafka_username or self.kafka_password:
            raise ForecueError(
                "SASL needs all of FORECUE_KAFKA_SASL, FORECUE_KAFKA_USERNAME and "
                "FORECUE_KAFKA_PASSWORD."
            )
        return None

    def client_options(self) -> dict[str, Any]:
        """Return the arguments that every kafka-python client takes."""
        tls, login = self.tls(), self.login()
        names = "sasl_mechanism", "sasl_plain_username", "sasl_plain_password"
        return {
            "bootstrap_servers": self.servers,
            "client_id": "forecue",
            "bootstrap_timeout_ms": CONNECT_S * 1000,
            "reconnect_backoff_max_ms": 1000,
            "security_protocol": ("SASL_" if login else "") + ("SSL" if tls else "PLAINTEXT"),
            "ssl_context": tls,
            **dict(zip(names, login or (), strict=False)),
        }

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except KafkaError as error:
            cause = str(error).partition("\n")[0].rstrip(".")[:200]
            raise BrokerError(
                f"Kafka at {','.join(self.servers)} cannot be used ({cause}). "
                "Check that it is running, and its address, TLS and SASL settings."
            ) from None

    def ensure_topics(self) -> int:
        """Create the topics that are missing. Returns the partitions of each keyed by session."""
        names, ehr = [self.topic(name) for name in get_args(Topic)], self.topic("ehr")
        with self.explained(), closing(KafkaAdminClient(**self.client_options())) as admin:
            counts = _partition_counts(admin, names)
            if missing := [name for name in names if name not in counts]:
                others = (count for name, count in counts.items() if name != ehr)
                self._create(admin, missing, max(others, default=self.kafka_partitions))
                counts = _partition_counts(admin, names)
        has_ehr = counts.pop(ehr, 0)
        if not counts and not has_ehr:
            raise BrokerError(
                f"Kafka lets this client neither see nor create the topics {self.kafka_prefix}.*. "
                "Check its rights on the broker."
            )
        if len(set(counts.values())) > 1:
            found = ", ".join(f"{name} has {count}" for name, count in sorted(counts.items()))
            raise BrokerError(
                f"The topics need equal numbers of partitions, but {found}. "
                "Add partitions with `kafka-topics.sh --alter`."
            )
        return max(counts.values(), default=has_ehr)

    def unbounded_topics(self) -> list[str]:
        """Return the topics from which age deletes nothing, as far as this client may know."""
        resources = [ConfigResource("topic", self.topic(name)) for name in get_args(Topic)]
        with self.explained(), closing(KafkaAdminClient(**self.client_options())) as admin:
            found = admin.describe_configs(resources, config_filter="all").get("topic", {})
        return sorted(name for name, config in found.items() if config and _is_unbounded(config))

    def _create(self, admin: KafkaAdminClient, names: list[str], partitions: int) -> None:
        options = self._topic_options(partitions)
        answer = admin.create_topics(dict.fromkeys(names, options), raise_errors=False)
        there = []
        for topic in answer["topics"]:
            fault = for_code(topic["error_code"])
            if fault in (NoError, TopicAlreadyExistsError):
                there.append(topic["name"])
            elif (
                fault is not TopicAuthorizationFailedError
            ):  # Kafka hides what a client may not use
                raise fault(topic["error_message"])
        if there:
            admin.wait_for_topics(there)

    def _topic_options(self, partitions: int) -> dict[str, object]:
        retention_ms = self.kafka_retention_hours * _HOUR_MS
        return {
            "num_partitions": partitions,
            "replication_factor": self.kafka_replicas or -1,
            "configs": {
                "retention.ms": str(retention_ms),
                "segment.ms": str(retention_ms // 6),  # Kafka deletes only whole segments
                "message.timestamp.type": "LogAppendTime",  # one clock, whatever senders' say
                "compression.type": "uncompressed",  # so that no sender's codec stops a reader
            },
        }


def _is_unbounded(config: dict[str, dict[str, Any]]) -> bool:
    deletes = "delete" in config["cleanup.policy"]["value"]
    return not deletes or not 0 <= int(config["retention.ms"]["value"]) <= _LONGEST_HOURS * _HOUR_MS


def _partition_counts(admin: KafkaAdminClient, names: list[str]) -> dict[str, int]:
    # Asking for a topic by name would make some brokers create it, with their own defaults.
    existing = sorted(set(admin.list_topics()).intersection(names))
    topics = admin.describe_topics(existing) if existing else []
    return {topic["name"]: len(topic["partitions"]) for topic in topics if topic["partitions"]}
