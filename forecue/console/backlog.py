"""Analyses ended sessions as they gather, so that the cohort page seldom has to."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Condition, Event, Thread

from forecue.debrief.results import catch_up
from forecue.store.listings import Search
from forecue.store.log import EventLog

LOOK_S = 15


class Backlog:
    """Its thread shares Python's lock with the rooms and the pages, and so gives way to both."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self._wanted, self._closed = Event(), Event()
        self._pages, self._no_page = 0, Condition()
        self._rested_at = 0.0
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def hasten(self) -> None:
        self._wanted.set()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """A page that reads many rows would otherwise wait for the lock again after each."""
        with self._no_page:
            self._pages += 1
        try:
            yield
        finally:
            with self._no_page:
                self._pages -= 1
                self._no_page.notify()

    def close(self) -> None:
        self._closed.set()
        self.hasten()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed.is_set():
            self._rested_at = time.thread_time()
            with suppress(Exception):  # the cohort page meets the same fault, and reports it
                catch_up(self._log, Search(), self._rest)
            self._wanted.wait(LOOK_S)
            self._wanted.clear()

    def _rest(self, _: int) -> bool:
        """Rest for as long as it has worked, and return whether to stop."""
        self._closed.wait(time.thread_time() - self._rested_at)
        with self._no_page:
            self._no_page.wait_for(lambda: not self._pages)
        self._rested_at = time.thread_time()
        return self._closed.is_set()
