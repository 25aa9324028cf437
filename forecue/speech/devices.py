"""The computer's sound inputs."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from forecue.errors import ForecueError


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


def list_microphones() -> list[InputDevice]:
    """Look for inputs afresh. This closes any that are open, so do not call it while listening."""
    sounddevice = portaudio()
    # PortAudio looks for devices only as it starts, and sounddevice has no public restart.
    sounddevice._terminate()
    sounddevice._initialize()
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
