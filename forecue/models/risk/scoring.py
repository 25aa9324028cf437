"""Chooses the model that scores a patient."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from forecue.errors import ForecueError
from forecue.models.risk.demo import DEMO_MODEL, DEMO_PATIENT, demo_events
from forecue.procedure.charts import Risk
from forecue.records.events import HealthEvent

if TYPE_CHECKING:
    from forecue.models.risk.model import RiskModel

NO_MODEL = (
    "No risk model has been trained on real records. Run `forecue train risk`. "
    "The one that comes with forecue learned from synthetic patients, and scores only the demo's."
)


def own_model(home: Path) -> Path:
    """Where ``forecue train risk`` puts the model that scores imported patients."""
    return home / "models" / "risk.safetensors"


def record_of(
    patient: str, stored: Sequence[HealthEvent], now: datetime | None
) -> list[HealthEvent]:
    """Add the demo's own events to what is stored under its id."""
    own = demo_events(now or datetime.now(UTC)) if patient == DEMO_PATIENT else []
    return [*own, *stored]


def check_prevalence(prevalence: float | None) -> None:
    if prevalence is not None and not 0 < prevalence < 1:
        raise ForecueError("A prevalence is a share between 0 and 1, such as 0.02 for 2%.")


class RiskModels:
    """A model that was chosen scores everyone. Otherwise a synthetic one scores the demo alone."""

    def __init__(self, home: Path, chosen: Path | None, prevalence: float | None) -> None:
        check_prevalence(prevalence)
        self._own, self._chosen, self._prevalence = own_model(home), chosen, prevalence
        self._loaded: dict[Path, tuple[int, RiskModel]] = {}

    def score(self, patient: str, events: Sequence[HealthEvent], now: datetime) -> Risk:
        """Raises ``ForecueError`` where there is no model for this patient."""
        model = self.model_for(patient)
        from forecue.models.risk.assessment import assess

        return next(assess(model, [(patient, events)], now, self._prevalence)).risk

    def model_for(self, patient: str | None) -> "RiskModel":
        if self._chosen or patient == DEMO_PATIENT:
            return self._load(self._chosen or DEMO_MODEL)
        if not self._own.exists() or (model := self._load(self._own)).manifest.synthetic:
            raise ForecueError(NO_MODEL)
        return model

    def _load(self, path: Path) -> "RiskModel":
        """Load a file again once it has been trained anew, since a worker runs for weeks."""
        from forecue.models.risk.model import RiskModel  # imports torch

        written = path.stat().st_mtime_ns if path.exists() else 0
        if path not in self._loaded or self._loaded[path][0] != written:
            self._loaded[path] = written, RiskModel.load(path)
        return self._loaded[path][1]
