"""The paper's equations as they are printed: one padded batch, one step after another."""

import torch

from forecue.models.risk.vocabulary import NONE


def padded(histories):
    """Return the columns of some encoded histories as [patients, steps, ...], and their lengths."""
    columns = (
        torch.nn.utils.rnn.pad_sequence(
            [torch.as_tensor(getattr(each, name)) for each in histories], batch_first=True
        )
        for name in ("rows", "tails", "relations", "before", "gaps")
    )
    return *columns, torch.tensor([len(each) for each in histories])


def time_encoding(before, gap, dim):
    scale = 10_000 ** (torch.arange(dim, dtype=torch.float64) / dim)
    a, b = before[:, None] / scale, gap[:, None] / scale
    return torch.cat([a.sin(), a.cos(), b.sin(), b.cos()], dim=1)


def logits(network, rows, tails, relations, before, gaps, lengths):
    """Score with a DG-RNN's weights, and none of its code."""
    shape, dtype = network.shape, network.entity.weight.dtype
    w, b, u = network.from_input.weight, network.from_input.bias, network.from_output.weight
    w_time = torch.cat([network.from_before.weight, network.from_gap.weight], dim=1)

    def lstm(e, p, h, c):  # Eq. 1
        total = e @ w.T + h @ u.T + b + (p @ w_time.T if shape.time else 0)
        i, f, o, candidate = total.chunk(4, dim=1)
        c = candidate.tanh() * i.sigmoid() + c * f.sigmoid()
        return o.sigmoid() * c.tanh(), c

    events, neighbours = network.entity(rows).unbind(1), network.entity(tails).unbind(1)
    edges = network.relation(relations).unbind(1)
    h = c = torch.zeros(len(rows), shape.dim, dtype=dtype)
    outputs, real = [], []
    for t, (e, e_m, r_m) in enumerate(zip(events, neighbours, edges, strict=True)):
        p = time_encoding(before[:, t], gaps[:, t], shape.dim).to(dtype)
        h, c = lstm(e, p, h, c)
        outputs.append(h)
        if shape.graph:
            mixed = (network.of_head(e) + network.of_cell(c))[:, None] + network.of_tail(e_m)
            beta = (network.of_relation(r_m) * mixed.tanh()).sum(-1)  # Eq. 2
            there = tails[:, t] != NONE
            alpha = beta.masked_fill(~there, -1e9).softmax(dim=1) * there
            h, c = lstm((alpha[..., None] * e_m).sum(1), p, h, c)  # Eq. 3
            outputs.append(h)
        real += [t < lengths] * (len(outputs) - len(real))
    outputs, real = torch.stack(outputs, dim=1), torch.stack(real, dim=1)
    if shape.pooling:
        features = outputs.masked_fill(~real[..., None], -torch.inf).amax(dim=1)
    else:
        features = outputs[torch.arange(len(rows)), real.sum(1) - 1]
    return network.risk(features)[:, 0]  # Eq. 4
