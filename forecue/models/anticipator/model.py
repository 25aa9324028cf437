"""A trained anticipator. Loading one and predicting with it need numpy only."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from forecue.errors import ForecueError
from forecue.models.anticipator import head
from forecue.models.anticipator.calibration import caution, probabilities
from forecue.models.anticipator.corpus import Corpus
from forecue.models.anticipator.cues import Experience, views
from forecue.models.anticipator.history import WINDOW, Floats, Histories, Run
from forecue.models.anticipator.manifest import FILES, Manifest
from forecue.models.anticipator.paths import Outlook, look_ahead
from forecue.models.files import Arrays, digest
from forecue.procedure.traces import Step, Trace

_CELLS = 20_000  # histories times nodes in one batch, which keeps it in the processor's cache
_PATH_CELLS = 800  # paths times nodes: with hundreds of labels, fewer paths keep it quick
_DIRECT = 0.4  # the share of step two that is predicted directly; the rest is summed over paths


class Anticipator:
    """Says how likely each action is to come soon, given the steps of a session so far."""

    def __init__(self, manifest: Manifest, arrays: Arrays) -> None:
        self.manifest = manifest
        self.labels: tuple[str, ...] = manifest.labels
        self.digest: str = digest(manifest, arrays)
        self._arrays = arrays
        self._codes = {label: code for code, label in enumerate(self.labels)}
        self._nodes = len(self.labels) + 1
        shapes = head.shapes(manifest.settings, self._nodes)
        self._weights: dict[str, Floats] = {
            name: arrays[name].astype(np.float32).reshape(shape) for name, shape in shapes.items()
        }
        self._powers: Floats = arrays["powers"]
        self.corpus = Corpus.unpacked(arrays, self._nodes)
        self.links: Floats = arrays["links"].astype(np.float32)  # [from, to]
        self._caution = caution(self.corpus)
        self._experience: Experience | None = None
        if manifest.settings.scorer:
            # From a copy, so that the large arrays that it caches on the way are not kept.
            self._experience = Experience.of(replace(self.corpus), self.labels)

    @classmethod
    def load(cls, path: Path | str) -> "Anticipator":
        manifest, arrays = FILES.read(Path(path))
        try:
            return cls(manifest, arrays)
        except (KeyError, ValueError, IndexError):
            raise FILES.damaged(Path(path)) from None

    def save(self, path: Path | str) -> None:
        FILES.write(Path(path), self.manifest, self._arrays)

    def within(self, history: Sequence[Step], k: int) -> dict[str, float]:
        """Return the probability that each label is among the next `k` steps.

        A session may end instead, so for k = 1 these sum to less than 1.
        """
        if k < 1:
            raise ForecueError(f"Cannot look {k} steps ahead. Ask for 1 or more.")
        latest = Histories.after(Run.of(history[-WINDOW:], self._codes), self._nodes)
        outlook = next(islice(self._look_ahead(latest), k - 1, None))
        return dict(zip(self.labels, outlook.within[0, :-1].tolist(), strict=True))

    def along(self, traces: Sequence[Trace], k: int) -> list[Outlook]:
        """Return the outlook 1 to `k` steps ahead at every moment of the traces.

        A trace of n steps gives n + 1 rows: after none of its steps, after one, and so on. The
        columns are the labels and then the end of the session.
        """
        runs = [Run.of(trace.steps, self._codes) for trace in traces]
        # A step that the model does not know repeats the row before it.
        moves = [[True, *(step.action in self._codes for step in t.steps)] for t in traces]
        rows = np.concatenate(moves).cumsum() - 1
        histories = Histories.along(runs, self._nodes)
        size = max(1, _CELLS // self._nodes)
        batches = [
            list(islice(self._look_ahead(histories.take(rows[start : start + size])), k))
            for start in range(0, len(rows), size)
        ]
        return [
            Outlook(np.concatenate([o.at for o in each]), np.concatenate([o.within for o in each]))
            for each in zip(*batches, strict=True)
        ]

    def _look_ahead(self, histories: Histories) -> Iterator[Outlook]:
        settings = self.manifest.settings
        direct = _DIRECT if settings.scorer else 0
        width = min(settings.paths, max(2, _PATH_CELLS // self._nodes))
        return look_ahead(self._predict, histories, width, direct)

    def _predict(self, histories: Histories) -> Floats:
        evidence = self._experience.read(histories) if self._experience else None
        scores = head.logits(
            self._weights,
            views(histories, visited=self.manifest.settings.visited)[None],
            evidence.cues[None] if evidence else None,
            relu=lambda hidden: np.maximum(hidden, 0, out=hidden),
            drop=lambda context: context,
        )
        sequels = evidence.sequels if evidence else None
        return probabilities(scores.sum(0) / len(scores), sequels, self._caution, self._powers)
