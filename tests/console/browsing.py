"""A real console, and a real Chromium to look at it."""

from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from forecue.api.runtime import Runtime
from forecue.console.access import ConsoleSettings
from forecue.console.context import Console, open_console
from forecue.console.server import listen_on, serving
from tests.needs import program

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@dataclass(frozen=True)
class Served:
    url: str
    console: Console
    client: httpx.Client


@contextmanager
def serve(port=0, **access):
    opened = open_console(Runtime(), ConsoleSettings(**access))
    with opened as console, listen_on("127.0.0.1", port) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with serving(console, listener), httpx.Client(base_url=url, trust_env=False) as client:
            yield Served(url, console, client)


@contextmanager
def chromium():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


def faint_text(page):
    """Return the visible text whose computed contrast is below WCAG AA."""
    return page.evaluate((Path(__file__).parent / "contrast.js").read_text())
