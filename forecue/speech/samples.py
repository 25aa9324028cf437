"""The one form that sound takes inside forecue: 16 kHz, mono, float32."""

import math
from typing import TypeAlias

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16_000

Samples: TypeAlias = NDArray[np.float32]

_MIX_MEMORY_S = 2.0
_OPPOSED = -0.3


def silence(length: int) -> Samples:
    return np.zeros(length, np.float32)


def pcm16(samples: Samples) -> bytes:
    return np.clip(np.round(samples * 2**15), -(2**15), 2**15 - 1).astype("<i2").tobytes()


def as_saved(samples: Samples) -> Samples:
    """Round to 16 bits, so that what is heard live is exactly what its recording holds."""
    return np.frombuffer(pcm16(samples), "<i2").astype(np.float32) / np.float32(2**15)


def level_db(samples: Samples) -> float:
    """Return the RMS level in dB below full scale. Digital silence reads -100."""
    power = float(np.square(samples).sum()) / max(len(samples), 1)
    return 10 * math.log10(max(power, 1e-10))


class MonoConverter:
    """Converts a stream of frames of one rate, format and channel count."""

    def __init__(self) -> None:
        self._resampler = av.AudioResampler(format="flt", rate=RATE)
        self._covariance = np.zeros((1, 1))

    def convert(self, frame: av.AudioFrame | None) -> Samples:
        """Return the samples that are ready. ``None`` ends the stream and returns the rest."""
        mixed = [self._mix(resampled) for resampled in self._resampler.resample(frame)]
        return np.concatenate([silence(0), *mixed])

    def _mix(self, frame: av.AudioFrame) -> Samples:
        """Mix the channels. A plain mean would cancel a reversed one and dilute a lone one."""
        block = frame.to_ndarray().astype(np.float32).reshape(frame.samples, -1)
        block = np.nan_to_num(block, posinf=0, neginf=0)  # [samples, channels]
        if block.shape[1] == 1:
            return block[:, 0]
        kept = np.exp(-len(block) / RATE / _MIX_MEMORY_S)
        self._covariance = kept * self._covariance + block.T.astype(np.float64) @ block
        loudness = np.sqrt(self._covariance.diagonal()) + 1e-9
        # Not the loudest channel: two of equal loudness would keep swapping the mix's sign.
        reference = np.argmax(loudness >= loudness.max() / 2)
        correlation = self._covariance[reference] / (loudness * loudness[reference])
        weights = np.where(correlation < _OPPOSED, -1, 1) * loudness.max() / loudness.sum()
        return np.asarray(block @ weights, np.float32)
