"""Speak a subtitle file with the piper voices, over room noise and monitor beeps.

    python -m benchmarks.voicing SESSION.vtt OUT.wav [--snr 10]

Needs ``piper-tts``, which is a tool for benchmarks and no dependency of forecue.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy.signal import resample_poly

from forecue.formats.recordings import read_recording
from tests.speech.sounds import RATE, in_a_noisy_room, write_wav

VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
    "en/en_GB/cori/high/en_GB-cori-high",
)
SPEECH_RMS = 0.06
TURN_GAP_S = 0.3


@cache
def voice(number):
    name = VOICES[number % len(VOICES)]
    files = [hf_hub_download("rhasspy/piper-voices", name + end) for end in (".onnx", ".onnx.json")]
    return PiperVoice.load(*files)


def say(text, speaker):
    """Return one line at 16 kHz, at the same loudness whichever voice speaks it."""
    speaking = voice(speaker % len(VOICES))
    between = np.zeros(speaking.config.sample_rate // 5, np.float32)
    sentences = [chunk.audio_float_array for chunk in speaking.synthesize(text)]
    samples = np.concatenate([part for sentence in sentences for part in (between, sentence)][1:])
    samples = resample_poly(samples, RATE, speaking.config.sample_rate)
    return (samples * SPEECH_RMS / samples.std()).astype(np.float32)


def voice_session(subtitles, snr_db=10):
    """Return the session as sound. A line starts at its cue, or when the last one has ended."""
    speakers, pieces, length = {}, [], 0
    for cue in read_recording(subtitles):
        line = say(cue.text, speakers.setdefault(cue.speaker, len(speakers)))
        wait = max(int(cue.time_s * RATE) - length, int(TURN_GAP_S * RATE))
        pieces += [np.zeros(wait, np.float32), line]
        length += wait + len(line)
    spoken = np.concatenate([*pieces, np.zeros(2 * RATE, np.float32)])
    return in_a_noisy_room(spoken, SPEECH_RMS, snr_db)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subtitles", type=Path)
    parser.add_argument("wav", type=Path)
    parser.add_argument("--snr", type=float, default=10, help="speech over noise and beeps, dB")
    arguments = parser.parse_args()
    write_wav(arguments.wav, voice_session(arguments.subtitles, arguments.snr))
