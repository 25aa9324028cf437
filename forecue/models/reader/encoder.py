"""A BERT sentence encoder (Devlin et al., 2019), with the weights of a transformers checkpoint."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

_PARTS = {
    "attention.self.query": "query",
    "attention.self.key": "key",
    "attention.self.value": "value",
    "attention.output.dense": "attended",
    "attention.output.LayerNorm": "first_norm",
    "intermediate.dense": "widen",
    "output.dense": "narrow",
    "output.LayerNorm": "second_norm",
}
_EPSILON = 1e-12


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.attended = (
            nn.Linear(width, width) for _ in range(4)
        )
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.first_norm, self.second_norm = (nn.LayerNorm(width, _EPSILON) for _ in range(2))

    def forward(self, x: Tensor, padding: Tensor) -> Tensor:
        query, key, value = (
            part(x).unflatten(2, (self.heads, x.shape[2] // self.heads)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )  # [lines, heads, tokens, dim]
        scores = query @ key.transpose(2, 3) / query.shape[3] ** 0.5 + padding[:, None, None]
        mixed = (scores.softmax(3) @ value).transpose(1, 2).flatten(2)
        x = self.first_norm(x + self.attended(mixed))
        out: Tensor = self.second_norm(x + self.narrow(functional.gelu(self.widen(x))))
        return out


class Encoder(nn.Module):
    def __init__(self, checkpoint: Path) -> None:
        super().__init__()
        config = json.loads((checkpoint / "config.json").read_text(encoding="utf-8"))
        stored = load_file(checkpoint / "model.safetensors")
        self.width: int = config["hidden_size"]
        sizes = self.width, config["intermediate_size"], config["num_attention_heads"]
        self.layers = nn.ModuleList(Layer(*sizes) for _ in range(config["num_hidden_layers"]))
        self.norm = nn.LayerNorm(self.width, _EPSILON)
        weights = {
            f"layers.{n}.{ours}.{kind}": stored[f"encoder.layer.{n}.{theirs}.{kind}"]
            for n in range(len(self.layers))
            for theirs, ours in _PARTS.items()
            for kind in ("weight", "bias")
        }
        weights |= {f"norm.{k}": stored[f"embeddings.LayerNorm.{k}"] for k in ("weight", "bias")}
        self.load_state_dict(weights)
        # The words stay as they were trained, so those that the corpus lacks keep their sense.
        words, places, kinds = (
            stored[f"embeddings.{table}_embeddings.weight"]
            for table in ("word", "position", "token_type")
        )
        self.words = nn.Embedding.from_pretrained(words)  # type: ignore[no-untyped-call]
        self.places = nn.Buffer(places + kinds[0])

    def forward(self, tokens: Tensor, padding: Tensor) -> Tensor:
        """``padding`` is 0 at a token and very negative past a line's end."""
        x: Tensor = self.norm(self.words(tokens) + self.places[torch.arange(tokens.shape[1])])
        for layer in self.layers:
            x = layer(x, padding)
        return x  # [lines, tokens, width]
