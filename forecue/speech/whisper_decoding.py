"""Greedy decoding of one utterance with Whisper, and how far to trust the result."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel
from tokenizers import Tokenizer
from torch import Tensor

from forecue.speech.whisper_network import Memory, WhisperNetwork


class Generation(BaseModel, frozen=True):
    """The special tokens, from ``generation_config.json``."""

    decoder_start_token_id: int
    eos_token_id: int
    no_timestamps_token_id: int
    is_multilingual: bool
    suppress_tokens: list[int]
    begin_suppress_tokens: list[int]


@dataclass(frozen=True)
class Decoded:
    text: str
    finished: bool
    no_speech: float
    confidence: float  # the mean log probability of a token
    tokens: Sequence[int] = ()


class GreedyDecoder:
    def __init__(
        self,
        folder: Path,
        network: WhisperNetwork,
        widely: Callable[[], AbstractContextManager[None]],
    ) -> None:
        """``widely`` gives more threads to the one pass that is large enough to gain from them."""
        self._network, self._widely = network, widely
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        special = Generation.model_validate_json((folder / "generation_config.json").read_bytes())
        task = self._encode("<|en|><|transcribe|>") if special.is_multilingual else []
        self._opening = [special.decoder_start_token_id, *task, special.no_timestamps_token_id]
        self._special = special

    def prompt(self, text: str) -> list[int]:
        """Return tokens that present the text as what was said just before."""
        return self._encode(f"<|startofprev|> {text}")

    def decode(
        self, sound: list[Memory], prompt: list[int], most_tokens: int, draft: Sequence[int] = ()
    ) -> Decoded:
        """Read the sound. Tokens that agree with ``draft`` cost one pass together, not one each."""
        network, special = self._network, self._special
        opening = [*prompt, *self._opening]
        with self._widely():
            states, past = network.read([*opening, *draft], sound, [])
            first, *ahead = network.logits(states[[len(prompt), *range(-1 - len(draft), 0)]])
        # Its name differs between checkpoints, but this token always precedes "no timestamps".
        no_speech = float(first.softmax(0)[special.no_timestamps_token_id - 1])
        tokens: list[int] = []
        log_chances = []
        while len(tokens) < most_tokens:
            log_chance, token = self._best(ahead.pop(0), is_first=not tokens)
            log_chances.append(log_chance)
            if token == special.eos_token_id:
                break
            if not ahead or token != draft[len(tokens)]:
                known = len(opening) + len(tokens)
                past = [Memory(each.keys[:, :, :known], each.values[:, :, :known]) for each in past]
                states, past = network.read([token], sound, past)
                ahead = [network.logits(states[-1])]
            tokens.append(token)
        text = self._tokenizer.decode(tokens).strip()
        return Decoded(text, len(tokens) < most_tokens, no_speech, fmean(log_chances), tokens)

    def _best(self, logits: Tensor, *, is_first: bool) -> tuple[float, int]:
        special = self._special
        logits = logits[: special.eos_token_id + 1]
        banned = special.suppress_tokens + (special.begin_suppress_tokens if is_first else [])
        logits[[token for token in banned if token < len(logits)]] = -math.inf
        log_chance, token = logits.log_softmax(0).max(0)
        return float(log_chance), int(token)

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
