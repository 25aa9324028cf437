"""Masked link prediction, leaving out one procedure at a time: Algorithm 2 of the paper."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot

from forecue.models.anticipator.corpus import Corpus
from forecue.models.anticipator.gcn import GraphNetwork, propagation
from forecue.models.anticipator.manifest import AnticipatorSettings
from forecue.models.descent import adam, descend


def simrank(counts: Tensor, decay: float = 0.8, rounds: int = 8) -> Tensor:
    """Score two nodes as alike if the nodes that lead to them are: Eq. 4. [nodes, nodes]"""
    edges = (counts > 0).float()
    sources = edges / edges.sum(0).clamp(min=1)
    alike = torch.eye(len(counts), device=counts.device)
    for _ in range(rounds):
        alike = (decay * sources.T @ alike @ sources).fill_diagonal_(1)
    return alike


class LinkPredictor(nn.Module):
    """Scores the edge u → v from the two embeddings (Eq. 1) and from SimRank (Eq. 4)."""

    def __init__(self, network: GraphNetwork, counts: Tensor) -> None:
        super().__init__()
        dim = network.embeddings.shape[-1]
        self.network = network
        self.counts = counts  # [from, to] the whole OPG
        self.alike = simrank(counts)
        self.relation = nn.Parameter(counts.new_zeros(dim, dim))
        self.naming = nn.Parameter(counts.new_zeros(dim, dim))
        self.unknown = nn.Parameter(counts.new_zeros(dim))
        self.borrowing = nn.Parameter(counts.new_tensor([1.0, 0.0]))  # slope and offset

    def forward(self, counts: Tensor) -> tuple[Tensor, Tensor]:
        """Return embeddings [graphs, nodes, dim] and edge logits [graphs, from, to]."""
        embedded = self.network(propagation(counts))
        # u may lead where the nodes like it lead.
        borrowed = self.alike @ (counts / counts.sum(-1, keepdim=True).clamp(min=1))
        borrowed = borrowed / borrowed.sum(-1, keepdim=True).clamp(min=1e-6)
        slope, offset = self.borrowing
        learned = embedded @ self.relation @ embedded.mT
        return embedded, learned + slope * (borrowed + 1e-3).log() + offset

    def loss(self, procedures: Tensor, left_out: Tensor, masked: Tensor) -> Tensor:
        """Recover the label and the edges of one masked node of each left-out procedure.

        `procedures` and their weighted form `left_out` are [batch, from, to]; `masked` is [batch].
        """
        embedded, edges = self((self.counts - left_out).clamp(min=0))  # lines 11 and 12
        mask = one_hot(masked, len(self.counts)).float()  # [batch, nodes]
        present = (procedures.sum(-1) > 0).float()
        touching = torch.maximum(mask[:, :, None], mask[:, None])  # [batch, from, to]

        # Closed world: among the procedure's own nodes, an edge that it did not take is false.
        asked = touching * present[:, :, None] * present[:, None]
        taken = (procedures > 0).float()
        edge_loss = binary_cross_entropy_with_logits(edges, taken, asked, reduction="sum")

        unnamed = torch.lerp(self.network.embeddings, self.unknown, mask[:, :, None])  # line 16
        rest = self.network(propagation(procedures * (1 - touching)), unnamed)  # lines 17 and 18
        summary = present[:, None] @ rest / present.sum(-1)[:, None, None].sqrt()
        names = (summary @ self.naming @ embedded.mT)[:, 0] - math.log(len(self.counts))
        return edge_loss / asked.sum() + binary_cross_entropy_with_logits(names, mask)

    def scores(self) -> Tensor:
        """Return the probability of every edge, given the whole OPG. [from, to]"""
        with torch.no_grad():
            return self.forward(self.counts[None])[1][0].sigmoid()


def link_updates(settings: AnticipatorSettings, sessions: int) -> int:
    updates = math.ceil(settings.link_epochs * sessions / settings.link_batch)
    return min(updates, settings.link_updates or updates)


def learn_links(
    predictor: LinkPredictor,
    corpus: Corpus,
    settings: AnticipatorSettings,
    rng: np.random.Generator,
) -> Iterator[None]:
    """Train the predictor and its network in place, yielding after each update."""
    device, sessions = predictor.counts.device, len(corpus.runs)
    optimiser = adam(predictor.parameters(), settings.link_rate)
    order = np.array([rng.permutation(sessions) for _ in range(settings.link_epochs)]).ravel()
    for update in range(link_updates(settings, sessions)):
        batch = order[update * settings.link_batch :][: settings.link_batch]
        left_out = np.array([corpus.of(k[None]).transitions() for k in batch])
        procedures = left_out / corpus.weights[batch, None, None]  # line 13
        masked = np.array([rng.choice(corpus.runs[k].actions) for k in batch])  # line 14
        tensors = (torch.from_numpy(array).to(device) for array in (procedures, left_out, masked))
        descend(optimiser, predictor.loss(*tensors))
        yield
