"""Scores patients in a process of its own.

In a thread, importing torch and running a model would hold Python's lock while advice is due.
"""

import json
import os
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock, Timer
from typing import IO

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
    """It travels through a pipe, because a command line would show the database's password."""

    database: str
    home: Path
    model: Path | None
    prevalence: float | None


class Scorer:
    """Call it with a patient's id, from one thread. The process starts with the first call."""

    def __init__(self, setup: ScoringSetup) -> None:
        self._setup = setup
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = Lock()

    def __call__(self, patient: str) -> Risk:
        process, greeting = self._running()
        assert process.stdin is not None
        assert process.stdout is not None
        watchdog = Timer(SCORE_S, process.kill)
        watchdog.daemon = True
        watchdog.start()
        with suppress(BrokenPipeError):
            process.stdin.write(f"{greeting}{json.dumps(patient)}\n".encode())
        line = process.stdout.readline()
        watchdog.cancel()
        if not line.endswith(b"\n"):
            process.wait()
            raise ForecueError(f"The risk model stopped, or gave no score within {SCORE_S} s.")
        if isinstance(answer := json.loads(line), str):
            raise ForecueError(answer)
        return Risk.model_validate(answer)

    def close(self) -> None:
        """Stop the process. Any thread may call this."""
        with self._lock:
            self._closed = True
            if self._process:
                self._process.kill()
                self._process.wait()

    def _running(self) -> tuple[subprocess.Popen[bytes], str]:
        """Return the process, and what it must be told first."""
        with self._lock:
            if self._closed:
                raise ForecueError("The session is over.")
            if self._process and self._process.poll() is None:
                return self._process, ""
            # In a session of its own, since Ctrl-C ends a live session, which still wants its risk.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )
            return self._process, f"{self._setup.model_dump_json()}\n"


def score_stored(database: Database, models: RiskModels, patient: str) -> Risk:
    if patient != DEMO_PATIENT and patients.person(database, patient) is None:
        raise UnknownPatientError(patient)
    now = datetime.now(UTC)
    return models.score(
        patient, record_of(patient, patients.events_of(database, patient), now), now
    )


def _serve(questions: IO[str], answers: IO[str]) -> None:
    """Answer each id with a risk, or with why there is none, until the parent has gone."""
    setup = ScoringSetup.model_validate_json(questions.readline())
    database = Database(setup.database)
    models = RiskModels(setup.home, setup.model, setup.prevalence)
    for patient in map(json.loads, questions):
        try:
            answer = score_stored(database, models, patient).model_dump_json()
        except ForecueError as error:
            answer = json.dumps(str(error))
        except Exception as error:  # its text can quote the record
            answer = json.dumps(f"The risk model failed ({type(error).__name__}).")
        print(answer, file=answers, flush=True)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    sys.stdin.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    with open(os.dup(1), "w", encoding="utf-8") as _answers:  # noqa: PTH123
        os.dup2(2, 1)  # so that nothing that a library prints is taken for an answer
        _serve(sys.stdin, _answers)
