"""This computer's microphones. Looking for one closes any that is open, so they take turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from forecue.errors import ForecueError
from forecue.speech.devices import choose_microphone, list_microphones
from forecue.speech.microphone import Microphone, measure_level

_TURN_S = 2
_SAMPLE_S = 0.4


class MicrophoneBusyError(ForecueError):
    def __init__(self) -> None:
        super().__init__(
            "This computer is already listening to a session. End that one first, "
            "or start this one without a microphone."
        )


class Microphones:
    def __init__(self) -> None:
        self._lock = Lock()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._lock.acquire(timeout=_TURN_S):
            raise MicrophoneBusyError
        try:
            yield
        finally:
            self._lock.release()

    def names(self) -> list[str]:
        """List them, the system's default first."""
        with self._turn():
            devices = list_microphones()
        return list(dict.fromkeys(d.name for d in (choose_microphone(None, devices), *devices)))

    def level(self, name: str) -> float:
        with self._turn():
            return measure_level(name, _SAMPLE_S)

    @contextmanager
    def taken(self, name: str) -> Iterator[Microphone]:
        """Keep one for a session. That it is gone is said now, before a model is loaded."""
        with self._turn():
            choose_microphone(name, list_microphones())
            yield Microphone(name)
