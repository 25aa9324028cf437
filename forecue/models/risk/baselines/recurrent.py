"""Baselines that read visits in order, trained by the loop that trains DG-RNN.

RETAIN is from Choi et al. 2016, GRAM from Choi et al. 2017 and KAME from Ma et al. 2018. As in the
DG-RNN paper, the last two predict one outcome here, and get the graph that DG-RNN gets.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from forecue.models.risk.batches import Batch
from forecue.models.risk.interface import Logits, Scorer, Setup
from forecue.models.risk.training import Schedule, fit, held_out, predict
from forecue.models.risk.vocabulary import NONE, Vocabulary
from forecue.records.histories import Cohort, History

_DIMS = {"default": 32, "paper": 512}
_SCHEDULES = {"default": Schedule(), "paper": Schedule(1e-4, 64, 50, patience=50, decay=0)}
_DROPOUT = 0.3
_ABSENT = -1e9


class Gru(nn.Module):
    """A visit is the sum of its codes, and the state after the last visit gives the risk."""

    cell: type[nn.GRU | nn.LSTM] = nn.GRU
    reads_graph = False

    def __init__(self, entities: int, dim: int) -> None:
        super().__init__()
        self.entity = nn.Embedding(entities + 1, dim)
        nn.init.normal_(self.entity.weight, std=0.1 * dim**-0.5)
        self.recurrence = self.cell(dim, dim, batch_first=True)
        self.dropout = nn.Dropout(_DROPOUT)
        self.risk = nn.Linear(dim, 1)

    def forward(self, batch: Batch) -> Tensor:
        # Visits are counted back from the latest, which is 0.
        starts = batch.padded((batch.gaps > 0).long())  # [patients, steps]
        earlier = starts.sum(1)  # [patients] visits before the latest
        back = (earlier[:, None] - starts.cumsum(1))[batch.patient, batch.step]  # [events]
        codes = self.dropout(self.embedded(batch))  # [events, dim]
        visits = codes.new_zeros(len(earlier), int(earlier.max()) + 1, codes.shape[1])
        visits = visits.index_put((batch.patient, back), codes, accumulate=True)
        logits: Tensor = self.risk(self.dropout(self.summary(visits, earlier, batch, back)))[:, 0]
        return logits

    def embedded(self, batch: Batch) -> Tensor:
        codes: Tensor = self.entity(batch.rows)
        return codes

    def summary(self, visits: Tensor, earlier: Tensor, batch: Batch, back: Tensor) -> Tensor:
        """Turn visits, latest first, into one vector each: [patients, visits, dim] to 2-D."""
        patients = torch.arange(len(visits), device=visits.device)
        places = earlier[:, None] - torch.arange(visits.shape[1], device=visits.device)
        states: Tensor = self.recurrence(visits[patients[:, None], places.clamp(min=0)].tanh())[0]
        return states[patients, earlier]


class Lstm(Gru):
    cell = nn.LSTM


class Retain(Gru):
    """Two GRUs run back in time. One weighs the visits, and the other each dimension of a visit."""

    def __init__(self, entities: int, dim: int) -> None:
        super().__init__(entities, dim)
        self.second = nn.GRU(dim, dim, batch_first=True)
        self.alpha, self.beta = nn.Linear(dim, 1), nn.Linear(dim, dim)

    def summary(self, visits: Tensor, earlier: Tensor, batch: Batch, back: Tensor) -> Tensor:
        padding = torch.arange(visits.shape[1], device=visits.device) > earlier[:, None]
        scores = self.alpha(self.recurrence(visits)[0]).masked_fill(padding[..., None], _ABSENT)
        weighed: Tensor = scores.softmax(dim=1) * self.beta(self.second(visits)[0]).tanh() * visits
        return weighed.sum(dim=1)


class Gram(Gru):
    """A code is a fixed blend of itself and its ancestors, the same for every patient."""

    reads_graph = True

    def __init__(self, entities: int, dim: int) -> None:
        super().__init__(entities, dim)
        self.own, self.other = nn.Linear(dim, dim), nn.Linear(dim, dim, bias=False)
        self.affinity = nn.Linear(dim, 1, bias=False)

    def embedded(self, batch: Batch) -> Tensor:
        nodes = torch.cat([batch.rows[:, None], batch.tails], dim=1)  # [events, 1 + width]
        vectors: Tensor = self.entity(nodes)
        scores = self.affinity((self.own(vectors[:, :1]) + self.other(vectors)).tanh())
        weights: Tensor = scores.masked_fill(nodes[..., None] == NONE, _ABSENT).softmax(dim=1)
        return (weights * vectors).sum(dim=1)


class Kame(Gram):
    """GRAM, whose last state also attends to the ancestors of the last visit's codes."""

    def __init__(self, entities: int, dim: int) -> None:
        super().__init__(entities, dim)
        self.knowledge = nn.Linear(dim, dim)
        self.risk = nn.Linear(2 * dim, 1)

    def summary(self, visits: Tensor, earlier: Tensor, batch: Batch, back: Tensor) -> Tensor:
        state = super().summary(visits, earlier, batch, back)  # [patients, dim]
        latest = (batch.tails != NONE) & (back == 0)[:, None]  # [events, width]
        patient = batch.patient[:, None].expand_as(latest)[latest]  # [ancestors]
        facts = self.knowledge(self.entity(batch.tails[latest])).tanh()  # [ancestors, dim]
        # A softmax within each patient. Both factors lie within 1, so a double cannot overflow.
        weights = (facts * state[patient]).sum(dim=1).double().exp()
        totals = weights.new_zeros(len(state)).index_add(0, patient, weights)
        shares = (weights / totals[patient]).to(state.dtype)[:, None]
        return torch.cat([state, torch.zeros_like(state).index_add(0, patient, shares * facts)], 1)


@dataclass(frozen=True, slots=True)
class _Fitted:
    vocabulary: Vocabulary
    network: Gru

    def logits(self, histories: Sequence[History]) -> Logits:
        return predict(self.network, [self.vocabulary.encode(each) for each in histories])


def learn(kind: type[Gru], cohort: Cohort, setup: Setup) -> Scorer:
    without_graph = {} if kind.reads_graph else {"width": 0}
    vocabulary = Vocabulary.of(cohort.histories, setup.graph, **without_graph)
    encoded = [vocabulary.encode(history) for history in cohort.histories]
    with torch.random.fork_rng():
        torch.manual_seed(setup.seed)
        network = kind(len(vocabulary.entities), _DIMS[setup.preset]).to(setup.device)
        held = held_out(cohort, setup.seed)
        fit(network, encoded, cohort.labels, held, _SCHEDULES[setup.preset], setup.seed)
    return _Fitted(vocabulary, network)
