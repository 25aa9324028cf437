"""A worker's health and Prometheus metrics. They hold counts and times, never what was said."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import get_args
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    make_wsgi_app,
)
from prometheus_client.exposition import ThreadingWSGIServer

from forecue.errors import ForecueError
from forecue.streams.inputs import Code

_SECONDS = 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.inputs = Counter("forecue_inputs", "Inputs taken by a session.", registry=own)
        self.outputs = Counter("forecue_outputs", "Outputs published.", registry=own)
        self.health_events = Counter("forecue_health_events", "Newly stored.", registry=own)
        self.retries = Counter("forecue_retries", "Steps tried again.", ["cause"], registry=own)
        self.rejected = Counter("forecue_rejected", "Messages rejected.", ["code"], registry=own)
        self.lag = Gauge("forecue_lag_messages", "Messages not yet dealt with.", registry=own)
        self.health_lag = Gauge("forecue_health_lag_messages", "Of health records.", registry=own)
        self.partitions = Gauge("forecue_partitions", "Partitions held.", registry=own)
        self.waiting = Gauge(
            "forecue_waiting_sessions", "Waiting for a model or a record.", registry=own
        )
        self.latency = Histogram(
            "forecue_latency_seconds",
            "From Kafka's receipt of an input to its receipt of each output.",
            buckets=_SECONDS,
            registry=own,
        )
        for code in get_args(Code):
            self.rejected.labels(code)


class _QuietHandler(WSGIRequestHandler):
    timeout = 5

    def log_message(self, *_: object, **__: object) -> None:
        """A request every few seconds would drown the worker's own log."""


@contextmanager
def serve(address: str, metrics: Metrics, trouble: Callable[[], str | None]) -> Iterator[None]:
    """Answer ``/metrics`` and ``/health`` at ``PORT`` on loopback, or at ``HOST:PORT``."""
    match = re.fullmatch(r"(?:([\w.-]+):)?(\d{1,5})", address)
    if not (match and 0 < int(match[2]) < 65536):
        raise ForecueError("FORECUE_METRICS or its flag must be PORT or HOST:PORT.")
    exposition = make_wsgi_app(metrics.registry)

    def answer(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if request["PATH_INFO"] == "/metrics":
            body: Iterable[bytes] = exposition(request, respond)
            return body
        status, text = "404 Not Found", "Try /health or /metrics."
        if request["PATH_INFO"] == "/health":
            cause = trouble()
            status, text = ("503 Service Unavailable", cause) if cause else ("200 OK", "ok")
        respond(status, [("Content-Type", "text/plain; charset=utf-8")])
        return [f"{text}\n".encode()]

    host = match[1] or "127.0.0.1"
    try:
        server = make_server(host, int(match[2]), answer, ThreadingWSGIServer, _QuietHandler)
    except OSError as error:
        raise ForecueError(f"Cannot serve metrics at {address}: {error.strerror}.") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
