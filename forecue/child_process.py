"""Calls functions in a second Python process: work that may crash, hang or hold Python's lock.

A call and its answer each travel as one pickle through a pipe, so no argument shows on a command
line. The child ends when that pipe closes, and so never outlives its parent by more than one call.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Timer
from typing import IO, Any, TypeVar, TypeVarTuple

from forecue.errors import ForecueError

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

# Ctrl-C is for the parent: it ends a live session, which still wants the child's answer.
if sys.platform == "win32":
    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OWN_GROUP: dict[str, Any] = {"start_new_session": True}


class ChildStoppedError(Exception):
    """The child died, ran out of time or was closed before it answered."""


class ChildFailedError(Exception):
    """The function raised. This holds only the exception's type, as its text can quote a record."""


class ChildProcess:
    """Make calls from one thread. The first starts the process, as does the first after a stop."""

    def __init__(self, **environment: str) -> None:
        self._environment = environment
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = Lock()

    def call(
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments, timeout_s: float
    ) -> Result:
        """Return the result of a module's function. Its ``ForecueError`` is raised again here."""
        process = self._running()
        assert process.stdin is not None
        assert process.stdout is not None
        watchdog = Timer(timeout_s, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            _send((function, arguments), process.stdin)
            answer: Result | ForecueError | ChildFailedError = pickle.load(process.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            _stop(process)
            raise ChildStoppedError from None
        except BaseException:  # such as Ctrl-C: the next call must not get this one's answer
            _stop(process)
            raise
        finally:
            watchdog.cancel()
        if isinstance(answer, ForecueError | ChildFailedError):
            raise answer
        return answer

    def close(self) -> None:
        """Stop the process for good. Any thread may call this."""
        with self._lock:
            self._closed = True
            if self._process:
                _stop(self._process)

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise ChildStoppedError
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | self._environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    **_OWN_GROUP,
                )
            return self._process


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:  # leaving it closes the pipes, which may hold half a call
        process.wait()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing that a library prints is taken for an answer
    while True:
        function, arguments = pickle.load(sys.stdin.buffer)  # EOFError ends the process
        try:
            answer = function(*arguments)
        except ForecueError as error:
            answer = ForecueError(str(error))
        except BaseException as error:  # a panic in a Rust library is no Exception
            answer = ChildFailedError(type(error).__name__)
        _send(answer, answers)
