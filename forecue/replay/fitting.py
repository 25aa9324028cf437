"""Fitting several models alike, behind one progress bar."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from forecue.models.anticipator.manifest import AnticipatorSettings
from forecue.models.anticipator.model import Anticipator
from forecue.models.anticipator.packs import Progress
from forecue.procedure.traces import Trace
from forecue.settings import Device


@dataclass(frozen=True, slots=True)
class Fitter:
    settings: AnticipatorSettings
    seed: int
    device: Device
    start_from: Anticipator | None
    progress: Progress

    @property
    def fewest(self) -> int:
        """How many sessions a fit needs."""
        return 1 if self.start_from else 2

    def each(self, training_sets: Sequence[Sequence[Trace]]) -> Iterator[Anticipator]:
        from forecue.models.anticipator.training import train  # imports torch

        def report(fitted: int, done: float, total: float | None) -> None:
            self.progress(fitted + done / (total or 1), len(training_sets))

        for fitted, traces in enumerate(training_sets):
            yield train(
                traces,
                self.settings,
                seed=self.seed,
                device=self.device,
                start_from=self.start_from,
                origin="recorded",
                progress=partial(report, fitted),
            )
