"""Greedy decoding of one utterance with Whisper, and how far to trust the result."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel
from tokenizers import Tokenizer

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
class Reading:
    text: str
    finished: bool
    no_speech: float
    confidence: float  # the mean log probability of a token


class GreedyDecoder:
    def __init__(self, folder: Path, network: WhisperNetwork) -> None:
        self._network = network
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        special = Generation.model_validate_json((folder / "generation_config.json").read_bytes())
        task = self._encode("<|en|><|transcribe|>") if special.is_multilingual else []
        self._opening = [special.decoder_start_token_id, *task, special.no_timestamps_token_id]
        self._special = special

    def prompt(self, text: str) -> list[int]:
        """Return tokens that present the text as what was said just before."""
        return self._encode(f"<|startofprev|> {text}")

    def decode(self, sound: list[Memory], prompt: list[int], most_tokens: int) -> Reading:
        network, special = self._network, self._special
        states, past = network.read(prompt + self._opening, sound, [])
        # Its name differs between checkpoints, but this token always precedes "no timestamps".
        no_speech_token = special.no_timestamps_token_id - 1
        no_speech = float(network.logits(states[len(prompt)]).softmax(0)[no_speech_token])
        tokens: list[int] = []
        log_chances = []
        while len(tokens) < most_tokens:
            logits = network.logits(states[-1])[: special.eos_token_id + 1]
            banned = special.suppress_tokens + ([] if tokens else special.begin_suppress_tokens)
            logits[[token for token in banned if token < len(logits)]] = -math.inf
            log_chance, token = logits.log_softmax(0).max(0)
            log_chances.append(float(log_chance))
            if token == special.eos_token_id:
                break
            tokens.append(int(token))
            states, past = network.read(tokens[-1:], sound, past)
        text = self._tokenizer.decode(tokens).strip()
        return Reading(text, len(tokens) < most_tokens, no_speech, fmean(log_chances))

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
