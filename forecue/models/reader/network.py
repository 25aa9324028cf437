"""The reader's network.

Each line is encoded once. Every concept looks for itself in the line by its description, and keeps
a memory of its own: that it was ordered, or given a minute ago. The weights of that memory are
shared by all concepts, so "it's in" is learned once, and holds for a concept never trained on.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from forecue.models.reader.encoder import Encoder
from forecue.models.reader.inputs import PARTS, SAID

WIDTH = 96  # of a concept's memory
TALK_WIDTH = 128  # of the memory of the whole conversation
_MATCHES, _MATCH_WIDTH = 4, 48
_PAST_THE_END = -1e4
_DROPOUT = 0.15

Memory = tuple[Tensor, Tensor, Tensor]


class Network(nn.Module):
    def __init__(self, encoder: Encoder, phrased: int, setting: int) -> None:
        super().__init__()
        wide = encoder.width
        self.encoder = encoder
        self.keys, self.queries = (nn.Linear(wide, _MATCHES * _MATCH_WIDTH) for _ in range(2))
        self.spot_weights = nn.Parameter(torch.full((_MATCHES + 1,), 2.0))
        self.values = nn.Linear(wide, WIDTH)
        self.of_line = nn.Linear(wide + setting, TALK_WIDTH)
        self.of_concept = nn.Linear(wide, 3 * WIDTH)
        self.line_to_concept = nn.Linear(TALK_WIDTH, 2 * WIDTH)
        self.joined = nn.Linear(WIDTH + _MATCHES + 1 + phrased, WIDTH)
        self.first = nn.GRU(WIDTH, WIDTH)
        self.rivals = nn.Linear(WIDTH, WIDTH)
        self.talk = nn.GRU(TALK_WIDTH + WIDTH, TALK_WIDTH)
        self.talk_to_concept = nn.Linear(2 * TALK_WIDTH + WIDTH, 2 * WIDTH)
        self.mixed = nn.Linear(2 * WIDTH, WIDTH)
        self.second = nn.GRU(WIDTH, WIDTH)
        self.said = nn.Sequential(
            nn.Linear(3 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, len(SAID))
        )
        self.said_alone = nn.Linear(WIDTH, len(SAID))
        self.standing = nn.Linear(WIDTH, 2)  # on order, and done: taught, to shape the memory
        self.part = nn.Linear(2 * TALK_WIDTH, len(PARTS))
        self.drop = nn.Dropout(_DROPOUT)
        with torch.no_grad():
            self.said_alone.bias[0] = 6  # most lines say nothing of most concepts

    def describe(self, tokens: Tensor) -> Tensor:
        """Return the vector by which a concept looks for itself, from the words of its label."""
        return _standardised(self._encode(tokens)[1])

    def read_lines(
        self, tokens: Tensor, spots: Tensor, phrased: Tensor, setting: Tensor, concepts: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Read lines one by one, each without those before it. Token 0 is padding.

        Returns what each says of each concept, what it says as a whole, and its description.
        """
        words, sentence, padding = self._encode(tokens)  # [lines, tokens, wide]
        keys = self.keys(words).unflatten(2, (_MATCHES, _MATCH_WIDTH))
        queries = self.queries(concepts).unflatten(1, (_MATCHES, _MATCH_WIDTH))
        learned = torch.einsum("ltmd,cmd->lmct", keys, queries) / _MATCH_WIDTH**0.5
        alike = (concepts @ words.transpose(1, 2))[:, None] / words.shape[2] ** 0.5
        matches = torch.cat([learned, alike], 1).float()  # [lines, matches, concepts, tokens]
        matches = (
            matches + self.spot_weights[:, None, None] * spots[:, None] + padding[:, None, None]
        )
        found = (matches[:, 0] + matches[:, -1]).softmax(2) @ self.values(words)
        strength = matches.amax(3).transpose(1, 2)  # [lines, concepts, matches]

        line = functional.gelu(self.of_line(torch.cat([self.drop(sentence), setting], 1)))
        shift, scale = self.line_to_concept(line)[:, None].chunk(2, 2)
        own, gate, _ = self.of_concept(concepts).chunk(3, 1)
        each = self.joined(torch.cat([found, strength, phrased], 2)) + shift + scale * gate + own
        return functional.gelu(each).float(), line.float(), _standardised(sentence)

    def follow(
        self, each: Tensor, line: Tensor, concepts: Tensor, memory: Memory
    ) -> tuple[Tensor, Tensor, Tensor, Memory]:
        """Follow one conversation's lines in order. Returns logits: of SAID, PARTS and standing."""
        each = self.drop(each)
        first, first_memory = self.first(each, memory[0])  # [lines, concepts, WIDTH]
        rivals = self.rivals(first).amax(1)  # what else was asked for, or said just now
        talk, talk_memory = self.talk(torch.cat([line, rivals], 1)[:, None], memory[1])
        around = torch.cat([line, talk[:, 0]], 1)
        shift, scale = self.talk_to_concept(torch.cat([around, rivals], 1))[:, None].chunk(2, 2)
        gate = self.of_concept(concepts).chunk(3, 1)[2]
        mixed = functional.gelu(self.mixed(torch.cat([each, first], 2)) + shift + scale * gate)
        second, second_memory = self.second(mixed, memory[2])
        said = self.said(torch.cat([each, mixed, second], 2)) + self.said_alone(each)
        memory = first_memory, talk_memory, second_memory
        return said, self.part(around), self.standing(second), memory

    def _encode(self, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        present = (tokens != 0).float()
        padding = (1 - present) * _PAST_THE_END
        words = self.encoder(tokens, padding)
        return words, (words * present[..., None]).sum(1) / present.sum(1, keepdim=True), padding


def _standardised(vectors: Tensor) -> Tensor:
    return functional.layer_norm(vectors, (int(vectors.shape[1]),))


def empty_memory(concepts: int) -> Memory:
    shapes = (concepts, WIDTH), (1, TALK_WIDTH), (concepts, WIDTH)
    first, talk, second = (torch.zeros(1, *shape) for shape in shapes)
    return first, talk, second


class OneLine(nn.Module):
    """The network as it runs in a session: one line in, with the memory before and after it."""

    def __init__(self, network: Network, temperature: float) -> None:
        super().__init__()
        self.network, self.temperature = network, temperature

    def forward(
        self,
        tokens: Tensor,
        spots: Tensor,
        phrased: Tensor,
        setting: Tensor,
        concepts: Tensor,
        *memory: Tensor,
    ) -> tuple[Tensor, ...]:
        each, line, described = self.network.read_lines(
            tokens[None], spots[None], phrased[None], setting[None], concepts
        )
        said, part, _, after = self.network.follow(
            each, line, concepts, (memory[0], memory[1], memory[2])
        )
        return (said[0] / self.temperature).softmax(1), part[0].softmax(0), described[0], *after
