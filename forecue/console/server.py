"""Serves the console from a thread, so that the caller keeps Ctrl-C."""

import errno
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from threading import Thread

import uvicorn

from forecue.console.app import create_app
from forecue.console.context import Console
from forecue.errors import ForecueError

_LAST_REQUESTS_S = 2


def listen_on(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ForecueError(
                f"Port {port} is in use. If that is forecue, open http://localhost:{port}. "
                "If not, choose another with --port."
            ) from None
        raise ForecueError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # asyncio leaves Nagle's algorithm on for a socket made like this, which costs a reply 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def serving(console: Console, listener: socket.socket) -> Iterator[str]:
    """Serve until the block ends, and yield the console's address."""
    config = uvicorn.Config(
        create_app(console),
        access_log=False,  # paths hold the tokens of room displays, and queries hold names
        log_config=None,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_LAST_REQUESTS_S,
    )
    server = uvicorn.Server(config)
    thread = Thread(target=server.run, args=([listener],), daemon=True)
    address = console.access.origin or address_of(listener)
    thread.start()
    try:
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        yield address
    finally:
        console.closing.set()
        server.should_exit = True
        thread.join(2 * _LAST_REQUESTS_S)
