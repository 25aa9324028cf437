"""Slow work, done on a thread while a page shows how far it is."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from threading import Event, Lock, Thread

from forecue.api.reporting import Reporter, explained
from forecue.errors import ForecueError
from forecue.progress import Progress

_KEPT = 100
_STOPPING_S = 5
_MOST_AT_ONCE = 8


class Job(Reporter):
    def __init__(self) -> None:
        self.stage = "Getting ready"
        self.share: float | None = None
        self.error: str | None = None
        self.destination: str | None = None
        self.notice: str | None = None
        self.over, self.cancelled = Event(), Event()

    def begin(self, stage: str) -> None:
        self.stage = stage
        self.report(0, None)

    def progress(self, title: str) -> AbstractContextManager[Progress]:
        def report(done: float, total: float | None) -> None:
            self.stage = title
            self.report(done, total)

        return nullcontext(report)

    def warn(self, text: str) -> None:
        """The page that the job leads to shows it."""
        self.notice = f"{self.notice} {text}" if self.notice else text

    def report(self, done: float, total: float | None) -> None:
        """Also where a cancelled job stops."""
        if self.cancelled.is_set():
            raise ForecueError("The console was stopped before it had finished. Try again.")
        self.share = min(1, done / total) if total else None


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = Lock()

    def get(self, key: str) -> Job | None:
        return self._jobs.get(key)

    def run(self, key: str, work: Callable[[Job], str]) -> None:
        """``work`` returns the page to go to. Sent twice, a form has one key, and one job."""
        with self._lock:
            if key in self._jobs:
                return
            if sum(not each.over.is_set() for each in self._jobs.values()) >= _MOST_AT_ONCE:
                raise ForecueError("The console is busy. Try again when an upload has finished.")
            job = self._jobs[key] = Job()
            for old in [k for k, each in self._jobs.items() if each.over.is_set()][:-_KEPT]:
                del self._jobs[old]
        Thread(target=_work, args=(job, work), daemon=True).start()

    def close(self) -> None:
        """Stop them all. A thread that is inside torch when Python exits aborts the process."""
        jobs, deadline = list(self._jobs.values()), time.monotonic() + _STOPPING_S
        for job in jobs:
            job.cancelled.set()
        for job in jobs:
            job.over.wait(deadline - time.monotonic())


def _work(job: Job, work: Callable[[Job], str]) -> None:
    try:
        job.destination = work(job)
    except Exception as error:
        job.error = explained(error)
    finally:
        job.over.set()
