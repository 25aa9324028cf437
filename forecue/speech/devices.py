"""The computer's sound inputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from threading import RLock
from types import ModuleType

from forecue.errors import ForecueError

# PortAudio is one state for the whole process, and is not safe to call from two threads at once.
_lock = RLock()
_PATIENCE_S = 10
_users: set[object] = set()


@dataclass(frozen=True)
class InputDevice:
    number: int
    name: str
    rate: int
    channels: int
    is_default: bool


def portaudio() -> ModuleType:
    """Import sounddevice on first use, since the import fails where PortAudio is missing."""
    try:
        return import_module("sounddevice")
    except OSError:
        raise ForecueError(
            "A microphone needs the PortAudio library. "
            "Install it (on Debian and Ubuntu: apt install libportaudio2)."
        ) from None
    except Exception as error:  # PortAudioError, which a failed import leaves no way to name
        raise _not_starting(error) from None


def _not_starting(error: Exception | str) -> ForecueError:
    return ForecueError(
        f"The computer's sound system does not answer ({error}). Start it, and try again."
    )


@contextmanager
def alone_with_portaudio() -> Iterator[None]:
    if not _lock.acquire(timeout=_PATIENCE_S):
        raise _not_starting("a driver hangs")
    try:
        yield
    finally:
        _lock.release()


@contextmanager
def in_use() -> Iterator[None]:
    """Keep PortAudio from being restarted, which frees every open stream under its owner."""
    _users.add(user := object())
    try:
        yield
    finally:
        _users.remove(user)


def list_microphones() -> list[InputDevice]:
    """List the inputs. One that was plugged in since another was opened is not among them."""
    with alone_with_portaudio():
        sounddevice = portaudio()
        try:
            # PortAudio looks for devices only as it starts, and sounddevice has no public restart.
            if not _users:
                if sounddevice._initialized:
                    sounddevice._terminate()
                sounddevice._initialize()
            return _inputs(sounddevice)
        except (sounddevice.PortAudioError, UnicodeDecodeError) as error:
            raise _not_starting(error) from None


def _inputs(sounddevice: ModuleType) -> list[InputDevice]:
    return [
        InputDevice(
            number=found["index"],
            name=found["name"],
            rate=round(found["default_samplerate"]),
            channels=found["max_input_channels"],
            is_default=found["index"] == sounddevice.default.device["input"],
        )
        for found in sounddevice.query_devices()
        if found["max_input_channels"]
    ]


def choose_microphone(choice: str | int | None, devices: list[InputDevice]) -> InputDevice:
    """Pick by number, by name or by part of a name. ``None`` picks the system's default."""
    if not devices:
        raise ForecueError("No microphone was found. Plug one in, and allow forecue to use it.")
    wanted = str(choice).casefold()
    if choice is None:
        matches = [device for device in devices if device.is_default] or devices
    elif wanted.isdecimal():
        matches = [device for device in devices if device.number == int(wanted)]
    else:
        matches = [device for device in devices if wanted == device.name.casefold()]
        matches = matches or [device for device in devices if wanted in device.name.casefold()]
    # Windows lists one microphone several times under one name, once for each sound system.
    if choice is None or len({device.name for device in matches}) == 1:
        return matches[0]
    cause = "Several microphones match" if matches else "No microphone matches"
    offered = "; ".join(f"{device.number} ({device.name})" for device in matches or devices)
    raise ForecueError(f"{cause} '{choice}'. Choose one of: {offered}.")


class ChosenMicrophone:
    """Finds one microphone again. Plugged back in, it keeps its name and may get another number."""

    def __init__(self, choice: str | int | None) -> None:
        self._choice = choice
        self._name: str | None = None
        self._place = self._namesakes = 0

    def among(self, devices: list[InputDevice]) -> InputDevice:
        """While any of that name is missing, the one that is left may be another room's."""
        if self._choice is None:
            return choose_microphone(None, devices)
        if self._name is None:
            first = choose_microphone(self._choice, devices)
            named = [device for device in devices if device.name == first.name]
            self._name, self._place, self._namesakes = first.name, named.index(first), len(named)
        named = [device for device in devices if device.name == self._name]
        if len(named) < self._namesakes:
            raise ForecueError(f"The microphone '{self._name}' is gone. Plug it in again.")
        return named[self._place]
