"""The Whisper recogniser."""

import math
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from forecue.devices import torch_device, torch_threads
from forecue.errors import ForecueError
from forecue.settings import Device
from forecue.speech.guards import letters, reconcile, without_loops
from forecue.speech.model_files import damaged
from forecue.speech.samples import RATE, Samples, silence
from forecue.speech.whisper_decoding import Decoded, GreedyDecoder
from forecue.speech.whisper_network import WhisperNetwork

# Whisper takes the prompt for earlier speech, so short calls in it help as much as rare words do.
# It never says "shock delivered", and never ends in a list that Whisper would continue.
_PROMPT = "We use {terms}. It's in. Given. Done. Delivered. {calls} Okay."
_MOST_HINT_TOKENS = 180  # Whisper was trained on prompts of up to 223 tokens.

_SHORTEST_WINDOW_S = 10
_LONGEST_WINDOW_S = 30
_PEAK = 0.5


class WhisperRecognizer:
    """Reads each utterance twice: without the prompt to learn what was said, with it to spell."""

    def __init__(
        self, folder: Path, *, device: Device, hints: Sequence[str], threads: int | None = None
    ) -> None:
        # Threads that compete for a core lose at every small step, so only the few large steps
        # use every core, and the rest leave half free.
        cores = _usable_cores()
        self._threads = threads or min(8, max(1, cores // 2))
        self._widely = partial(torch_threads, threads or min(8, cores))
        place, precision = _hardware(device)
        try:
            with torch_threads(self._threads), torch.inference_mode():
                self._network = WhisperNetwork(folder, place, precision)
                self._decoder = GreedyDecoder(folder, self._network, self._widely)
                self._decoder.decode(self._network.listen(silence(RATE), 1), [], most_tokens=1)
        except torch.OutOfMemoryError:
            raise ForecueError(
                "The speech model does not fit on the GPU. "
                "Choose a smaller one, or set FORECUE_DEVICE=cpu."
            ) from None
        except Exception as error:  # The tokenizers library raises nothing more exact.
            raise damaged(folder, "Whisper") from error
        kept: list[str] = []
        for hint in hints:
            if len(self._decoder.prompt(", ".join([*kept, hint]))) <= _MOST_HINT_TOKENS:
                kept.append(hint)
        terms = ", ".join(hint for hint in kept if not hint.endswith(".")) or "these"
        calls = " ".join(hint for hint in kept if hint.endswith("."))
        self._prompt = self._decoder.prompt(_PROMPT.format(terms=terms, calls=calls))
        self._terms = {letters(word) for hint in kept for word in hint.split()}

    def transcribe(self, samples: Samples) -> str:
        if not samples.any():
            return ""
        seconds = len(samples) / RATE
        # When speech fills most of the window, Whisper repeats itself.
        window_s = min(max(_SHORTEST_WINDOW_S, math.ceil(2 * seconds)), _LONGEST_WINDOW_S)
        most_tokens = 12 + math.ceil(6 * seconds)
        levelled = samples * (_PEAK / abs(samples).max())
        with torch_threads(self._threads), torch.inference_mode():
            # A reading that never ends is a loop, which the full window usually cures.
            for each_window_s in (window_s, _LONGEST_WINDOW_S):
                with self._widely():
                    sound = self._network.listen(levelled, each_window_s)
                plain = self._decoder.decode(sound, [], most_tokens)
                if not _is_speech(plain):
                    return ""
                if plain.finished:
                    break
            prompted = self._decoder.decode(sound, self._prompt, most_tokens, plain.tokens)
        text = without_loops(plain.text)
        if _is_sure(prompted):
            return reconcile(without_loops(prompted.text), text, self._terms)
        return text


def _is_speech(decoded: Decoded) -> bool:
    """Doubt that there was speech at all must be made up for by confidence in the words."""
    return decoded.no_speech < 0.5 and decoded.confidence > 3 * decoded.no_speech - 2


def _is_sure(decoded: Decoded) -> bool:
    """Below this confidence the prompt turns mumbling into its own terms ("Henry", "Benadryl")."""
    return decoded.no_speech < 0.5 and decoded.finished and decoded.confidence > -0.6


def _usable_cores() -> int:
    """A container or a cluster's job may be given a few of the computer's cores."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _hardware(device: Device) -> tuple[torch.device, torch.dtype]:
    if torch_device(device) == "cuda":
        return torch.device("cuda"), torch.float16
    # bfloat16 is several times faster where the CPU has instructions for it, and slower elsewhere.
    native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.device("cpu"), torch.bfloat16 if native else torch.float32
