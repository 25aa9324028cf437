"""The models on this machine: each pack's, and a copy of every one that was trained here."""

from pathlib import Path

from forecue.models.anticipator.model import Anticipator
from forecue.models.anticipator.packs import PackModels, origin
from forecue.procedure.scenario import Scenario
from forecue.progress import Progress


class ModelStore:
    def __init__(self, home: Path, progress: Progress | None = None) -> None:
        self.in_use = PackModels(home, progress)
        # No trained model is ever put here, so this finds the one fitted to the pack's course.
        self._untrained = PackModels(home / "untrained", progress)
        self._kept = home / "models" / "trained"
        self._loaded: dict[Path, Anticipator] = {}

    def untrained(self, scenario: Scenario) -> Anticipator:
        """Return the pack's model as it was before any recorded session."""
        model = self.in_use(scenario)
        return model if model.manifest.origin == origin(scenario) else self._untrained(scenario)

    def keep(self, model: Anticipator) -> Path:
        model.save(self._path(model.digest))
        return self._path(model.digest)

    def find(self, digest: str, scenario: Scenario) -> Anticipator | None:
        """Return the model that a stored session ran with, if it is still here."""
        if (path := self._path(digest)).is_file():
            if path not in self._loaded:
                self._loaded[path] = Anticipator.load(path)
            return self._loaded[path]
        for source in (self.in_use, self.untrained):
            if (model := source(scenario)).digest == digest:
                return model
        return None

    def _path(self, digest: str) -> Path:
        return self._kept / f"{digest[:16]}.safetensors"
