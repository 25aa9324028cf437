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
    pool = Parallel(count, return_as="generator", initializer=_ignore_ctrl_c_in_worker)
    try:
        with _ignoring_ctrl_c():
            results = pool(delayed(job)() for job in jobs)
        yield from results
    except BrokenExecutor:
        raise ForecueError(f"A worker was killed, perhaps for memory. {remedy}") from None


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Workers started now inherit this, so Ctrl-C prints no traceback during their imports."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _ignore_ctrl_c_in_worker() -> None:
    """The parent gets it too, and ends its workers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
