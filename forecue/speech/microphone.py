"""A microphone as an unbroken stream of sound: whatever is lost becomes silence and a notice."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import av
import numpy as np

from forecue.errors import ForecueError
from forecue.procedure.events import MicrophoneState
from forecue.speech.devices import (
    ChosenMicrophone,
    alone_with_portaudio,
    in_use,
    list_microphones,
    portaudio,
)
from forecue.speech.sample_clock import SampleClock
from forecue.speech.samples import RATE, MonoConverter, Samples, level_db, silence

_BLOCK_S = 0.02
_DRIVER_BUFFER_S = 0.1
_WAIT_S = 0.1
# Counted in waits, not seconds, so that a stall of this whole process is not taken for a fault.
_WAITS_BEFORE_REOPENING = 20
_WAITS_BETWEEN_ATTEMPTS = 5
_SILENT_AFTER_S = 5


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Samples
    began_at: float  # by time.monotonic


@dataclass(frozen=True, eq=False)
class _Block:
    channels: Samples  # [samples, channels]
    arrived_at: float
    follows_a_loss: bool
    rate: int
    converter: MonoConverter  # one for each time the device is opened


class Microphone:
    """``choice`` is a device's number or part of its name, or ``None`` for the default."""

    def __init__(self, choice: str | int | None = None) -> None:
        self._chosen = ChosenMicrophone(choice)
        self._stream: Any = None
        self._using = ExitStack()
        self._blocks: SimpleQueue[_Block] = SimpleQueue()
        self._converter: MonoConverter | None = None
        self._reconnecting: Thread | None = None
        self._trouble: MicrophoneState | None = None
        self._waits = 0
        self._flat = 0

    def open(self) -> None:
        self._connect()
        self._clock = SampleClock(time.monotonic())

    def close(self) -> None:
        if self._reconnecting:
            self._reconnecting.join()
        self._disconnect()

    def read(self) -> Iterator[Sound | MicrophoneState]:
        """Wait a moment, and yield all that has arrived."""
        try:
            first = self._blocks.get(timeout=_WAIT_S)
        except Empty:
            yield from self._starve()
            return
        self._waits = 0
        for block in [first, *(self._blocks.get() for _ in range(self._blocks.qsize()))]:
            yield from self._receive(block)

    def _connect(self) -> None:
        with alone_with_portaudio():
            self._open_stream()

    def _open_stream(self) -> None:
        sounddevice = portaudio()
        self.device = self._chosen.among(list_microphones())
        rate, converter = self.device.rate, MonoConverter()

        def arrive(channels: Samples, _length: int, _time: object, status: Any) -> None:
            now = time.monotonic()
            self._blocks.put(_Block(channels.copy(), now, status.input_overflow, rate, converter))

        self._using.enter_context(in_use())
        try:
            self._stream = sounddevice.InputStream(
                device=self.device.number,
                samplerate=rate,  # Many USB microphones refuse any rate but their own.
                channels=min(2, self.device.channels),
                blocksize=round(_BLOCK_S * rate),
                latency=_DRIVER_BUFFER_S,
                callback=arrive,
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            self._disconnect()
            raise ForecueError(
                f"The microphone '{self.device.name}' cannot be opened ({error.args[0]}). "
                "Close other programs that use it, or choose another."
            ) from None

    def _disconnect(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.abort()  # This may hang once the device has gone, so it holds no lock.
            with suppress(ForecueError), alone_with_portaudio():
                stream.close()
        self._using.close()

    def _reconnect(self) -> None:
        self._disconnect()
        with suppress(ForecueError):
            self._connect()

    def _receive(self, block: _Block) -> Iterator[Sound | MicrophoneState]:
        layout = "mono" if block.channels.shape[1] == 1 else "stereo"
        frame = av.AudioFrame.from_ndarray(block.channels.reshape(1, -1), "flt", layout)
        frame.sample_rate = block.rate
        samples = block.converter.convert(frame)
        began_at = block.arrived_at - _BLOCK_S
        if block.follows_a_loss:
            yield "overrun"
        if block.follows_a_loss or block.converter is not self._converter:
            yield from _gap(self._clock.skip_to(began_at))
            self._converter = block.converter
        yield from self._watch(block.channels)
        yield Sound(samples, began_at - _DRIVER_BUFFER_S)
        if lost := self._clock.count(len(samples), block.arrived_at):
            yield "overrun"
            yield from _gap(lost)

    def _watch(self, channels: Samples) -> Iterator[MicrophoneState]:
        """A working microphone always picks up some noise. A muted one gives one value."""
        self._flat = 0 if np.ptp(channels, axis=0).any() else self._flat + 1
        if self._trouble == "unplugged" or (self._trouble and not self._flat):
            self._trouble, self._flat = None, 0
            yield "restored"
        elif not self._trouble and self._flat * _BLOCK_S >= _SILENT_AFTER_S:
            self._trouble = "silent"
            yield "silent"

    def _starve(self) -> Iterator[Sound | MicrophoneState]:
        self._waits += 1
        if self._waits < _WAITS_BEFORE_REOPENING:
            return
        if self._trouble != "unplugged":
            self._trouble = "unplugged"
            yield "unplugged"
        yield from _gap(self._clock.skip_to(time.monotonic()))
        # A device that has just been opened gets the longer wait, as some are slow to start.
        patience = _WAITS_BETWEEN_ATTEMPTS if self._stream is None else _WAITS_BEFORE_REOPENING
        busy = self._reconnecting and self._reconnecting.is_alive()
        if self._waits % patience == 0 and not busy:
            # On a thread of its own, because a driver that hangs must not stop the clock.
            self._reconnecting = Thread(target=self._reconnect, daemon=True)
            self._reconnecting.start()


def _gap(length: int) -> Iterator[Sound]:
    for start in range(0, length, RATE):
        yield Sound(silence(min(RATE, length - start)), time.monotonic())


def measure_level(choice: str | int | None = None, seconds: float = 1) -> float:
    """Listen briefly, and return the level in dB below full scale: -100 if nothing came."""
    heard = [silence(0)]
    with closing(Microphone(choice)) as microphone:
        microphone.open()
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            heard += [item.samples for item in microphone.read() if isinstance(item, Sound)]
    return level_db(np.concatenate(heard))
