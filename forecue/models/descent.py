"""Gradient descent, as every model here is trained."""

import torch
from torch.optim.optimizer import Optimizer, ParamsT


def adam(weights: ParamsT, rate: float, decay: float = 0) -> torch.optim.AdamW:
    return torch.optim.AdamW(weights, rate, weight_decay=decay, fused=True)


def descend(optimiser: Optimizer, loss: torch.Tensor) -> None:
    """Take one step down the loss, and leave no gradient behind."""
    torch.autograd.backward(loss)
    optimiser.step()
    optimiser.zero_grad()
