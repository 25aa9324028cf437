"""Adam and AdamW, through torch's functional form.

Building any ``torch.optim.Optimizer`` imports ``torch._dynamo``, which takes as long as fitting a
small model. This runs the same fused kernel without it.
"""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam


class Group:
    """Weights that share a learning rate and a decoupled weight decay, with their moments."""

    def __init__(self, weights: Iterable[Tensor], rate: float, decay: float = 0) -> None:
        self._rate, self._decay = rate, decay
        self._states = [
            (w, torch.zeros_like(w), torch.zeros_like(w), torch.zeros((), device=w.device))
            for w in weights
        ]

    def clear(self) -> None:
        for weight, *_ in self._states:
            weight.grad = None

    @torch.no_grad()
    def step(self) -> None:
        """Move the weights that the loss reached."""
        if reached := [
            (*state, state[0].grad) for state in self._states if state[0].grad is not None
        ]:
            weights, means, squares, steps, gradients = map(list, zip(*reached, strict=True))
            adam(
                *(weights, gradients, means, squares, [], steps),
                lr=self._rate,
                weight_decay=self._decay,
                decoupled_weight_decay=True,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
                fused=True,
            )


class Adam:
    def __init__(self, *groups: Group) -> None:
        self._groups = groups
        for group in groups:
            group.clear()

    def descend(self, loss: Tensor) -> None:
        """Take one step down the loss, and leave no gradient behind."""
        torch.autograd.backward(loss)
        for group in self._groups:
            group.step()
            group.clear()
