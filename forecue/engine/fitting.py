"""Fits a new pack's model in a process of its own, so that a worker's other rooms never wait."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from forecue.child_process import ChildProcess
from forecue.errors import ForecueError
from forecue.models.anticipator.model import Anticipator
from forecue.models.anticipator.packs import BUNDLED, PackModels, fit_model, origin
from forecue.procedure.scenario import Scenario

FIT_S = 600
RETRY_S = 600  # after a failure, so that each message of a session does not fit it again


class ModelPendingError(Exception):
    """The scenario's model is not there yet. Ask again later."""


@dataclass(frozen=True, slots=True)
class _Fit:
    origin: str
    child: ChildProcess
    ended: Future[None]


class BackgroundModels:
    """Like ``PackModels``, but it raises ``ModelPendingError`` rather than wait for a fit."""

    def __init__(self, home: Path) -> None:
        self._packs = PackModels(home)
        bundled = [Anticipator.load(path) for path in BUNDLED.glob("*.safetensors")]
        self._bundled = {model.manifest.origin: model for model in bundled}
        self._loaded: dict[str, Anticipator] = {}
        self._failed_s: dict[str, float] = {}
        self._fit: _Fit | None = None
        self._waiter = ThreadPoolExecutor(1)

    def __call__(self, scenario: Scenario) -> Anticipator:
        if scenario.digest not in self._loaded:
            self._reap()
            if self._packs.path(scenario).exists():
                self._loaded[scenario.digest] = self._packs(scenario)
            elif model := self._bundled.get(origin(scenario)):
                self._loaded[scenario.digest] = model
            else:
                self._begin(scenario)
                raise ModelPendingError
        return self._loaded[scenario.digest]

    def close(self) -> None:
        if self._fit:
            self._fit.child.close()
        self._waiter.shutdown()

    def _reap(self) -> None:
        if self._fit and self._fit.ended.done():
            if self._fit.ended.exception():
                self._failed_s[self._fit.origin] = time.monotonic()
            self._fit = None

    def _begin(self, scenario: Scenario) -> None:
        wanted, now_s = origin(scenario), time.monotonic()
        if now_s - self._failed_s.get(wanted, now_s - RETRY_S - 1) <= RETRY_S:
            raise ForecueError(
                f"The worker could not fit a model to the scenario {scenario.id}. "
                "To see why, replay it without Kafka."
            )
        if self._fit is None:  # one at a time
            child, path = ChildProcess(), self._packs.path(scenario)
            self._fit = _Fit(wanted, child, self._waiter.submit(_fit_in, child, scenario, path))


def _fit_in(child: ChildProcess, scenario: Scenario, path: Path) -> None:
    with closing(child):
        child.call(_fit_and_save, scenario.model_dump_json(), path, timeout_s=FIT_S)


def _fit_and_save(scenario_json: str, path: Path) -> None:
    fit_model(Scenario.model_validate_json(scenario_json), path)
