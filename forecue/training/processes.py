"""Shares long, independent jobs among processes."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import TypeVar

from joblib import Parallel, delayed

from forecue.errors import ForecueError

Result = TypeVar("Result")


def in_processes(jobs: Iterable[Callable[[], Result]], count: int, remedy: str) -> Iterator[Result]:
    """Yield each job's result in order. `remedy` is what to tell the user if memory runs out."""
    pool = Parallel(count, return_as="generator", initializer=_leave_ctrl_c)
    try:
        with _starting_deaf():
            results = pool(delayed(job)() for job in jobs)
        yield from results
    except BrokenExecutor:
        raise ForecueError(f"A worker was killed, perhaps for memory. {remedy}") from None


@contextmanager
def _starting_deaf() -> Iterator[None]:
    """A child inherits an ignored Ctrl-C, which covers its imports, before any initializer runs."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _leave_ctrl_c() -> None:
    """The parent gets it too, and ends its workers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
