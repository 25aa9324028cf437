"""Fine-tuning the link predictor to name the next action (section 4.3 of the paper)."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from forecue.models.anticipator import head
from forecue.models.anticipator.corpus import HORIZONS
from forecue.models.anticipator.cues import TIMED
from forecue.models.anticipator.examples import Examples
from forecue.models.anticipator.gcn import propagation
from forecue.models.anticipator.history import Floats, Integers
from forecue.models.anticipator.links import LinkPredictor
from forecue.models.anticipator.manifest import AnticipatorSettings

_CHECK_EVERY = 20
_PATIENCE = 3  # checks without a better held-out loss
_HELD_OUT = 256  # rows on which each member is checked
_AVERAGING = 0.05  # how fast the kept weights follow the trained ones
_UNTIMED = 0.3  # the share of rows shown without times, as steps on a path ahead are
_SCORER_PACE = 8  # weights shared by all actions have far more evidence, so they learn faster
_SHARED = ("cue_in", "hidden_out", "cue_out")


def tuning_updates(settings: AnticipatorSettings, rows: int) -> int:
    checks = math.ceil(settings.epochs * rows / settings.batch / _CHECK_EVERY)
    updates = _CHECK_EVERY * max(checks, _PATIENCE)
    return min(updates, settings.updates or updates)


class Tuning:
    """Trains several members side by side, each with different sessions held out.

    Between them the members learn from every session, and their held-out predictions say when to
    stop and how far to trust the result. Random numbers are drawn on the CPU, so that a GPU
    follows the same course.
    """

    def __init__(
        self,
        predictor: LinkPredictor,
        examples: Examples,
        settings: AnticipatorSettings,
        rng: np.random.Generator,
    ) -> None:
        self._examples, self._settings, self._rng = examples, settings, rng
        self._device = predictor.counts.device
        self._spread = propagation(predictor.counts[None])
        self._network = predictor.network
        self._network.multiply(settings.members)
        self._head = self._first_weights(predictor)

        parts = np.unique(examples.parts, return_inverse=True)[1]
        folds = min(max(settings.members, 4), parts.max() + 1)
        held = parts % folds == (np.arange(settings.members) % folds)[:, None]  # [members, rows]
        self._shown = examples.weights * (~held | (folds == 1))
        self._held = np.array([np.resize(rng.permutation(h.nonzero()[0]), _HELD_OUT) for h in held])
        trust = examples.weights[self._held] * np.maximum(held.sum(1, keepdims=True), 1)
        self._trust = self._tensor((trust / trust.sum()).astype(np.float32))[:, :, None]
        self.best = self._weights(detached=True)

    def run(self) -> Iterator[None]:
        """Train until the held-out loss stops falling, yielding after each update."""
        settings = self._settings
        shared = [weight for name, weight in self._head.items() if name in _SHARED]
        own = [weight for name, weight in self._head.items() if name not in _SHARED]
        optimiser = torch.optim.AdamW(
            [*self._network.parameters(), *own], lr=settings.rate, fused=True
        )
        optimiser.add_param_group({"params": shared, "lr": _SCORER_PACE * settings.rate})
        updates = tuning_updates(settings, len(self._examples.targets))
        batches = self._draw(updates)
        average, lowest, stale = self._weights(detached=True), math.inf, 0
        for update, rows in enumerate(batches, start=1):
            weights = self._weights(detached=False)
            losses = self._losses(self._logits(weights, rows, training=True), rows)
            optimiser.zero_grad()
            torch.autograd.backward(losses.mean())
            with torch.no_grad():
                for name, weight in weights.items():
                    average[name].lerp_(weight, max(_AVERAGING, 2 / (update + 1)))
            optimiser.step()
            yield
            if update % _CHECK_EVERY and update < updates:
                continue
            loss = float(self._held_out_loss(self._logits(average, self._held)).sum())
            stale = 0 if loss < lowest else stale + 1
            if not stale:
                lowest, self.best = loss, {name: w.clone() for name, w in average.items()}
            elif stale == _PATIENCE:
                return

    def sharpness(self) -> Floats:
        """Return the factor on each horizon's logits that fits the held-out rows best."""
        scores = self._logits(self.best, self._held)
        factors = np.geomspace(0.5, 2, 29, dtype=np.float32)
        losses = torch.stack([self._held_out_loss(scores * float(f)) for f in factors])
        return np.array([factors[best] for best in losses.argmin(0).tolist()])  # [HORIZONS]

    def _first_weights(self, predictor: LinkPredictor) -> dict[str, nn.Parameter]:
        shapes = head.shapes(self._settings, len(predictor.counts))
        weights = {name: torch.zeros(shape, device=self._device) for name, shape in shapes.items()}
        del weights["nodes"]  # the graph network computes these
        # The head starts as the link predictor, scoring edges out of the current node.
        dim = self._settings.dimension
        weights["query"][:, :dim, :dim] = predictor.relation.detach()
        for name in weights.keys() & {"cue_in"}:
            noise = self._rng.standard_normal(shapes[name], np.float32)
            weights[name] = self._tensor(noise) * shapes[name][1] ** -0.5
        return {name: nn.Parameter(weight) for name, weight in weights.items()}

    def _weights(self, *, detached: bool) -> dict[str, Tensor]:
        weights: dict[str, Tensor] = {"nodes": self._network(self._spread), **self._head}
        return {name: w.detach().clone() for name, w in weights.items()} if detached else weights

    def _draw(self, updates: int) -> Integers:
        """Draw each member's batches by weight. [updates, members, batch]"""
        size = updates, self._settings.batch
        odds = self._shown / self._shown.sum(1, keepdims=True, dtype=np.float64)
        return np.stack([self._rng.choice(len(p), size, p=p) for p in odds], axis=1)

    def _logits(
        self, weights: dict[str, Tensor], rows: Integers, *, training: bool = False
    ) -> Tensor:
        cues = None if self._examples.cues is None else self._examples.cues[rows]
        if training and cues is not None:
            cues[self._rng.random(rows.shape) < _UNTIMED, :, -TIMED:] = 0
        return head.logits(
            weights,
            self._tensor(self._examples.views[rows]),
            None if cues is None else self._tensor(cues),
            relu=torch.relu,
            drop=self._drop if training else lambda context: context,
        )

    def _drop(self, context: Tensor) -> Tensor:
        keep = 1 - self._settings.dropout
        kept = self._rng.random(tuple(context.shape), np.float32) < keep
        return context * self._tensor(kept.astype(np.float32)) / keep

    def _losses(self, scores: Tensor, rows: Integers) -> Tensor:
        """Return the cross-entropy of the softmax. [members, rows, horizons]"""
        targets = self._tensor(self._examples.targets[rows])
        losses = -scores.log_softmax(-1).gather(-1, targets[..., None])[..., 0]
        return losses[..., : HORIZONS if self._settings.scorer else 1]

    def _held_out_loss(self, scores: Tensor) -> Tensor:
        return (self._losses(scores, self._held) * self._trust).sum((0, 1))

    def _tensor(self, array: Floats | Integers) -> Tensor:
        return torch.from_numpy(array).to(self._device)
