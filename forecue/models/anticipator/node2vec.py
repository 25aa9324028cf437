"""node2vec (Grover and Leskovec, 2016): the embeddings that the GCN starts from."""

from __future__ import annotations

import networkx as nx
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from forecue.models.anticipator.history import Integers
from forecue.models.descent import adam, descend

_WALKS = 10  # from each node
_LENGTH = 20
_CONTEXT = 3
_NEGATIVES = 2
_UPDATES = 40


def walks(graph: nx.DiGraph[int], p: float, q: float, rng: np.random.Generator) -> Integers:
    """Walk along weighted edges: 1/p as readily back, 1/q as readily away. [walks, _LENGTH]"""
    weights = nx.to_numpy_array(graph, nodelist=range(len(graph)))
    bias = np.where(weights + weights.T > 0, 1, 1 / q)  # [previous, next]
    np.fill_diagonal(bias, 1 / p)
    steps = [np.tile(np.arange(len(graph)), _WALKS)]
    while len(steps) < _LENGTH:
        odds = weights[steps[-1]] * (bias[steps[-2]] if len(steps) > 1 else 1)
        reach = odds.cumsum(1)
        steps.append((reach > rng.random((len(reach), 1)) * reach[:, -1:]).argmax(1))
    return np.stack(steps, axis=1)


def embed(walked: Integers, start: Tensor) -> Tensor:
    """Fit skip-gram embeddings to the walks, from random ones. [nodes, dim]

    A procedure graph is small, so the pairs are counted once and negative sampling is replaced by
    its expectation. The loss is the same, and every update sees all of it.
    """
    pairs = np.zeros((len(start), len(start)), np.float32)
    for gap in range(1, _CONTEXT + 1):
        np.add.at(pairs, (walked[:, :-gap], walked[:, gap:]), 1)
    near = torch.from_numpy((pairs + pairs.T) / pairs.sum()).to(start.device)
    visits = near.sum(1)
    noise = _NEGATIVES * torch.outer(visits, visits**0.75 / (visits**0.75).sum())

    centre, context = (0.1 * start).requires_grad_(), torch.zeros_like(start).requires_grad_()
    optimiser = adam([centre, context], 0.3 / start.shape[1] ** 0.5)
    for _ in range(_UPDATES):
        scores = centre @ context.T  # [nodes, nodes]
        descend(optimiser, (near * softplus(-scores) + noise * softplus(scores)).sum())
    return centre.detach() / centre.detach().std()
