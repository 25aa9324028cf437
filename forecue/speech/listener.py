"""Listen to a room: one thread captures and segments, another recognises, and neither waits."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Protocol, Self, TypeAlias

from forecue.procedure.events import CompressionsChanged, MicrophoneState, SpeechHeard
from forecue.speech.compressions import CompressionDetector
from forecue.speech.microphone import Sound
from forecue.speech.notices import HeardUpTo, Notice
from forecue.speech.recognizers import Recognizer
from forecue.speech.recording import Recording
from forecue.speech.samples import RATE, Samples, as_saved, level_db, silence
from forecue.speech.transcription import recognize
from forecue.speech.utterances import Segmenter, Utterance

Heard: TypeAlias = SpeechHeard | CompressionsChanged | Notice | HeardUpTo

_WATERMARK_STEP_S = 0.25
_BEHIND_S = 10
_LEVEL_FALL_DB_PER_S = 60
_DRIVER_PATIENCE_S = 3


class SoundSource(Protocol):
    def open(self) -> None: ...
    def read(self) -> Iterator[Sound | MicrophoneState]: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class _Likely:
    """An utterance to recognise during the pause that will probably end it."""

    utterance: Utterance


_InTurn: TypeAlias = HeardUpTo | CompressionsChanged  # passed on after the words before them


class Listener:
    """A context manager. Capture starts before the model loads, so the first words are kept.

    The clock starts at ``start_s``, or at the end of the recording being resumed if that is later.
    """

    def __init__(
        self,
        source: SoundSource,
        load_recognizer: Callable[[], Recognizer],
        *,
        start_s: float = 0,
        save_to: Path | None = None,
    ) -> None:
        self.level = level_db(silence(0))
        self._source, self._load_recognizer = source, load_recognizer
        self._start_s, self._save_to = start_s, save_to
        self._recording: Recording | None = None
        self._captured = 0
        self._deaf_until = -math.inf
        self._was_deaf = False
        self._work: SimpleQueue[Utterance | _Likely | _InTurn | None] = SimpleQueue()
        self._heard: SimpleQueue[Heard | Exception] = SimpleQueue()
        self._failure: Exception | None = None
        self._stopping, self._abandoned = Event(), Event()

    def __enter__(self) -> Self:
        with ExitStack() as undo:
            self._source.open()
            undo.callback(self._source.close)
            if self._save_to:
                self._recording = Recording(self._save_to)
                self._recording.extend_to(self._start_s)
                self._start_s = self._recording.duration_s
            undo.pop_all()
            self._capturing = self._spawn(self._capture)
            undo.callback(self._end_capture)
            recognizer = self._load_recognizer()
            self._recognizing = self._spawn(lambda: self._recognize(recognizer))
            undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._abandoned.set()
        self._finish()

    @property
    def now_s(self) -> float:
        """The session's clock: how far sound has been captured."""
        return self._start_s + self._captured / RATE

    @property
    def paused(self) -> bool:
        return self._deaf_until == math.inf

    def pause(self) -> None:
        """Hear and save silence in place of the room. The clock runs on."""
        self._deaf_until = math.inf

    def resume(self) -> None:
        self._deaf_until = min(self._deaf_until, time.monotonic())

    def poll(self, timeout: float) -> list[Heard]:
        """Wait up to ``timeout`` seconds for anything new, and return all of it in order."""
        items: list[Heard] = []
        with suppress(Empty):
            while not self._failure:
                item = self._heard.get(timeout=0 if items else timeout)
                if isinstance(item, Exception):
                    self._failure = item
                else:
                    items.append(item)
        if self._failure and not items:
            raise self._failure
        return items

    def stop(self) -> list[Heard]:
        """Close the microphone, recognise what is left, and return all that was not yet polled."""
        self._finish()
        return self.poll(0)

    def _finish(self) -> None:
        self._end_capture()
        self._recognizing.join()

    def _end_capture(self) -> None:
        self._stopping.set()
        # A sound driver can hang for good once its device has gone.
        self._capturing.join(_DRIVER_PATIENCE_S)
        self._work.put(None)

    def _spawn(self, work: Callable[[], None]) -> Thread:
        def run() -> None:
            try:
                work()
            except Exception as error:
                self._heard.put(error)

        thread = Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _capture(self) -> None:
        segmenter, detector = Segmenter(self._start_s), CompressionDetector(self._start_s)
        announced_s, guessed = self._start_s, None
        try:
            for samples in self._room():
                for item in segmenter.feed(samples) + detector.feed(samples):
                    self._work.put(item)
                if (likely := segmenter.likely_next()) and likely != guessed:
                    self._work.put(_Likely(guessed := likely))
                if segmenter.settled_s >= announced_s + _WATERMARK_STEP_S:
                    self._work.put(HeardUpTo(announced_s := segmenter.settled_s))
            for item in segmenter.flush() + detector.flush():
                self._work.put(item)
            self._work.put(HeardUpTo(round(self.now_s, 3)))
        finally:
            self._close_recording()
            self._source.close()

    def _room(self) -> Iterator[Samples]:
        while not self._stopping.is_set():
            for item in self._source.read():
                if isinstance(item, Sound):
                    yield self._admit(item)
                else:
                    self._notify(item)

    def _admit(self, sound: Sound) -> Samples:
        deaf = sound.began_at < self._deaf_until
        if deaf != self._was_deaf:
            self._was_deaf = deaf
            self._notify("paused" if deaf else "resumed")
        samples = silence(len(sound.samples)) if deaf else as_saved(sound.samples)
        if self._recording:
            try:
                self._recording.write(samples)
            except OSError:
                self._close_recording()
                self._notify("not_saved")
        self._captured += len(samples)
        self.level = max(level_db(samples), self.level - _LEVEL_FALL_DB_PER_S * len(samples) / RATE)
        return samples

    def _close_recording(self) -> None:
        recording, self._recording = self._recording, None
        if recording:
            with suppress(OSError):  # A full disk must not end the session.
                recording.close()

    def _recognize(self, recognizer: Recognizer) -> None:
        latest: Utterance | None = None
        words: list[SpeechHeard] = []
        was_behind = False
        while (item := self._work.get()) and not self._abandoned.is_set():
            if isinstance(item, _InTurn):
                self._heard.put(item)
            elif isinstance(item, _Likely):
                if self._work.empty():
                    latest, words = item.utterance, list(recognize([item.utterance], recognizer))
            else:
                for event in words if item == latest else recognize([item], recognizer):
                    self._heard.put(event)
                behind = self.now_s - item.end_s > _BEHIND_S
                if behind and not was_behind:
                    self._notify("behind")
                was_behind = behind

    def _notify(self, kind: MicrophoneState) -> None:
        self._heard.put(Notice(kind, round(self.now_s, 3)))
