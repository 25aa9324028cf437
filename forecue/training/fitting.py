"""Fitting several models behind one progress bar, on as many cores as help."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from forecue.devices import torch_device
from forecue.models.anticipator.manifest import AnticipatorSettings
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.traces import Trace
from forecue.progress import Progress
from forecue.settings import Device

_WORTH_A_PROCESS = 2_000  # steps in all fits; below this, importing torch again saves nothing
_MOST_PROCESSES = 4  # each holds torch, and up to 1 GB of examples


@dataclass(frozen=True, slots=True)
class Fit:
    traces: Sequence[Trace]
    settings: AnticipatorSettings
    seed: int
    device: Device
    start_from: Anticipator | None = None

    @property
    def steps(self) -> int:
        inherited = self.start_from.corpus.runs if self.start_from else ()
        return sum(len(t.steps) for t in self.traces) + sum(len(run.actions) for run in inherited)

    def __call__(self, progress: Progress | None = None) -> Anticipator:
        from forecue.models.anticipator.training import train  # imports torch

        return train(
            self.traces,
            self.settings,
            seed=self.seed,
            device=self.device,
            start_from=self.start_from,
            origin="recorded",
            progress=progress,
        )


def fitted(fits: Sequence[Fit], progress: Progress) -> Iterator[Anticipator]:
    """Yield the models in order. The number of processes changes none of them."""

    def report(finished: int, done: float, total: float | None) -> None:
        progress(finished + done / (total or 1), len(fits))

    if (count := _processes(fits)) == 1:
        yield from (fit(partial(report, finished)) for finished, fit in enumerate(fits))
        return
    from forecue.training.processes import in_processes

    progress(0, len(fits))
    remedy = "Set LOKY_MAX_CPU_COUNT=1 to fit one model at a time."
    for finished, model in enumerate(in_processes(fits, count, remedy), start=1):
        progress(finished, len(fits))
        yield model


def _processes(fits: Sequence[Fit]) -> int:
    if len(fits) < 2 or sum(fit.steps for fit in fits) < _WORTH_A_PROCESS:
        return 1
    if not all(fit.settings.small and torch_device(fit.device) == "cpu" for fit in fits):
        return 1
    from joblib import cpu_count

    return min(int(cpu_count()), len(fits), _MOST_PROCESSES)


@dataclass(frozen=True, slots=True)
class Fitter:
    """Fits models that differ only in their sessions."""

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
        alike = self.settings, self.seed, self.device, self.start_from
        return fitted([Fit(traces, *alike) for traces in training_sets], self.progress)
