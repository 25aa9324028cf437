"""Cut a stream of sound into utterances. Files and microphones both pass through here."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from forecue.speech.samples import Samples, silence
from forecue.speech.voice import FRAME, FRAME_S, LAG, VoiceDetector

# Below an even chance: a false start costs only a recognition, and a missed one loses an action.
_SPEECH = 0.35

# Lengths, in frames of 32 ms.
_SHORTEST = 3
_LEAD_IN = 10 + LAG
_LEAD_OUT = 4
_PAUSE = 14
_LONG = 160
_PAUSE_WHEN_LONG = 5
_LONGEST = 280


@dataclass(frozen=True)
class Utterance:
    """Speech from ``start_s`` to ``end_s``. The samples reach a little past both."""

    start_s: float
    end_s: float
    samples: Samples = field(compare=False, repr=False)


class Segmenter:
    """Ends an utterance at a pause. How the stream is divided into blocks makes no difference."""

    def __init__(self, start_s: float = 0, detect: Callable[[Samples], float] | None = None):
        self._origin_s = start_s
        self._detect = detect or VoiceDetector()
        self._remainder = silence(0)
        self._dropped = 0
        self._frames: list[Samples] = []
        self._chances: list[float] = []
        self._onset: int | None = None

    @property
    def settled_s(self) -> float:
        """No utterance still to come starts before this time."""
        return self._time_s(len(self._frames) if self._onset is None else self._onset)

    def feed(self, samples: Samples) -> list[Utterance]:
        """Take the next samples, and return the utterances that they complete."""
        waiting = np.concatenate([self._remainder, samples])
        whole = len(waiting) - len(waiting) % FRAME
        self._remainder = waiting[whole:]
        return [each for frame in waiting[:whole].reshape(-1, FRAME) for each in self._step(frame)]

    def likely_next(self) -> Utterance | None:
        """Return the utterance that ends next, unless the speaker goes on after this pause."""
        if self._onset is None or max(self._chances[-_LEAD_OUT:]) >= _SPEECH:
            return None
        return self._so_far(self._onset)

    def flush(self) -> list[Utterance]:
        """End the utterance under way, if there is one."""
        onset, self._onset = self._onset, None
        if onset is None or (utterance := self._so_far(onset)) is None:
            return []
        self._drop(len(utterance.samples) // FRAME - _LEAD_OUT)
        return [utterance]

    def _step(self, frame: Samples) -> list[Utterance]:
        self._frames.append(frame)
        self._chances.append(self._detect(frame))
        if self._onset is None:
            self._drop(len(self._frames) - 1 - _LEAD_IN)
            if self._chances[-1] >= _SPEECH:
                self._onset = len(self._frames) - 1
            return []
        length = len(self._frames) - self._onset
        pause = _PAUSE if length < _LONG else _PAUSE_WHEN_LONG
        if max(self._chances[-pause:]) < _SPEECH:
            return self.flush()
        return [self._cut(self._onset)] if length >= _LONGEST else []

    def _so_far(self, onset: int) -> Utterance | None:
        voiced = [at for at in range(onset, len(self._frames)) if self._chances[at] >= _SPEECH]
        if len(voiced) < _SHORTEST:
            return None
        return self._span(onset, voiced[-1] + 1, lead_out=_LEAD_OUT)

    def _cut(self, onset: int) -> Utterance:
        """Divide speech that never pauses at its quietest moment, most likely between words."""
        first = onset + _LONGEST // 2
        power = np.square(self._frames[first:]).mean(axis=1)
        quietest = first + 1 + int(np.convolve(power, np.ones(3), "valid").argmin())
        utterance = self._span(onset, quietest, lead_out=0)
        self._drop(quietest)
        self._onset = 0
        return utterance

    def _span(self, onset: int, end: int, *, lead_out: int) -> Utterance:
        samples = np.concatenate(self._frames[: end + lead_out])
        return Utterance(self._time_s(onset), self._time_s(end), samples)

    def _drop(self, count: int) -> None:
        if count > 0:
            del self._frames[:count], self._chances[:count]
            self._dropped += count

    def _time_s(self, frame: int) -> float:
        return round(self._origin_s + max(0, self._dropped + frame - LAG) * FRAME_S, 3)
