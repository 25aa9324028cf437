"""How much a few seconds of sound are like chest compressions, and at what rate.

Compressions are broad noise that repeats. So that other things with the same beat do not pass:

- A band's level is the median of its frequencies, which a monitor's tone does not move.
- A metronome's click rises once and dies away. A chest sounds again as it comes back up.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from forecue.speech.samples import RATE, Samples

FRAME = 512
HOP = 160
FRAMES_PER_S = RATE // HOP

Levels: TypeAlias = NDArray[np.float32]  # [frames, bands + 1] in dB; the last is the loudest tone

_TAPER = np.hanning(FRAME).astype(np.float32)
_BAND_EDGES_HZ = 60, 300, 600, 1000, 1500, 2100, 2800, 3600, 4600, 5800, 7000
_BANDS = [slice(*(round(hz * FRAME / RATE) for hz in band)) for band in pairwise(_BAND_EDGES_HZ)]
COLUMNS = len(_BANDS) + 1

_SHORTEST, _LONGEST = 37, 86  # frames in a beat: 160 to 70 a minute
_TREND = 21  # frames, over which a change of level is too slow to be a beat
_ATTACK = 4  # frames on each side of a beat's steepest rise
_FULL_RISE_DB = 3
_TONE_DB = 18  # a beep stands this far above every band
_HELD_DB = 8  # and lasts until it has fallen this far


@dataclass(frozen=True, slots=True)
class Beat:
    strength: float  # the correlation of each beat with the next, up to 1
    rate: float  # a minute
    rebound: float  # how far beats and bands agree on a second rise within the beat, up to 1


def band_levels(samples: Samples) -> Levels:
    frames = sliding_window_view(samples, FRAME)[::HOP]  # [frames, FRAME]
    spectrum = 20 * np.log10(np.abs(np.fft.rfft(frames * _TAPER)) + 1e-5)
    bands = [np.median(spectrum[:, band], axis=1) for band in _BANDS]
    tone = spectrum[:, _BANDS[1].start :].max(axis=1)
    return np.stack([*bands, tone], axis=1).astype(np.float32)


def beat_of(levels: Levels) -> Beat:
    bands = levels[:, :-1]
    swings = np.tanh(_smoothed(bands, 3) - _smoothed(bands, _TREND))  # a shout counts as 1 dB
    swings -= swings.mean(axis=0)  # [frames, bands]
    power = np.abs(np.fft.rfft(swings, 2 * len(swings), axis=0)) ** 2
    correlation = np.fft.irfft(power.sum(axis=1))  # [lags]
    correlation /= correlation[0] + 1
    lag = _SHORTEST + int(np.argmax(correlation[_SHORTEST:_LONGEST]))
    before, peak, after = correlation[lag - 1 : lag + 2]
    if peak <= max(before, after):
        return Beat(0, 0, 0)
    period = lag + (before - after) / (2 * (before - 2 * peak + after))  # a parabola's top
    return Beat(float(peak), float(60 * FRAMES_PER_S / period), _rebound(levels, period))


def _rebound(levels: Levels, period: float) -> float:
    """Look for a rise that the beats share, away from their start and from any beep."""
    starts = np.round(np.arange(0, len(levels) - period, period)).astype(int)
    beats = levels[starts[:, None] + np.arange(int(period))]  # [beats, frames, COLUMNS]
    typical = np.median(beats, axis=0)
    tone, level = typical[:, -1], typical[:, :-1].mean(axis=1)
    taken = (tone > typical[:, 1:-1].max(axis=1) + _TONE_DB) & (tone > tone.max() - _HELD_DB)
    taken[np.argmax(np.roll(level, -1) - np.roll(level, 1))] = True
    taken = np.any([np.roll(taken, by) for by in range(-_ATTACK, _ATTACK + 1)], axis=0)
    rises = np.roll(beats, -2, axis=1) - np.roll(beats, 2, axis=1)
    shared = np.tanh(rises[..., :-1] / _FULL_RISE_DB).mean(axis=(0, 2))  # [frames]
    return float(shared[~taken].max(initial=0))


def _smoothed(values: Levels, frames: int) -> Levels:
    """Return the mean of the ``frames`` around each one."""
    sums = np.pad(values, ((frames // 2 + 1, frames // 2), (0, 0)), "edge").cumsum(axis=0)
    return np.asarray((sums[frames:] - sums[:-frames]) / frames, np.float32)
