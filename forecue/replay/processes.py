"""Shares long, independent jobs among processes."""

import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from typing import TypeVar

from joblib import Parallel, delayed

from forecue.errors import ForecueError

Result = TypeVar("Result")


def in_processes(jobs: Iterable[Callable[[], Result]], count: int, remedy: str) -> Iterator[Result]:
    """Yield each job's result in order. `remedy` is what to tell the user if memory runs out."""
    pool = Parallel(count, return_as="generator", initializer=_leave_ctrl_c)
    try:
        yield from pool(delayed(job)() for job in jobs)
    except BrokenExecutor:
        raise ForecueError(f"A worker was killed, perhaps for memory. {remedy}") from None


def _leave_ctrl_c() -> None:
    """The parent gets it too, and ends its workers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
