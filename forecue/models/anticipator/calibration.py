"""From the network's scores to probabilities that mean what they say."""

from dataclasses import dataclass

import numpy as np

from forecue.models.anticipator.corpus import Corpus
from forecue.models.anticipator.history import Floats, Integers

_POWERS = np.geomspace(0.5, 2, 29, dtype=np.float32)
_USUAL = np.float32(1.11)  # above 1, since members are judged alone and are better together


@dataclass(frozen=True)
class HeldOut:
    """Predictions for moments that the member making them was not trained on."""

    scores: Floats  # [rows, HORIZONS, nodes]
    sequels: Floats | None  # [rows, HORIZONS, nodes]
    targets: Integers  # [rows, HORIZONS]
    weights: Floats  # [rows]


def caution(corpus: Corpus) -> float:
    """Return the share of a prediction that comes from plain transition counts.

    A network that has seen few teams misjudges a new one more than the counts do.
    """
    return 5 / (30 + float(corpus.weights.sum()))


def probabilities(scores: Floats, sequels: Floats | None, share: float, powers: Floats) -> Floats:
    """Blend, then raise to each horizon's power, which keeps the order. [rows, HORIZONS, nodes]"""
    odds = np.exp(np.maximum(scores - scores.max(-1, keepdims=True), -30))
    if sequels is not None:
        odds = odds * ((1 - share) / odds.sum(-1, keepdims=True)) + share * sequels
    odds = odds ** powers[:, None]
    normalised: Floats = odds / odds.sum(-1, keepdims=True)
    return normalised


def fit_powers(held: HeldOut, share: float) -> Floats:
    """Choose the powers with the best Brier score. [HORIZONS]

    Log loss would flatten every prediction to excuse a few surprises, and advice is only given
    where the probability is high. A few sessions give a noisy choice, so it is averaged with the
    usual one.
    """
    came = held.targets[:, :, None] == np.arange(held.scores.shape[-1])
    stated = (probabilities(held.scores, held.sequels, share, p[None]) for p in _POWERS)
    errors = [held.weights @ np.square(each - came).sum(-1) for each in stated]
    powers: Floats = np.sqrt(_POWERS[np.argmin(errors, axis=0)] * _USUAL)
    return powers
