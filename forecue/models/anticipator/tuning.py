"""Fine-tuning the link predictor to name the next action (section 4.3 of the paper)."""

import copy
import math
from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from forecue.models.anticipator import head
from forecue.models.anticipator.calibration import HeldOut
from forecue.models.anticipator.corpus import HORIZONS
from forecue.models.anticipator.cues import TIMED, first_guess
from forecue.models.anticipator.examples import Examples
from forecue.models.anticipator.gcn import propagation
from forecue.models.anticipator.history import Integers
from forecue.models.anticipator.links import LinkPredictor
from forecue.models.anticipator.manifest import AnticipatorSettings
from forecue.models.descent import adam, descend

_CHECK_EVERY = 20
_PATIENCE = 3  # checks without a better held-out loss
_HELD_OUT = 256  # rows on which each member is checked
_AVERAGING = 0.05  # how fast the kept weights follow the trained ones
_UNTIMED = 0.3  # the share of rows shown without times, as steps on a path ahead are
_BATCH_CELLS = 10_000  # rows times nodes for the scorer, so that many labels still train quickly
# Weights shared by all actions have far more evidence, so they learn faster and do not decay.
_PACE = {"cue_in": 12, "hidden_out": 12, "cue_out": 8}


def tuning_updates(settings: AnticipatorSettings, rows: int) -> int:
    checks = math.ceil(settings.epochs * rows / settings.batch / _CHECK_EVERY)
    updates = _CHECK_EVERY * max(checks, _PATIENCE)
    return min(updates, settings.updates or updates)


class Tuning:
    """Trains several members side by side, each with different sessions held out.

    Their held-out predictions say when to stop and how far to trust the result. `refit` then trains
    them again with nothing held out. Random numbers are drawn on the CPU, so that a GPU follows the
    same course.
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
        self._predictor = predictor
        self._start()

        parts = np.unique(examples.parts, return_inverse=True)[1]
        folds = min(max(settings.members, 4), parts.max() + 1)
        held = parts % folds == (np.arange(settings.members) % folds)[:, None]  # [members, rows]
        self._shown = examples.weights * (~held | (folds == 1))
        held &= examples.whole
        self._held = np.array([np.resize(rng.permutation(h.nonzero()[0]), _HELD_OUT) for h in held])
        trust = examples.weights[self._held] * np.maximum(held.sum(1, keepdims=True), 1)
        self._trust = self._tensor((trust / trust.sum()).astype(np.float32))[:, :, None]

    def run(self) -> Iterator[None]:
        """Train until the held-out loss stops falling, yielding after each update."""
        updates = tuning_updates(self._settings, int(self._examples.whole.sum()))
        lowest, stale = math.inf, 0
        for update, average in enumerate(self._descend(updates), start=1):
            yield
            if update % _CHECK_EVERY and update < updates:
                continue
            losses = self._losses(self._logits(average, self._held), self._held)
            loss = float((losses * self._trust).sum())
            stale = 0 if loss < lowest else stale + 1
            if not stale:
                lowest, self.best = loss, {name: w.clone() for name, w in average.items()}
                self._enough = update
            elif stale == _PATIENCE:
                return

    def refit(self) -> Iterator[None]:
        """Start over on every session, for as long as `run` found best. Call `held_out` first."""
        if updates := int(self._settings.refit * self._enough):
            self._start()
            self._shown = np.broadcast_to(self._examples.weights, self._shown.shape)
            for average in self._descend(updates):
                self.best = average
                yield

    def held_out(self) -> HeldOut:
        """Return what the best weights predict for the held-out rows."""
        rows, sequels = self._held.ravel(), self._examples.sequels
        return HeldOut(
            scores=self._logits(self.best, self._held).flatten(0, 1).cpu().numpy(),
            sequels=None if sequels is None else sequels[rows],
            targets=self._examples.targets[rows],
            weights=self._trust.flatten().cpu().numpy(),
        )

    def _start(self) -> None:
        self._network = copy.deepcopy(self._predictor.network)
        self._network.multiply(self._settings.members)
        self._head = self._first_weights(self._predictor)
        self.best, self._enough = self._weights(detached=True), 0

    def _descend(self, updates: int) -> Iterator[dict[str, Tensor]]:
        """Yield the moving average of the weights after each update."""
        optimiser, average = self._optimiser(), self._weights(detached=True)
        for update, rows in enumerate(self._draw(updates), start=1):
            weights = self._weights(detached=False)
            losses = self._losses(self._logits(weights, rows, training=True), rows)
            with torch.no_grad():
                for name, weight in weights.items():
                    average[name].lerp_(weight, max(_AVERAGING, 2 / (update + 1)))
            descend(optimiser, losses.mean())
            yield average

    def _first_weights(self, predictor: LinkPredictor) -> dict[str, nn.Parameter]:
        shapes = head.shapes(self._settings, len(predictor.counts))
        weights = {name: torch.zeros(shape, device=self._device) for name, shape in shapes.items()}
        del weights["nodes"]  # the graph network computes these
        if self._settings.scorer:
            # The link scores have seen the held-out sessions; the counts behind the cues have not.
            weights["cue_out"] += self._tensor(first_guess())
            noise = self._rng.standard_normal(shapes["cue_in"], np.float32)
            weights["cue_in"] += self._tensor(noise) / math.sqrt(noise.shape[1])
        else:  # the head starts as the link predictor, scoring edges out of the current node
            dim = self._settings.dimension
            weights["query"][:, :dim, :dim] = predictor.relation.detach()
        return {name: nn.Parameter(weight) for name, weight in weights.items()}

    def _optimiser(self) -> torch.optim.AdamW:
        rate, decay = self._settings.rate, self._settings.decay
        own = [weight for name, weight in self._head.items() if name not in _PACE]
        optimiser = adam([*own, *self._network.parameters()], rate, decay)
        for name in _PACE if self._settings.scorer else ():
            shared = {"params": self._head[name], "lr": _PACE[name] * rate, "weight_decay": 0}
            optimiser.add_param_group(shared)
        return optimiser

    def _weights(self, *, detached: bool) -> dict[str, Tensor]:
        weights: dict[str, Tensor] = {"nodes": self._network(self._spread), **self._head}
        return {name: w.detach().clone() for name, w in weights.items()} if detached else weights

    def _draw(self, updates: int) -> Integers:
        """Draw each member's batches by weight. [updates, members, batch]"""
        most = _BATCH_CELLS // self._spread.shape[-1] if self._settings.scorer else math.inf
        size = updates, int(min(self._settings.batch, max(most, 8)))
        odds = self._shown / self._shown.sum(1, keepdims=True, dtype=np.float64)
        return np.stack([self._rng.choice(len(p), size, p=p) for p in odds], axis=1)

    def _logits(
        self, weights: dict[str, Tensor], rows: Integers, *, training: bool = False
    ) -> Tensor:
        cues = None if self._examples.cues is None else self._examples.cues[rows]
        if training and cues is not None:
            cues[self._rng.random(rows.shape) < _UNTIMED, :, TIMED] = 0
        return head.logits(
            weights,
            self._tensor(self._examples.views[rows]),
            None if cues is None else self._tensor(cues).float(),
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

    def _tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self._device)
