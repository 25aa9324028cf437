"""The sound of compressions, and of other things with their beat."""

import numpy as np
from scipy.signal import fftconvolve

from tests.speech.sounds import RATE, noise, tone


def thud(seed, seconds=0.15):
    return noise(seconds, seed) * np.exp(-np.linspace(0, 5, round(seconds * RATE)))


def compressions(seconds, bouts, rate=110):
    """Return a quiet room with a push and a softer release, a little uneven, in each bout."""
    random, samples = np.random.default_rng(0), 0.002 * noise(seconds + 1)
    for start_s, end_s in bouts:
        for at_s in np.arange(start_s, end_s, 60 / rate):
            for after_s, level in ((0.02, 0.1), (27 / rate, 0.04)):
                at = round((at_s + after_s + random.uniform(-0.01, 0.01)) * RATE)
                sound = level * thud(random.integers(1000))
                samples[at : at + len(sound)] += sound
    return samples[: round(seconds * RATE)]


MACHINES = {
    "beep": 0.5 * tone(0.1, 880),
    "low beep": 0.5 * tone(0.15, 440),
    "buzzer": 0.2 * np.sign(tone(0.15, 500)),
    "click": 0.3 * thud(1, 0.02),
    "wood block": tone(0.05, 1500) * np.exp(-np.linspace(0, 6, round(0.05 * RATE))),
}


def machine(name, seconds, *, echoing, rate=110):
    sound, samples = MACHINES[name], np.zeros(round((seconds + 1) * RATE))
    for at in np.arange(0, seconds * RATE, 60 / rate * RATE).astype(int):
        samples[at : at + len(sound)] += sound
    if echoing:
        room = thud(2, 0.5)
        samples = fftconvolve(samples, room / np.linalg.norm(room))
    return (samples[: round(seconds * RATE)] + 0.002 * noise(seconds)).astype(np.float32)
