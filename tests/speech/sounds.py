"""Sounds to test and benchmark with, at 16 kHz unless a rate is given. All are seeded."""

import subprocess
from functools import cache

import numpy as np
from scipy.io import wavfile
from scipy.signal import lfilter, resample_poly

from forecue.packs.loading import load_bundled
from forecue.speech.samples import RATE
from tests.needs import program

HINTS = load_bundled("bradycardia").hints


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def tone(seconds, hertz=440, rate=RATE):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype("f4")


def noise(seconds, seed=0):
    """Hiss and the rumble of ventilation, with an RMS of 1."""
    white = np.random.default_rng(seed).standard_normal(round(seconds * RATE))
    mixed = white + 0.5 * lfilter([1], [1, -0.95], white)
    return (mixed / mixed.std()).astype(np.float32)


def beeps(seconds, seed=0):
    """A pulse oximeter's beat, and a ten-pulse alarm now and then, with an RMS of 1."""
    random = np.random.default_rng(seed)
    samples = silence(seconds + 5)

    def beep(at_s, hertz, harmonics):
        pulse = sum(tone(0.15, hertz * n) / n for n in range(1, harmonics + 1))
        start = int(at_s * RATE)
        samples[start : start + len(pulse)] += pulse * np.minimum(1, 4 * np.hanning(len(pulse)))

    for at_s in np.arange(0.1, seconds, random.uniform(0.5, 0.9)):
        beep(at_s, 880, harmonics=1)
    for at_s in np.arange(random.uniform(0, 8), seconds, 12):
        pitches = random.choice([262, 330, 392, 523, 660], size=5)
        for n, after_s in enumerate([0, 0.25, 0.5, 1, 1.25, 2.25, 2.5, 2.75, 3.25, 3.5]):
            beep(at_s + after_s, pitches[n % 5], harmonics=5)
    samples = samples[: round(seconds * RATE)]
    return samples / samples.std()


def in_a_noisy_room(samples, speech_rms, snr_db, seed=0):
    """Add noise and beeps in equal parts, together ``snr_db`` below the speech."""
    seconds = len(samples) / RATE
    room = noise(seconds, seed) + beeps(seconds, seed)
    return (samples + room / room.std() * speech_rms * 10 ** (-snr_db / 20)).astype(np.float32)


@cache
def spoken(text):
    """Return the text as espeak-ng says it, without the silence around it."""
    command = [program("espeak-ng"), "-v", "en-us", "-s", "150", "--stdout", text]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    rate, samples = int.from_bytes(wav[24:28], "little"), np.frombuffer(wav[44:], "<i2")
    return resample_poly(np.trim_zeros(samples) / 65536, RATE, rate).astype(np.float32)


def scene(seconds, lines):
    """Return a quiet room in which each of ``{start_s: text}`` is spoken."""
    samples = 0.001 * noise(seconds)
    for start_s, text in lines.items():
        start, line = round(start_s * RATE), spoken(text)
        samples[start : start + len(line)] += line
    return samples


def write_wav(path, samples, rate=RATE):
    """Write [samples] or [samples, channels] as 16-bit PCM, and return the path."""
    wavfile.write(path, rate, (np.clip(samples, -1, 1) * 32767).astype("<i2"))
    return path
