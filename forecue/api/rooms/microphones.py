"""This computer's microphones."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from forecue.errors import ForecueError
from forecue.speech.devices import choose_microphone, list_microphones
from forecue.speech.microphone import Microphone, measure_level

_SAMPLE_S = 0.4
# The names under which Linux and Windows offer whichever microphone is the default.
_ALIASES = re.compile(
    r"(sys)?default$|pulse$|pipewire$|Microsoft Sound Mapper|Primary Sound Capture"
)
_WINDOWS_CUTS_AT = 31  # characters, in the oldest of its lists


class Microphones:
    """Each serves one session at a time, or one team would be heard under another's consent."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._lock = Lock()

    def names(self) -> list[str]:
        """List them, the system's default first."""
        devices = list_microphones()
        return list(dict.fromkeys(d.name for d in (choose_microphone(None, devices), *devices)))

    def level(self, choice: str) -> float:
        return measure_level(self._free(choice), _SAMPLE_S)

    @contextmanager
    def taken(self, choice: str) -> Iterator[Microphone]:
        """Keep one for a session. That it is gone is said now, before a model is loaded."""
        with self._lock:
            self._taken.add(name := self._free(choice))
        try:
            yield Microphone(name)
        finally:
            self._taken.discard(name)

    def _free(self, choice: str) -> str:
        name = choose_microphone(choice, list_microphones()).name
        if name in self._taken:
            raise ForecueError(
                f"The microphone '{name}' is already listening to a session. "
                "End that one under Rooms, or choose another microphone."
            )
        if other := next((each for each in {*self._taken} if _may_be_one(name, each)), None):
            raise ForecueError(
                f"'{name}' may be the microphone that is already listening to a session as "
                f"'{other}'. To run two rooms, choose each microphone by its own full name."
            )
        return name


def _may_be_one(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    is_cut = len(short) == _WINDOWS_CUTS_AT and long.startswith(short)
    return is_cut or any(map(_ALIASES.match, (first, second)))
