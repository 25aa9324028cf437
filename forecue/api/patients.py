"""A stored patient's risk."""

from pathlib import Path

from forecue.api.store import open_log
from forecue.engine.scoring import score_stored
from forecue.models.risk.scoring import RiskModels
from forecue.procedure.charts import Risk
from forecue.settings import Settings


def score_patient(
    patient: str,
    *,
    model: Path | str | None = None,
    prevalence: float | None = None,
    database: str | None = None,
) -> Risk:
    """Score an imported patient, or ``demo``, from their record as it stands now."""
    models = RiskModels(Settings().home, Path(model) if model else None, prevalence)
    with open_log(database) as log:
        return score_stored(log.database, models, patient)
