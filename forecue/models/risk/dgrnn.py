"""Training a DG-RNN on a cohort, and reading its scores and contributions."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import numpy as np
import torch

from forecue.devices import torch_threads
from forecue.models.risk import transe
from forecue.models.risk.batches import Batch
from forecue.models.risk.explanation import Explanation
from forecue.models.risk.interface import Logits, Preset, Setup
from forecue.models.risk.manifest import Shape
from forecue.models.risk.network import DGRNN
from forecue.models.risk.training import Schedule, fit, held_out, in_batches, predict
from forecue.models.risk.vocabulary import Encoded, Vocabulary
from forecue.records.histories import Cohort, History

SHARED_FROM = 256  # dimensions


@dataclass(frozen=True, slots=True)
class Recipe:
    shape: Shape
    schedule: Schedule
    least: int = 5  # patients with a code, for it to get an embedding
    width: int = 8  # neighbours of a code
    transe_steps: int = 100


# Left alone, the many inputs of time and the recurrence fit noise before the codes are learned.
_PACES = {"entity": 3, "from_before": 0.3, "from_gap": 0.3, "from_output": 0.3}

RECIPES: dict[Preset, Recipe] = {
    "default": Recipe(
        Shape(dim=64, dropout=0.4),
        Schedule(2e-3, 256, patience=2, averaged=0.95, paces=_PACES, jitter=0.15),
    ),
    "paper": Recipe(
        Shape(dim=512), Schedule(1e-4, 64, 50, patience=50, decay=0, averaged=0), 10, 32, 500
    ),
}


@dataclass(frozen=True, slots=True)
class Trained:
    vocabulary: Vocabulary
    network: DGRNN

    def logits(self, histories: Sequence[History]) -> Logits:
        return self.encoded_logits([self.vocabulary.encode(each) for each in histories])

    def explain(self, histories: Sequence[History]) -> list[Explanation]:
        return self.explain_encoded(histories, [self.vocabulary.encode(each) for each in histories])

    def encoded_logits(self, encoded: Sequence[Encoded]) -> Logits:
        with _threads(self.network.shape):
            return predict(self.network, encoded)

    @torch.inference_mode()
    def explain_encoded(
        self, histories: Sequence[History], encoded: Sequence[Encoded]
    ) -> list[Explanation]:
        bias, found = float(self.network.risk.bias), {}
        for rows, batch in in_batches(self.network, encoded):
            with _threads(self.network.shape):
                of_batch = self._terms(batch).double().cpu().numpy()
            for row, terms in zip(rows, of_batch, strict=True):
                places = encoded[row].places
                found[row] = Explanation.of(histories[row], places, bias, terms[:, : len(places)])
        return [found[row] for row in range(len(histories))]

    def _terms(self, batch: Batch) -> torch.Tensor:
        """Return Q of record and graph, and the logit so far: [patients, 3, steps]."""
        network = self.network
        outputs = network.outputs(batch)
        features, source = network.pooled(outputs, batch)  # [patients, dim]
        padded = batch.padded(outputs)  # [patients, steps, 2 or 1, dim]
        # Each dimension's part of the score goes to the output that the pooling took it from.
        q = padded.new_zeros(padded.shape[:3])
        q.view(len(q), -1).scatter_add_(1, source, features * network.risk.weight)
        read = padded.amax(2).cummax(1).values if network.shape.pooling else padded[:, :, -1]
        return torch.stack([q[..., 0], q[..., 1:].sum(2), network.risk(read)[..., 0]], dim=1)


def learn(cohort: Cohort, setup: Setup, **ablated: bool) -> Trained:
    """``graph=False``, ``pooling=False`` or ``time=False`` leaves that part out."""
    recipe = RECIPES[setup.preset]
    recipe = replace(recipe, shape=recipe.shape.model_copy(update=ablated))
    width = recipe.width if recipe.shape.graph else 0
    vocabulary = Vocabulary.of(cohort.histories, setup.graph, recipe.least, width)
    encoded = [vocabulary.encode(history) for history in cohort.histories]
    schedule = recipe.schedule if cohort.unit == "days" else replace(recipe.schedule, jitter=0)
    with _threads(recipe.shape), torch.random.fork_rng():
        torch.manual_seed(setup.seed)
        network = _untrained(recipe, vocabulary, float(np.mean(cohort.labels))).to(setup.device)
        fit(network, encoded, cohort.labels, held_out(cohort, setup.seed), schedule, setup.seed)
    return Trained(vocabulary, network)


def _threads(shape: Shape) -> AbstractContextManager[None]:
    """Threads gain a small network nothing, and on a busy computer slow it tenfold."""
    return torch_threads(1 if shape.dim < SHARED_FROM else None)


def _untrained(recipe: Recipe, vocabulary: Vocabulary, cases: float) -> DGRNN:
    network = DGRNN(len(vocabulary.entities), len(vocabulary.relations), recipe.shape)
    triples = torch.as_tensor(vocabulary.triples())
    transe.initialise(network.entity, network.relation, triples, recipe.transe_steps)
    torch.nn.init.constant_(network.risk.bias, float(np.log(cases / (1 - cases))))
    return network
