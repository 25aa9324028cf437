"""Find bouts of chest compressions in a stream of sound."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from forecue.procedure.events import CompressionsChanged
from forecue.speech.beats import COLUMNS, FRAME, FRAMES_PER_S, HOP, Beat, band_levels, beat_of
from forecue.speech.samples import RATE, Samples, silence

_WINDOW_S = 3
_STEP_S = 0.25
_STEP = round(_STEP_S * RATE)
_FAINT = 0.14  # the strength that carries a bout on
_CLEAR = 0.2  # and that which is evidence for one
_LEAST_REBOUND = 0.22
_CLEAR_REBOUND = 0.4
_CLEAR_STEPS = 10  # within the last _RECENT_STEPS, before a bout is believed
_RECENT_STEPS = 20
_SAME_RATE = 0.08
_LONGEST_LAPSE_S = 2


@dataclass(slots=True)
class _Run:
    """Steps that share a beat."""

    start_s: float
    end_s: float
    recent: deque[Beat] = field(default_factory=lambda: deque(maxlen=_RECENT_STEPS))
    rates: float = 0  # their sum
    steps: int = 0
    believed: bool = False

    def has_the_rate_of(self, beat: Beat) -> bool:
        return abs(beat.rate / median(each.rate for each in self.recent) - 1) <= _SAME_RATE

    def add(self, beat: Beat, time_s: float) -> None:
        self.recent.append(beat)
        self.end_s, self.rates, self.steps = time_s, self.rates + beat.rate, self.steps + 1


class CompressionDetector:
    """Tells of a bout a few seconds after it starts and stops, with the times when it did."""

    def __init__(self, start_s: float = 0) -> None:
        self._pending = silence(0)
        self._levels = np.zeros((0, COLUMNS), np.float32)
        self._start_s = self._heard_s = start_s
        self._run: _Run | None = None

    def feed(self, samples: Samples) -> list[CompressionsChanged]:
        self._pending = np.concatenate([self._pending, samples])
        changes: list[CompressionsChanged] = []
        while len(self._pending) >= (needed := _STEP + FRAME - HOP):
            levels = np.concatenate([self._levels, band_levels(self._pending[:needed])])
            self._levels = levels[-_WINDOW_S * FRAMES_PER_S :]
            self._pending, self._heard_s = self._pending[_STEP:], self._heard_s + _STEP_S
            if len(self._levels) == _WINDOW_S * FRAMES_PER_S:
                changes += self._step(beat_of(self._levels), self._heard_s - _WINDOW_S / 2)
        return changes

    def flush(self) -> list[CompressionsChanged]:
        """End the stream. A bout that was still going on stops here."""
        if self._run and self._run.end_s == self._heard_s - _WINDOW_S / 2:
            self._run.end_s = self._heard_s
        return list(self._stop())

    def _step(self, beat: Beat, time_s: float) -> Iterator[CompressionsChanged]:
        if self._run and time_s - self._run.end_s > _LONGEST_LAPSE_S:
            yield from self._stop()
        if beat.strength < _FAINT or beat.rebound < _LEAST_REBOUND:
            return
        run = self._run
        if run and not run.has_the_rate_of(beat):
            if not run.believed and beat.strength > max(each.strength for each in run.recent):
                run = None
            elif not (run.believed and _is_clear(beat)):  # another rescuer has taken over
                return
        if run is None:
            first = time_s < self._start_s + (_WINDOW_S + _STEP_S) / 2
            run = self._run = _Run(self._start_s if first else time_s, time_s)
        run.add(beat, time_s)
        if not run.believed and sum(map(_is_clear, run.recent)) >= _CLEAR_STEPS:
            run.believed = True
            start_s = round(run.start_s, 3)
            yield CompressionsChanged(time_s=start_s, state="started", source="microphone")

    def _stop(self) -> Iterator[CompressionsChanged]:
        run, self._run = self._run, None
        if run and run.believed:
            end_s, rate = round(run.end_s, 3), round(run.rates / run.steps, 1)
            yield CompressionsChanged(time_s=end_s, state="stopped", source="microphone", rate=rate)


def find_compressions(blocks: Iterable[Samples]) -> Iterator[CompressionsChanged]:
    detector = CompressionDetector()
    for block in blocks:
        yield from detector.feed(block)
    yield from detector.flush()


def _is_clear(beat: Beat) -> bool:
    return beat.strength >= _CLEAR and beat.rebound >= _CLEAR_REBOUND
