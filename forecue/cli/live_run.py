"""Runs a live session in the terminal, until it is ended."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from math import inf
from pathlib import Path
from threading import Event, Thread

from forecue.api.rooms.opening import open_room
from forecue.api.runtime import Runtime
from forecue.cli.live_view import open_view
from forecue.cli.output import tell
from forecue.debrief.analysis import debriefed
from forecue.engine.feeds import Feed
from forecue.engine.listening import resumed_at
from forecue.procedure.events import StartRequested
from forecue.procedure.summary import Summary
from forecue.speech.microphone import Microphone

POLL_S = 0.05


def listen(
    runtime: Runtime,
    feed: Feed,
    start: StartRequested | None,
    microphone: str | None,
    sound: Path | None,
    seconds: float | None,
) -> Summary:
    known = len(feed.events)
    until_s = resumed_at(feed.events) + (inf if seconds is None else seconds)
    device, load = Microphone(microphone), partial(runtime.load_recognizer, feed.scenario.hints)
    tell("Loading the speech model. What you say now is kept.")
    with (
        open_room(feed, start, device, load, sound) as (session, listener),
        _stop_signal() as stopped,
        open_view(session, listener) as view,
    ):
        view.show(feed.events[known:])
        _on_enter(lambda: listener.resume() if listener.paused else listener.pause())
        while not (stopped.is_set() or session.ended) and listener.now_s < until_s:
            view.show(session.step(POLL_S))
        view.show(session.end())
    if sound:
        tell(f"The sound is saved in {sound}")
    return debriefed(feed.session, feed.events)


@contextmanager
def _stop_signal() -> Iterator[Event]:
    """Turn Ctrl-C and SIGTERM into a request to end. A second Ctrl-C stops at once."""
    stopped = Event()
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, usual[signal.SIGINT])
        stopped.set()

    for number in usual:
        signal.signal(number, stop)
    try:
        yield stopped
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _on_enter(act: Callable[[], None]) -> None:
    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1024):  # unbuffered, so that it cannot hold up the exit
            act()

    if sys.stdin.isatty():
        Thread(target=watch, daemon=True).start()
