"""The graph convolutional network of Gershov et al. (2024), sections 1.1 and 4.4."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import batch_norm


def propagation(counts: Tensor) -> Tensor:
    """Normalise edge counts as Kipf and Welling do, keeping direction. [graphs, nodes, nodes]"""
    looped = counts.log1p() + torch.eye(counts.shape[-1], device=counts.device)
    return looped * looped.sum(-1, keepdim=True).rsqrt() * looped.sum(-2, keepdim=True).rsqrt()


class GraphNetwork(nn.Module):
    """Layers of graph convolution, batch normalisation and a sigmoid: H' = H + σ(BN(Â H W)).

    Six plain convolutions would make the nodes of a small, dense graph alike, so each layer adds
    to its input. Every weight has a leading axis of copies: 1 in link prediction, where it is
    shared by the graphs of a batch, and one for each member in fine-tuning.
    """  # noqa: RUF002

    def __init__(self, embeddings: Tensor, convolutions: Tensor) -> None:
        super().__init__()
        layers, dim, _ = convolutions.shape
        self.embeddings = nn.Parameter(embeddings[None].clone())  # [copies, nodes, dim]
        self.convolutions = nn.Parameter(convolutions[None].clone())  # [copies, layers, dim, dim]
        self.scales = nn.Parameter(embeddings.new_ones(1, layers, 1, dim))
        self.shifts = nn.Parameter(embeddings.new_zeros(1, layers, 1, dim))

    def multiply(self, copies: int) -> None:
        """Turn the one copy into several that are trained apart."""
        for name, weight in list(self.named_parameters()):
            setattr(self, name, nn.Parameter(weight.detach().repeat_interleave(copies, dim=0)))

    def forward(self, spread: Tensor, embeddings: Tensor | None = None) -> Tensor:
        """Embed the nodes of graphs given by `propagation`. [graphs, nodes, dim]"""
        hidden = self.embeddings if embeddings is None else embeddings
        layers = (weight.unbind(1) for weight in (self.convolutions, self.scales, self.shifts))
        for convolution, scale, shift in zip(*layers, strict=True):
            mixed = _over_nodes(spread @ (hidden @ convolution))
            hidden = hidden + torch.addcmul(shift, mixed, scale).sigmoid()
        return _over_nodes(hidden) / math.sqrt(hidden.shape[-1])  # about unit length


def _over_nodes(hidden: Tensor) -> Tensor:
    """Batch normalisation in which the batch is the nodes of one graph."""
    graphs, nodes, dim = hidden.shape
    columns = hidden.transpose(0, 1).reshape(nodes, graphs * dim)
    return batch_norm(columns, None, None, training=True).view(nodes, graphs, dim).transpose(0, 1)
