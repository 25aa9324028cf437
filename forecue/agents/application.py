"""The Faust application's settings."""

import faust
from faust.types import AppT
from faust.types.auth import CredentialsT

from forecue.agents.consumer import Transport
from forecue.streams.cluster import Cluster


class _App(faust.App):
    def _new_transport(self) -> Transport:
        return Transport(self.conf.broker_consumer, self)

    def _create_directories(self) -> None:
        """There are no tables, so there is nothing to keep in the working directory."""


def create_app(cluster: Cluster, group: str, timeout_s: float) -> AppT:
    """Return an application whose partitions move on after ``timeout_s`` without a heartbeat."""
    return _App(
        f"{cluster.kafka_prefix}.{group}",
        env={},  # or BROKER_URL, APP_VERSION and the like would outrank what is given here
        broker=[f"kafka://{server}" for server in cluster.servers],
        broker_credentials=_credentials(cluster),
        broker_client_id="forecue-worker",
        broker_session_timeout=timeout_s,
        broker_heartbeat_interval=timeout_s / 12,  # the others learn of a death by heartbeat
        broker_rebalance_timeout=timeout_s + 5,
        broker_request_timeout=timeout_s + 15,
        broker_max_poll_records=1000,
        consumer_auto_offset_reset="earliest",
        key_serializer="raw",
        value_serializer="raw",
        producer_acks=-1,
        producer_max_batch_size=256 * 1024,
        producer_request_timeout=5,  # what it gives up on stays in the outbox
        stream_buffer_maxsize=1000,
        stream_recovery_delay=0,
        stream_wait_empty=False,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
    )


def _credentials(cluster: Cluster) -> CredentialsT | None:
    tls = cluster.tls()
    if login := cluster.login():
        mechanism, username, password = login
        return faust.SASLCredentials(
            username=username, password=password, ssl_context=tls, mechanism=mechanism
        )
    return faust.SSLCredentials(tls) if tls else None
