"""``forecue serve``: the instructor's console."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.kafka import KafkaOption
from forecue.cli.options import EngineOptions, SpeechOptions, grouped, runtime_of
from forecue.cli.output import tell

if TYPE_CHECKING:
    from forecue.api.runtime import Runtime
    from forecue.console.access import ConsoleSettings
    from forecue.console.context import Console

BrowserFlag = Annotated[bool, typer.Option(help="Open the browser, if at a terminal.")]

app = typer.Typer()


@dataclass(frozen=True)
class AddressOptions:
    host: Annotated[
        str | None,
        typer.Option(
            help="Any other needs an account or FORECUE_CONSOLE_PASSWORD.", show_default="127.0.0.1"
        ),
    ] = None
    port: Annotated[int | None, typer.Option(min=0, max=65535, show_default="8765")] = None
    url: Annotated[
        str | None, typer.Option(help="Its address behind a proxy. This needs a login too.")
    ] = None


@app.command()
@grouped
def serve(
    address: AddressOptions,
    engine: EngineOptions,
    speech: SpeechOptions,
    kafka: KafkaOption = None,
    browser: BrowserFlag = True,
) -> None:
    """Open the instructor's console: run sessions, debrief, grade, and look after the data."""
    from forecue.console.access import ConsoleSettings
    from forecue.privacy.erasure import pruning_daily

    runtime = runtime_of(engine, speech, kafka=kafka)
    access = ConsoleSettings(
        console_host=address.host, console_port=address.port, console_url=address.url
    )
    with served(runtime, access) as (opened, url), pruning_daily(runtime.settings):
        if opened.access.shared and url.startswith("http:"):
            tell("Without HTTPS, others on this network can read what it shows, and passwords.")
        show_until_stopped(url, browser=browser)


@contextmanager
def served(runtime: "Runtime", access: "ConsoleSettings") -> Iterator[tuple["Console", str]]:
    """Yield the running console and its address."""
    from forecue.console.context import open_console
    from forecue.console.server import listen_on, serving

    with (
        open_console(runtime, access) as opened,
        listen_on(access.console_host, access.console_port) as listener,
        serving(opened, listener) as url,
    ):
        gc.freeze()  # a full collection of all that was imported stops every room for 0.1 s
        yield opened, url


def at_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def show_until_stopped(url: str, *, browser: bool) -> None:
    """Return on Ctrl-C, on SIGTERM, or when the terminal is closed (SIGBREAK on Windows)."""
    import time
    import webbrowser
    from threading import Thread

    for name in {"SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"} & signal.Signals.__members__.keys():
        if name != "SIGHUP" or signal.getsignal(signal.Signals[name]) != signal.SIG_IGN:  # nohup
            signal.signal(signal.Signals[name], signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        tell(f"The console is at {url}  (Ctrl-C stops it)")
        if browser and at_a_terminal():
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()  # which can block
        while True:
            time.sleep(0.25)  # on Windows, only Ctrl-C cuts a sleep short
