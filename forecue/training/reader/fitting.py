"""Fine-tunes the reader's network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from forecue.models.reader.encoder import Encoder
from forecue.models.reader.inputs import LineInput
from forecue.models.reader.network import Network, empty_memory
from forecue.procedure.circulation import SHOCKS
from forecue.progress import Progress
from forecue.training.reader.examples import Example
from forecue.understanding.features import PHRASED, SETTING, Features

ENCODER_RATE, HEAD_RATE = 1.2e-4, 2e-3
_WARM_UP = 0.06  # of the steps
_LINES = 100  # in one step, at most
_UNSEEN_CONCEPTS = 30  # a step also takes this many of those that its lines do not touch
_BY_LABEL = 6  # concepts in a step that look for themselves as an untrained one would
_STANDING_WEIGHT = 0.05
_TOKENS_TOGETHER = 600
_CUT_SHORT = 0.25  # of the runs start in mid-session
_BLANKED = 0.03  # of the tokens
_UNKNOWN_TOKEN = 100


class Trainee(nn.Module):
    """The network, and a learned description of each concept."""

    def __init__(self, encoder: Encoder, features: Features) -> None:
        super().__init__()
        self.network = Network(encoder, len(PHRASED), len(SETTING))
        self.labels = _padded([np.array(features.label_tokens(name)) for name in features.names])
        with torch.no_grad():
            self.concepts = nn.Parameter(self.network.describe(self.labels))
        weights = [2.0 if each.kind == "drug" else 1.0 for each in features.concepts.values()]
        self.weights = torch.tensor(weights)
        self.weights[[features.names.index(name) for name in SHOCKS]] = 2

    def logits(self, inputs: Sequence[LineInput], rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Follow some lines for the concepts in ``rows``."""
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            concepts = self.concepts[rows]
            if self.training:
                some = torch.randperm(len(rows))[:_BY_LABEL]
                described = self.network.describe(self.labels[rows[some]])
                concepts = concepts.index_copy(0, some, described.float())
            order = sorted(range(len(inputs)), key=lambda at: len(inputs[at].tokens))
            read = [
                self.network.read_lines(*self._stacked(group, rows), concepts)
                for group in _alike_in_length([inputs[at] for at in order])
            ]
        back = torch.tensor(order).argsort()
        each, line, _ = (torch.cat(parts)[back] for parts in zip(*read, strict=True))
        return self.network.follow(each, line, concepts, empty_memory(len(rows)))[:3]

    def loss(self, example: Example, random: Random) -> Tensor:
        length = len(example.inputs)
        first = random.randrange(length // 2 + 1) if random.random() < _CUT_SHORT else 0
        lines = slice(
            first or random.randint(0, max(0, length - _LINES)) * random.randint(0, 1), None
        )
        inputs = example.inputs[lines][:_LINES]
        right = torch.from_numpy(example.right[lines][:_LINES])
        spotted = torch.from_numpy(np.any([each.spots.any(1) for each in inputs], 0))
        touched = spotted | ~right[..., 0].all(0)
        others = (~touched).nonzero()[:, 0]
        unseen = others[torch.randperm(len(others))[:_UNSEEN_CONCEPTS]]
        rows = torch.cat([touched.nonzero()[:, 0], unseen])
        weights = self.weights[rows]
        weights[len(rows) - len(unseen) :] *= len(others) / max(1, len(unseen))

        said, part, standing = self.logits(inputs, rows)
        wrong = missed_log_likelihood(said, right[:, rows]) * weights
        parts = torch.from_numpy(example.parts[lines][:_LINES])
        known = torch.from_numpy(example.standing[lines][:_LINES])[:, rows]
        forgotten = functional.binary_cross_entropy_with_logits(standing, known, reduction="sum")
        wrong = wrong.sum() + (0 if lines.start else _STANDING_WEIGHT * forgotten)
        return (wrong + functional.cross_entropy(part, parts, reduction="sum")) / _LINES

    def _stacked(
        self, group: Sequence[LineInput], rows: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        tokens = _padded([each.tokens for each in group])
        if self.training:
            blanked = (torch.rand(tokens.shape) < _BLANKED) & (tokens != 0)
            tokens = tokens.masked_fill(blanked, _UNKNOWN_TOKEN)
        chosen = rows.numpy()
        spots = _padded([each.spots[chosen].T for each in group]).transpose(1, 2)
        phrased = torch.from_numpy(np.stack([each.phrased[chosen] for each in group]))
        return tokens, spots, phrased, torch.from_numpy(np.stack([each.setting for each in group]))


def missed_log_likelihood(said: Tensor, right: Tensor) -> Tensor:
    """Return minus the log of the probability that is given to any right answer."""
    return said.logsumexp(-1) - said.masked_fill(~right, -1e4).logsumexp(-1)


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    seed: int = 0


def fit(
    trainee: Trainee, versions: Sequence[Sequence[Example]], schedule: Schedule, progress: Progress
) -> None:
    """Each epoch takes one version of each session: as written, or as it might be heard."""
    random = Random(schedule.seed)
    encoder = [each for each in trainee.network.encoder.parameters() if each.requires_grad]
    known = set(trainee.network.encoder.parameters())
    groups = [
        {"params": encoder, "lr": ENCODER_RATE},
        {"params": [each for each in trainee.parameters() if each not in known], "lr": HEAD_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    steps = schedule.epochs * len(versions)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), (steps - step) / steps)
    )
    trainee.train()
    for epoch in range(schedule.epochs):
        for done, own in enumerate(random.sample(versions, len(versions)), 1):
            as_written = random.random() < 0.5
            optimiser.zero_grad()
            trainee.loss(own[0] if as_written else random.choice(own[1:] or own), random).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(trainee.parameters(), 2, foreach=True)
            optimiser.step()
            rates.step()
            progress(epoch * len(versions) + done, steps)
    trainee.eval()


def _alike_in_length(inputs: Sequence[LineInput]) -> Iterator[Sequence[LineInput]]:
    """Cut lines that are sorted by length into groups, so that little of each is padding."""
    first = 0
    for at, line in enumerate(inputs):
        if (at - first) * len(line.tokens) > _TOKENS_TOGETHER:
            yield inputs[first:at]
            first = at
    yield inputs[first:]


def _padded(arrays: Sequence[np.ndarray]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.from_numpy(each) for each in arrays], batch_first=True)
