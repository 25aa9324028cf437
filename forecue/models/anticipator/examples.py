"""The moments that a network is trained on, each seen as a new session's would be."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from forecue.models.anticipator.corpus import HORIZONS, Corpus
from forecue.models.anticipator.cues import CUES, Experience, views
from forecue.models.anticipator.history import Floats, Integers
from forecue.models.anticipator.manifest import AnticipatorSettings

_PARTS = 16
_THINNED = 4000  # the most rows that are shown a second time, with steps missing
_CELLS = 1_600_000  # rows times nodes; past this the rows are sampled, to bound the memory


@dataclass(frozen=True)
class Examples:
    views: Floats  # [rows, VIEWS, nodes]
    cues: NDArray[np.float16] | None  # [rows, nodes, CUES]
    sequels: Floats | None  # [rows, HORIZONS, nodes]
    targets: Integers  # [rows, HORIZONS]
    weights: Floats  # [rows]
    parts: Integers  # [rows] rows of one group of sessions share a part
    whole: NDArray[np.bool_]  # [rows] no step was taken out of the history


def split(groups: Sequence[str], rng: np.random.Generator) -> Integers:
    """Deal the sessions into parts of like size, keeping each group together. [sessions]"""
    sizes = Counter(groups)
    names = sorted(sizes)
    shuffled = [names[i] for i in rng.permutation(len(names))]
    filled = np.zeros(min(_PARTS, len(names)))
    part_of = {}
    for group in sorted(shuffled, key=lambda name: -sizes[name]):
        part_of[group] = int(filled.argmin())
        filled[part_of[group]] += sizes[group]
    return np.array([part_of[group] for group in groups])


def examples(
    corpus: Corpus,
    labels: Sequence[str],
    parts: Integers,
    settings: AnticipatorSettings,
    rng: np.random.Generator,
) -> Examples:
    """Describe the moments of each part with counts taken from the other parts only.

    Counts that included a moment's own outcome would look far more reliable than they are. Some
    moments come twice, once with steps missing, because a microphone misses what a log does not.
    """
    most = _CELLS // corpus.nodes
    rows = corpus.by_weight(rng)[:most]
    histories, weights = corpus.histories.take(rows), corpus.weights[corpus.sessions[rows]]
    whole = np.ones(len(rows), bool)
    if settings.unheard:
        again = rows[: min(len(rows), most // 4, _THINNED)]
        share = settings.unheard * weights.sum() / weights[: len(again)].sum()
        histories = histories.joined(corpus.histories.take(again).thinned(rng))
        weights = np.concatenate([weights, share * weights[: len(again)]])
        rows, whole = np.concatenate([rows, again]), np.pad(whole, (0, len(again)))

    row_parts, cues, sequels = parts[corpus.sessions[rows]], None, None
    if settings.scorer:
        experience = Experience.of(corpus, labels)
        cues = np.empty((len(rows), corpus.nodes, CUES), np.float16)
        sequels = np.empty((len(rows), HORIZONS, corpus.nodes), np.float32)
        for part in np.unique(row_parts):
            others = experience.without(corpus, np.flatnonzero(parts == part))
            own = np.flatnonzero(row_parts == part)
            evidence = others.read(histories.take(own))
            cues[own], sequels[own] = evidence.cues, evidence.sequels
    seen = views(histories, visited=settings.visited)
    return Examples(seen, cues, sequels, corpus.targets[rows], weights, row_parts, whole)
