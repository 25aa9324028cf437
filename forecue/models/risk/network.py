"""DG-RNN: Yin et al., "Domain Knowledge Guided Deep Learning with Electronic Health Records".

Whatever does not depend on the LSTM's state is projected once for each distinct code, node or time
in a batch. Only the products with ``h`` and ``C`` are left inside the loop over events.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from forecue.models.risk.batches import Batch
from forecue.models.risk.manifest import Shape
from forecue.models.risk.vocabulary import NONE

LONGEST_WAVE = 10_000

LARGE = 256 * 256  # weights

Attention = Callable[[int, Tensor], Tensor]


class DGRNN(nn.Module):
    """Eq. 1 to 4. The gates are stacked in the order input, forget, output, candidate."""

    def __init__(self, entities: int, relations: int, shape: Shape) -> None:
        super().__init__()
        self.shape, dim = shape, shape.dim
        self.entity = nn.Embedding(entities + 1, dim)
        self.relation = nn.Embedding(relations + 1, dim)
        self.from_input = nn.Linear(dim, 4 * dim)  # W and b
        self.from_before = nn.Linear(2 * dim, 4 * dim, bias=False)  # with the next, W_t
        self.from_gap = nn.Linear(2 * dim, 4 * dim, bias=False)
        self.from_output = nn.Linear(dim, 4 * dim, bias=False)  # U
        self.of_relation = nn.Linear(dim, dim, bias=False)  # Eq. 2's W_r
        self.of_head = nn.Linear(dim, dim, bias=False)  # W_h
        self.of_cell = nn.Linear(dim, dim, bias=False)  # W_a
        self.of_tail = nn.Linear(dim, dim, bias=False)  # W_t
        self.risk = nn.Linear(dim, 1)  # Eq. 4's W_s and b_s
        for table in (self.entity, self.relation):
            nn.init.normal_(table.weight, std=dim**-0.5)
        # Time has four times the inputs that a code has, and would drown it at the start.
        for layer in (self.from_before, self.from_gap):
            nn.init.zeros_(layer.weight)

    def forward(self, batch: Batch) -> Tensor:
        """Return each patient's risk score, the logit: [patients]."""
        features, _ = self.pooled(self.outputs(batch), batch)
        logits: Tensor = self.risk(self._dropped(features))[:, 0]
        return logits

    def outputs(self, batch: Batch) -> Tensor:
        """Return the LSTM's outputs after each event and its graph step: [events, 2 or 1, dim]."""
        dim = self.shape.dim
        if not batch.sizes:
            return self.entity.weight.new_zeros(0, self.per_event, dim)
        codes, code_at = torch.unique(batch.rows, return_inverse=True)
        heads = self._dropped(self.entity(codes))  # [codes, dim]
        timed = batch.by_step(self._timed(batch))  # each [patients, 4 dim]
        inputs = batch.by_step(_product(heads, self.from_input).index_select(0, code_at))
        attend = self._attention(batch, heads, code_at) if self.shape.graph else None
        h = c = heads.new_zeros(batch.sizes[0], dim)
        outputs = []
        for step, (event, time) in enumerate(zip(inputs, timed, strict=True)):
            h, c = self._step(event + time, h[: len(event)], c[: len(event)])
            outputs.append(h)
            if attend:
                h, c = self._step(_product(attend(step, c), self.from_input, time), h, c)
                outputs.append(h)
        steps = range(self.per_event)
        return torch.stack([torch.cat(outputs[at :: len(steps)]) for at in steps], dim=1)

    def pooled(self, outputs: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return each patient's features, and which output gave each: both [patients, dim]."""
        padded = batch.padded(outputs, fill=-1).flatten(1, 2)  # no output is below -1
        if self.shape.pooling:
            features, source = padded.max(dim=1)
        else:
            last = (batch.lengths * self.per_event - 1).clamp(min=0)
            source = last[:, None].expand(-1, self.shape.dim)
            features = padded.gather(1, source[:, None])[:, 0]
        return features * (batch.lengths > 0)[:, None], source

    @property
    def per_event(self) -> int:
        return 2 if self.shape.graph else 1

    def _step(self, given: Tensor, h: Tensor, c: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 1, given the terms that do not depend on ``h``."""
        dim = self.shape.dim
        gates, candidate = torch.split(_product(h, self.from_output, given), 3 * dim, dim=1)
        i, f, o = gates.sigmoid().chunk(3, dim=1)
        c = torch.addcmul(c * f, candidate.tanh(), i)
        return o * c.tanh(), c

    def _timed(self, batch: Batch) -> Tensor:
        """Return the gates' bias and their term for both time encodings: [events, 4 dim]."""
        bias = self.from_input.bias
        if not self.shape.time:
            return bias.expand(len(batch.rows), -1)
        befores, before_at = torch.unique(batch.before, return_inverse=True)
        gaps, gap_at = torch.unique(batch.gaps, return_inverse=True)
        before = _product(self._waves(befores), self.from_before, bias)
        table = torch.cat([before, _product(self._waves(gaps), self.from_gap)])
        return F.embedding_bag(torch.stack([before_at, gap_at + len(before)], 1), table, mode="sum")

    def _waves(self, times: Tensor) -> Tensor:
        dim = self.shape.dim
        powers = torch.arange(dim, dtype=times.dtype, device=times.device) / dim
        angles = times[:, None] / LONGEST_WAVE**powers  # [times, dim]
        return torch.cat([angles.sin(), angles.cos()], dim=1).to(self.entity.weight.dtype)

    def _attention(self, batch: Batch, heads: Tensor, code_at: Tensor) -> Attention:
        """Return the function from a step's number and ``C`` to its graph input ``g``."""
        nodes, tail_at = torch.unique(batch.tails, return_inverse=True)
        tails = self._dropped(self.entity(nodes)) * (nodes != NONE)[:, None]  # [nodes, dim]
        tail_terms = _product(tails, self.of_tail)
        head_terms = batch.by_step(_product(heads, self.of_head).index_select(0, code_at))
        keys = self.of_relation(self.relation.weight)  # [relations, dim]
        absent = tails.new_zeros(batch.tails.shape).masked_fill_(batch.tails == NONE, -1e9)
        edges = [batch.by_step(each) for each in (tail_at, batch.relations, absent)]

        def attend(step: int, c: Tensor) -> Tensor:
            tail, relation, mask = (each[step] for each in edges)  # each [patients, width]
            query = _product(c, self.of_cell, head_terms[step])  # [patients, dim]
            mixed = F.embedding(tail, tail_terms).add_(query[:, None]).tanh_()
            scores = (mixed @ keys.T).gather(2, relation[..., None])[..., 0]
            weights = (scores + mask).softmax(dim=1)  # Eq. 2
            return F.embedding_bag(tail, tails, mode="sum", per_sample_weights=weights)  # Eq. 3

        return attend

    def _dropped(self, values: Tensor) -> Tensor:
        return F.dropout(values, self.shape.dropout, self.training)


def _product(x: Tensor, layer: nn.Linear, plus: Tensor | None = None) -> Tensor:
    """Multiply by a layer's weights alone. On AMD processors oneDNN is twice as fast as MKL."""
    weights = layer.weight
    suits = weights.numel() >= LARGE and x.is_cpu and x.dtype == torch.float32
    if suits and torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
        product = F.linear(x.to_mkldnn(), weights).to_dense()
        return product if plus is None else product + plus
    return F.linear(x, weights, plus)
