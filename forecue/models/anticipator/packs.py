"""Finds the model for a scenario: a bundled one, or one fitted to its course on first use."""

from hashlib import sha256
from pathlib import Path

from forecue.models.anticipator.model import Anticipator
from forecue.models.anticipator.sampling import sample_traces
from forecue.procedure.scenario import Scenario
from forecue.progress import Progress

BUNDLED = Path(__file__).parent / "bundled"
TRACES = 400


def origin(scenario: Scenario) -> str:
    """Name the course that a pack's model is fitted to. Editing anything else keeps the model."""
    return "sampled-" + sha256(scenario.course.model_dump_json().encode()).hexdigest()[:16]


def fit_model(scenario: Scenario, path: Path, progress: Progress | None = None) -> Anticipator:
    from forecue.models.anticipator.training import train  # imports torch

    traces = sample_traces(scenario.course, TRACES, seed=0)
    model = train(traces, origin=origin(scenario), progress=progress)
    model.save(path)
    return model


class PackModels:
    """Call it with a scenario to get its model. Fitted ones are kept under ``home``."""

    def __init__(self, home: Path, progress: Progress | None = None) -> None:
        self._folder = home / "models"
        self._progress = progress
        self._loaded: dict[str, Anticipator] = {}

    def __call__(self, scenario: Scenario) -> Anticipator:
        if scenario.digest not in self._loaded:
            self._loaded[scenario.digest] = self._find(scenario)
        return self._loaded[scenario.digest]

    def path(self, scenario: Scenario) -> Path:
        return self._folder / f"{origin(scenario)}.safetensors"

    def _find(self, scenario: Scenario) -> Anticipator:
        wanted, own = origin(scenario), self.path(scenario)
        if own.exists():
            return Anticipator.load(own)
        for path in sorted(BUNDLED.glob("*.safetensors"), key=lambda p: p.stem != scenario.id):
            if (model := Anticipator.load(path)).manifest.origin == wanted:
                return model
        return fit_model(scenario, own, self._progress)
