"""The Whisper network (Radford et al., 2022), for inference on a transformers checkpoint.

transformers' encoder accepts only 30 s of sound, most of it padding when the sound is one
utterance, and takes seconds to import. This one takes any length up to 30 s.
"""

from dataclasses import dataclass
from pathlib import Path

import torch
from pydantic import BaseModel
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from forecue.speech.samples import RATE, Samples

_FFT = 400
_HOP = 160


class Shape(BaseModel, frozen=True):
    """What the weights do not say about themselves, from ``config.json``."""

    encoder_layers: int
    decoder_layers: int
    encoder_attention_heads: int


@dataclass(frozen=True)
class Memory:
    """What one attention layer attends to."""

    keys: Tensor  # [1, heads, positions, head_dim]
    values: Tensor


class WhisperNetwork:
    def __init__(self, folder: Path, device: torch.device, dtype: torch.dtype) -> None:
        self._shape = Shape.model_validate_json((folder / "config.json").read_bytes())
        self._weights = {
            name.removeprefix("model."): weight.to(device, dtype)
            for name, weight in load_file(folder / "model.safetensors").items()
        }
        self._filters = _mel_filters(self._weights["encoder.conv1.weight"].shape[1])
        self._device, self._dtype = device, dtype

    def listen(self, samples: Samples, window_s: int) -> list[Memory]:
        """Encode the sound, padded to the window, into what each decoder layer attends to."""
        x = self._log_mel(samples, window_s).to(self._device, self._dtype)  # [1, mels, frames]
        for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
            x = functional.gelu(functional.conv1d(x, *self._layer(name), stride, padding=1))
        x = x.mT.contiguous()  # [1, positions, dim]
        x = x + self._weights["encoder.embed_positions.weight"][: x.shape[1]]
        for n in range(self._shape.encoder_layers):
            name = f"encoder.layers.{n}"
            normed = self._norm(f"{name}.self_attn_layer_norm", x)
            memory = self._memory(f"{name}.self_attn", normed)
            x = self._feed_forward(name, x + self._attend(f"{name}.self_attn", normed, memory))
        x = self._norm("encoder.layer_norm", x)
        layers = range(self._shape.decoder_layers)
        return [self._memory(f"decoder.layers.{n}.encoder_attn", x) for n in layers]

    def read(
        self, tokens: list[int], sound: list[Memory], past: list[Memory]
    ) -> tuple[Tensor, list[Memory]]:
        """Decode the opening tokens, or one more after ``past``. Return their states and past."""
        done = past[0].keys.shape[2] if past else 0
        x = self._weights["decoder.embed_tokens.weight"][tokens][None]  # [1, tokens, dim]
        x = x + self._weights["decoder.embed_positions.weight"][done : done + len(tokens)]
        present = []
        for n, heard in enumerate(sound):
            name = f"decoder.layers.{n}"
            normed = self._norm(f"{name}.self_attn_layer_norm", x)
            memory = self._memory(f"{name}.self_attn", normed)
            if past:
                keys = torch.cat([past[n].keys, memory.keys], dim=2)
                memory = Memory(keys, torch.cat([past[n].values, memory.values], dim=2))
            present.append(memory)
            x = x + self._attend(f"{name}.self_attn", normed, memory, causal=not past)
            normed = self._norm(f"{name}.encoder_attn_layer_norm", x)
            x = self._feed_forward(name, x + self._attend(f"{name}.encoder_attn", normed, heard))
        return self._norm("decoder.layer_norm", x)[0], present

    def logits(self, state: Tensor) -> Tensor:
        return functional.linear(state, self._weights["decoder.embed_tokens.weight"]).float()

    def _log_mel(self, samples: Samples, window_s: int) -> Tensor:
        sound = functional.pad(torch.tensor(samples), (0, window_s * RATE - len(samples)))
        spectrum = torch.stft(
            sound, _FFT, _HOP, window=torch.hann_window(_FFT), return_complex=True
        )
        mel = (self._filters @ spectrum[:, :-1].abs().square()).clamp(min=1e-10).log10()
        return (mel.maximum(mel.max() - 8)[None] + 4) / 4

    def _memory(self, name: str, x: Tensor) -> Memory:
        keys = functional.linear(x, self._weights[f"{name}.k_proj.weight"])
        return Memory(self._heads(keys), self._heads(self._linear(f"{name}.v_proj", x)))

    def _attend(self, name: str, x: Tensor, memory: Memory, *, causal: bool = False) -> Tensor:
        queries = self._heads(self._linear(f"{name}.q_proj", x))
        mixed = functional.scaled_dot_product_attention(
            queries, memory.keys, memory.values, is_causal=causal
        )
        return self._linear(f"{name}.out_proj", mixed.transpose(1, 2).flatten(2).to(x.dtype))

    def _heads(self, x: Tensor) -> Tensor:
        # On a CPU, attention is faster in float32 even where the linear layers are not.
        heads = x.view(1, x.shape[1], self._shape.encoder_attention_heads, -1).transpose(1, 2)
        return heads.float().contiguous()

    def _feed_forward(self, name: str, x: Tensor) -> Tensor:
        wide = self._linear(f"{name}.fc1", self._norm(f"{name}.final_layer_norm", x))
        return x + self._linear(f"{name}.fc2", functional.gelu(wide))

    def _linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, *self._layer(name))

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], *self._layer(name))

    def _layer(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def _mel_filters(bands: int) -> Tensor:
    """Return triangles of equal area on Slaney's scale: linear to 1 kHz (15 mel), then log."""
    step = torch.tensor(6.4).log() / 27
    mels = torch.linspace(0, 15 + torch.tensor(RATE / 2000).log() / step, bands + 2)
    edges = torch.where(mels < 15, mels * 200 / 3, 1000 * ((mels - 15) * step).exp())[:, None]
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = torch.linspace(0, RATE / 2, _FFT // 2 + 1)
    triangles = torch.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle))
    return triangles.clamp(min=0) * 2 / (high - low)  # [bands, frequencies]
