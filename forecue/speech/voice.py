"""Voice detection: the Silero VAD network (MIT licence), run in NumPy on its makers' weights.

The ``silero-vad`` package is not imported. Its default loader needs TorchScript, which torch has
dropped, and importing it loads torch and limits the whole process to one thread.
"""

from collections import deque
from functools import cache
from importlib.metadata import distribution

import numpy as np
from safetensors.numpy import load_file
from scipy.ndimage import median_filter

from forecue.speech.samples import RATE, Samples, silence

FRAME = 512
FRAME_S = FRAME / RATE
LAG = 3

_CONTEXT = 64
_STFT_WINDOWS = np.pad(np.arange(_CONTEXT + FRAME), (0, _CONTEXT), "reflect")[
    128 * np.arange(4)[:, None] + np.arange(256)
]
_STRIDES = {"conv1": 1, "conv2": 2, "conv3": 2, "conv4": 1}

_TAPER = np.sqrt(np.hanning((LAG + 1) * FRAME + 1)[:-1])
_TALLEST_LINE = 4
_BINS_AROUND = 31

_GAIN_MEMORY_S = 10.0
_LOUD_FRAME_RMS = 0.15
_MOST_GAIN = 300.0


@cache
def _weights() -> dict[str, Samples]:
    path = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k.safetensors")
    return load_file(str(path))


def _sigmoid(x: Samples) -> Samples:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * x))


class SileroNetwork:
    """A spectrogram, four convolutions and an LSTM cell that remembers earlier frames."""

    def __init__(self) -> None:
        self._context = silence(_CONTEXT)
        self._hidden = self._cell = silence(128)

    def __call__(self, frame: Samples) -> float:
        w = _weights()
        windows = np.concatenate([self._context, frame])[_STFT_WINDOWS]  # [4, 256]
        self._context = frame[-_CONTEXT:]
        x = np.hypot(*np.split(windows @ w["stft_conv.weight"][:, 0].T, 2, axis=1))  # [4, 129]
        for name, stride in _STRIDES.items():
            padded = np.zeros((len(x) + 2, x.shape[1]), np.float32)
            padded[1:-1] = x
            taps = np.array([padded[t : t + 3].T.ravel() for t in range(0, len(x), stride)])
            kernel = w[f"{name}.weight"].reshape(-1, taps.shape[1])
            x = np.maximum(taps @ kernel.T + w[f"{name}.bias"], 0)  # [4, 128] down to [1, 128]
        gates = w["lstm_cell.weight_ih"] @ x[0] + w["lstm_cell.bias_ih"]
        gates += w["lstm_cell.weight_hh"] @ self._hidden + w["lstm_cell.bias_hh"]
        admit, keep, candidate, show = gates.reshape(4, -1)
        self._cell = _sigmoid(keep) * self._cell + _sigmoid(admit) * np.tanh(candidate)
        self._hidden = _sigmoid(show) * np.tanh(self._cell)
        logit = w["final_conv.weight"].ravel() @ np.maximum(self._hidden, 0) + w["final_conv.bias"]
        return float(_sigmoid(logit)[0])


class BeepFilter:
    """Flattens steady tones, which the network takes for vowels. Its output is ``LAG`` frames late.

    Over an eighth of a second a beep is one sharp line in the spectrum, where a voice's pitch
    wanders. The further a line stands above the level around it, the lower it is pushed.
    """

    def __init__(self) -> None:
        self._recent = silence(len(_TAPER))
        self._output = silence(len(_TAPER))

    def __call__(self, frame: Samples) -> Samples:
        self._recent = np.concatenate([self._recent[FRAME:], frame])
        spectrum = np.fft.rfft(self._recent * _TAPER)
        heights = np.abs(spectrum) + 1e-9
        ceiling = _TALLEST_LINE * median_filter(heights, _BINS_AROUND)
        spectrum *= np.minimum(1, ceiling / heights) ** 2
        self._output = np.concatenate([self._output[FRAME:], silence(FRAME)])
        self._output += np.fft.irfft(spectrum) * _TAPER * (2 / (LAG + 1))
        return self._output[:FRAME]


class VoiceDetector:
    """Takes each frame in turn, and returns the chance that ``LAG`` frames earlier was speech."""

    def __init__(self) -> None:
        self._without_beeps = BeepFilter()
        self._network = SileroNetwork()
        self._levels: deque[float] = deque(maxlen=round(_GAIN_MEMORY_S / FRAME_S))

    def __call__(self, frame: Samples) -> float:
        # The network misses quiet speech, so the loudest recent frame is raised to a set level.
        self._levels.append(float(frame.std()))
        gain = _LOUD_FRAME_RMS / max(*self._levels, _LOUD_FRAME_RMS / _MOST_GAIN)
        return self._network(self._without_beeps(frame) * max(gain, 1))
