"""Fits a new pack's model in a process of its own, so that a worker's other rooms never wait."""

import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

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
    process: subprocess.Popen[bytes]
    deadline_s: float


class BackgroundModels:
    """Like ``PackModels``, but it raises ``ModelPendingError`` rather than wait for a fit."""

    def __init__(self, home: Path) -> None:
        self._packs = PackModels(home)
        bundled = [Anticipator.load(path) for path in BUNDLED.glob("*.safetensors")]
        self._bundled = {model.manifest.origin: model for model in bundled}
        self._loaded: dict[str, Anticipator] = {}
        self._failed_s: dict[str, float] = {}
        self._fit: _Fit | None = None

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
            self._fit.process.kill()
            self._fit.process.wait()

    def _reap(self) -> None:
        if self._fit and time.monotonic() > self._fit.deadline_s:
            self.close()
        if self._fit and (status := self._fit.process.poll()) is not None:
            if status:
                self._failed_s[self._fit.origin] = time.monotonic()
            self._fit = None

    def _begin(self, scenario: Scenario) -> None:
        wanted, now_s = origin(scenario), time.monotonic()
        if now_s - self._failed_s.get(wanted, now_s - RETRY_S - 1) <= RETRY_S:
            raise ForecueError(
                f"The worker could not fit a model to the scenario {scenario.id}. "
                "To see why, replay it without Kafka."
            )
        if self._fit:
            return  # one at a time
        with tempfile.TemporaryFile() as pack:
            pack.write(scenario.model_dump_json().encode())
            pack.seek(0)
            # In a session of its own, or Ctrl-C at the worker would look like a failed fit.
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, self._packs.path(scenario)],
                stdin=pack,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._fit = _Fit(wanted, process, now_s + FIT_S)


if __name__ == "__main__":
    fit_model(Scenario.model_validate_json(sys.stdin.buffer.read()), Path(sys.argv[1]))
