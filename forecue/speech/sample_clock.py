"""Keep a count of samples in step with real time, through lost sound and reconnections."""

from collections import deque

from forecue.speech.samples import RATE

_WINDOW_S = 1.0
_JITTER_S = 0.15
_LEAST_LOSS_S = 0.3


class SampleClock:
    """Says how many samples of silence must stand in for sound that never arrived."""

    def __init__(self, started_at: float) -> None:
        self._counted_to = started_at
        self._usual_lag_s = 0.0
        self._lags: deque[tuple[float, float]] = deque()

    def skip_to(self, now: float) -> int:
        """Count everything up to now as lost, and return its length."""
        return self._lose(now - self._counted_to - self._usual_lag_s)

    def count(self, length: int, arrived_at: float) -> int:
        """Count a block. Return the length of any loss that the driver did not report.

        Sound that is only late arrives in a rush and catches up. After a loss it arrives at its
        usual pace and stays behind. A slow change in the lag is the sound card's own drift.
        """
        self._counted_to += length / RATE
        self._lags.append((self._counted_to, arrived_at - self._counted_to))
        if self._counted_to - self._lags[0][0] < _WINDOW_S:
            return 0
        lags = [lag for _, lag in self._lags]
        self._lags.clear()
        if max(lags) - min(lags) > _JITTER_S:
            return 0
        if min(lags) - self._usual_lag_s >= _LEAST_LOSS_S:
            return self._lose(min(lags) - self._usual_lag_s)
        self._usual_lag_s = min(lags)
        return 0

    def _lose(self, seconds: float) -> int:
        length = max(0, round(seconds * RATE))
        self._counted_to += length / RATE
        self._lags.clear()
        return length
