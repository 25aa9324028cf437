"""Scores patients in a process of its own.

In a thread, importing torch and running a model would hold Python's lock while advice is due.
"""

import os
import sys
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from forecue.child_process import ChildFailedError, ChildProcess, ChildStoppedError
from forecue.engine.charts import UnknownPatientError
from forecue.errors import ForecueError
from forecue.models.risk.demo import DEMO_PATIENT
from forecue.models.risk.scoring import RiskModels, record_of
from forecue.procedure.charts import Risk
from forecue.procedure.values import Value
from forecue.store import patients
from forecue.store.database import Database

SCORE_S = 120
_NICENESS = 5


class ScoringSetup(Value):
    database: str
    home: Path
    model: Path | None
    prevalence: float | None


class Scorer:
    """Call it with a patient's id, from one thread. The process starts with the first call."""

    def __init__(self, setup: ScoringSetup) -> None:
        self._setup = setup
        self._child = ChildProcess(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

    def __call__(self, patient: str) -> Risk:
        try:
            return self._child.call(_score, self._setup, patient, timeout_s=SCORE_S)
        except ChildFailedError as error:
            raise ForecueError(f"The risk model failed ({error}).") from None
        except ChildStoppedError:
            cause = f"The risk model stopped, or gave no score within {SCORE_S} s."
            raise ForecueError(cause) from None

    def close(self) -> None:
        """Stop the process. Any thread may call this."""
        self._child.close()


def score_stored(database: Database, models: RiskModels, patient: str) -> Risk:
    if patient != DEMO_PATIENT and patients.person(database, patient) is None:
        raise UnknownPatientError(patient)
    now = datetime.now(UTC)
    return models.score(
        patient, record_of(patient, patients.events_of(database, patient), now), now
    )


def _score(setup: ScoringSetup, patient: str) -> Risk:
    return score_stored(*_prepare_child(setup), patient)


@cache
def _prepare_child(setup: ScoringSetup) -> tuple[Database, RiskModels]:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    return Database(setup.database), RiskModels(setup.home, setup.model, setup.prevalence)
