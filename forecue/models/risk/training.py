"""One training loop for DG-RNN and the neural baselines."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from forecue.models.descent import adam, descend
from forecue.models.risk.batches import Batch
from forecue.models.risk.interface import Logits
from forecue.models.risk.vocabulary import Encoded
from forecue.records.histories import Cohort

SCORED_EVENTS = 8192  # in one batch, which bounds the memory
LEAST_STEPS = 20  # between checks: a small cohort gets smaller batches, and then several passes
SMALLEST_BATCH = 32


@dataclass(frozen=True, slots=True)
class Schedule:
    rate: float = 3e-3
    batch: int = 128
    epochs: int = 30
    patience: int = 3
    decay: float = 0.01
    averaged: float = 0.98  # the weights kept are a moving average with this memory
    paces: Mapping[str, float] = field(default_factory=dict)  # of some layers, by name
    jitter: float = 0  # each patient's times are stretched by about this share


def held_out(cohort: Cohort, seed: int, share: float = 0.125) -> NDArray[np.bool_]:
    """Mark a share of the match groups, among them one with a case where two have one."""
    groups, group_at = np.unique(cohort.groups, return_inverse=True)
    has_case = np.bincount(group_at, cohort.labels) > 0
    shuffled = np.random.default_rng(seed).permutation(len(groups))
    kinds = shuffled[has_case[shuffled]], shuffled[~has_case[shuffled]]
    held = [kind[: min(int(np.ceil(len(kind) * share)), len(kind) - 1)] for kind in kinds]
    return np.isin(group_at, np.concatenate(held))


def fit(
    network: nn.Module,
    histories: Sequence[Encoded],
    labels: Sequence[bool],
    held: NDArray[np.bool_],
    schedule: Schedule,
    seed: int,
) -> None:
    """Train a network from ``Batch`` to logits, in place.

    It stops when the loss on the ``held`` histories does. With none held, it runs every epoch.
    """
    device = next(network.parameters()).device
    targets = torch.tensor(labels, dtype=torch.float32, device=device)
    lengths = np.array([len(history) for history in histories])
    checked = [histories[row] for row in np.flatnonzero(held).tolist()]
    layers = [
        {"params": layer.parameters(), "lr": schedule.rate * schedule.paces.get(name, 1)}
        for name, layer in network.named_children()
    ]
    optimiser = adam(layers, schedule.rate, schedule.decay)
    average, random, steps = deepcopy(network), np.random.default_rng(seed), 0
    best, best_loss, best_epoch = average.state_dict(), inf, 0
    network.train()
    for epoch in range(1, schedule.epochs + 1):
        for rows in _epoch(np.flatnonzero(~held), lengths, schedule.batch, random):
            batch = Batch.of([histories[row] for row in rows], device)
            logits = network(_jittered(batch, schedule.jitter) if schedule.jitter else batch)
            descend(optimiser, cross_entropy(logits, targets[rows]))  # Eq. 5
            steps += 1
            _follow(average, network, max(1 - schedule.averaged, 1 / steps))
        if checked:
            scores = torch.as_tensor(predict(average, checked))
            loss = float(cross_entropy(scores, torch.as_tensor(np.array(labels, float)[held])))
            if loss < best_loss:
                best, best_loss, best_epoch = deepcopy(average.state_dict()), loss, epoch
            elif epoch - best_epoch >= schedule.patience:
                break
    network.load_state_dict(best)
    network.eval()


@torch.inference_mode()
def predict(network: nn.Module, histories: Sequence[Encoded]) -> Logits:
    network.eval()
    logits = np.zeros(len(histories))
    for rows, batch in in_batches(network, histories):
        logits[rows] = network(batch).cpu().numpy()
    return logits


def in_batches(
    network: nn.Module, histories: Sequence[Encoded]
) -> Iterator[tuple[list[int], Batch]]:
    """Yield batches of like length for scoring, each with its histories' places."""
    rows = sorted(range(len(histories)), key=lambda row: -len(histories[row]))
    at, device = 0, next(network.parameters()).device
    while at < len(rows):
        taken = rows[at : at + max(1, SCORED_EVENTS // max(len(histories[rows[at]]), 1))]
        yield taken, Batch.of([histories[row] for row in taken], device)
        at += len(taken)


def _epoch(
    rows: NDArray[np.int64], lengths: NDArray[np.int64], size: int, random: np.random.Generator
) -> list[NDArray[np.int64]]:
    """Deal the rows into batches of roughly like length, since the longest sets the steps."""
    size = min(size, max(SMALLEST_BATCH, len(rows) // LEAST_STEPS))
    batches: list[NDArray[np.int64]] = []
    while len(batches) < LEAST_STEPS:
        blurred = lengths[rows] * random.lognormal(sigma=0.15, size=len(rows))
        batches += np.array_split(rows[np.argsort(blurred)], -(-len(rows) // size))
    return [batches[at] for at in random.permutation(len(batches))]


def _jittered(batch: Batch, share: float) -> Batch:
    """Blur the dates, or the short waves of the time encoding would let a network memorise them."""
    stretch = (torch.randn_like(batch.lengths, dtype=torch.float64) * share).exp()[batch.patient]
    return replace(
        batch, before=(batch.before * stretch).round(), gaps=(batch.gaps * stretch).round()
    )


@torch.no_grad()
def _follow(average: nn.Module, network: nn.Module, weight: float) -> None:
    for kept, new in zip(average.parameters(), network.parameters(), strict=True):
        kept.lerp_(new, weight)
