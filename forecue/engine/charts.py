"""Keeps sessions in step with their patients' records.

It compares what a session has logged with what the store now holds. So it makes no difference who
changed the record, or whether anything was running at the time.
"""

import logging
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from forecue.engine.session import Session
from forecue.errors import ForecueError
from forecue.models.risk.demo import DEMO_PATIENT, demo_events
from forecue.procedure.charts import Chart, Risk
from forecue.procedure.events import ChartRead, FromRecord, RiskScored
from forecue.procedure.values import MAX_TEXT
from forecue.records.allergies import allergies_in
from forecue.records.patient_index import AmbiguousIdError
from forecue.store import patients
from forecue.store.database import Database

KEEP_S = 5  # what was read for a session that has yet to start
RETRY_S = 30  # after a model has failed

Score = Callable[[str], Risk]  # blocks, and is given a patient's id

log = logging.getLogger(__name__)


class UnknownPatientError(ForecueError):
    def __init__(self, patient: str) -> None:
        super().__init__(
            f"No record of the patient {patient!r} is stored. Import it first "
            f"(`forecue ehr import`), or use the synthetic patient `{DEMO_PATIENT}`."
        )


@dataclass(slots=True)
class _Followed:
    revision: patients.Revision
    chart: Chart
    wanted_s: float
    risk: Risk | None = None
    scoring: Future[Risk] | None = None
    rescore_s: float | None = 0  # when to score next, if the risk is not that of this revision


class Charts:
    """For one thread. It scores on another, so only ``wait_for_risk`` ever waits for a model."""

    def __init__(self, database: Database, score: Score | None) -> None:
        self._database, self._score = database, score
        self._followed: dict[str, _Followed] = {}
        self._thread = ThreadPoolExecutor(1, "scoring")

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def read(self, patient: str) -> tuple[Chart, Risk | None]:
        """Return a patient's chart, and their risk if that is known by now."""
        self._follow([key := self._key(patient)])
        if not (followed := self._followed.get(key)):
            raise UnknownPatientError(patient)
        return followed.chart, followed.risk

    def wait_for_risk(self, patient: str) -> None:
        with suppress(AmbiguousIdError):  # a namesake may have come since the session began
            patient = self._key(patient)
        self._follow([patient])
        if (followed := self._followed.get(patient)) and followed.scoring:
            followed.scoring.exception()
            self._follow([patient])

    def news(
        self, sessions: Collection[Session], clocks: Mapping[str, float] | None = None
    ) -> dict[str, list[FromRecord]]:
        """Return what each session has yet to log. ``clocks`` has those ahead of their logs."""
        charted = {each: each.chart.patient for each in sessions if each.chart}
        old_s = time.monotonic() - KEEP_S
        self._follow(set(charted.values()))
        self._followed = {id_: f for id_, f in self._followed.items() if f.wanted_s > old_s}
        found = {
            s.id: _news(s, self._followed.get(patient), (clocks or {}).get(s.id, 0))
            for s, patient in charted.items()
        }
        return {id_: events for id_, events in found.items() if events}

    def _key(self, patient: str) -> str:
        """Return the key of whoever has an id now. A session then follows them by that."""
        person = patients.person(self._database, patient) if patient != DEMO_PATIENT else None
        return person.patient if person else patient

    def _follow(self, ids: Collection[str]) -> None:
        revisions = {DEMO_PATIENT: patients.Revision(DEMO_PATIENT, 0)}
        revisions |= patients.revisions(self._database, ids) if ids else {}
        for patient in ids:
            if patient not in revisions:
                self._followed.pop(patient, None)
                continue
            revision, followed = revisions[patient], self._followed.get(patient)
            if followed is None:
                followed = self._followed[patient] = _Followed(
                    revision, self._chart(patient, revision.key), 0
                )
            elif followed.revision != revision:
                followed.chart, followed.risk = self._chart(patient, revision.key), None
                followed.revision, followed.rescore_s = revision, 0
            followed.wanted_s = time.monotonic()
            self._keep_scoring(patient, followed)

    def _chart(self, patient: str, key: str) -> Chart:
        facts = patients.dosing_facts(self._database, key, datetime.now().astimezone().date())
        demo = allergies_in(demo_events(datetime.now(UTC))) if patient == DEMO_PATIENT else {}
        allergies = {name[:MAX_TEXT]: codes for name, codes in (demo | facts.allergies).items()}
        return Chart(
            patient=patient,
            allergies=tuple(allergies),
            allergy_codes={name: codes for name, codes in allergies.items() if codes},
            age_years=facts.age_years,
            weight_kg=facts.weight_kg,
        )

    def _keep_scoring(self, patient: str, followed: _Followed) -> None:
        """Take a score that is ready, and begin the next. Changes in between cost one score."""
        now_s = time.monotonic()
        if followed.scoring and followed.scoring.done():
            scoring, followed.scoring = followed.scoring, None
            if error := scoring.exception():
                if followed.risk is None or followed.risk.rank is not None:
                    # Only the kind of error, since its text can quote the record.
                    log.info("A patient could not be scored (%s).", type(error).__name__)
                followed.risk = _unscored(patient, _cause(error))
                if followed.rescore_s is None:
                    followed.rescore_s = now_s + RETRY_S
            else:
                followed.risk = scoring.result()
        if not followed.scoring and followed.rescore_s is not None and followed.rescore_s <= now_s:
            followed.rescore_s = None
            if self._score:
                followed.scoring = self._thread.submit(self._score, followed.revision.key)
            else:
                followed.risk = _unscored(patient, "This engine was given no risk model.")


def _news(session: Session, followed: _Followed | None, clock_s: float) -> list[FromRecord]:
    assert session.state is not None
    now_s = max(session.state.clock_s, clock_s)
    if followed is None:  # the patient was erased, but what they must not be given still holds
        allergies = tuple(sorted(session.state.charted_allergies))
        child = session.state.charted_child
        gone = ChartRead(time_s=now_s, chart=None, allergies=allergies, child=child)
        return [gone, RiskScored(time_s=now_s, risk=None)]
    news: list[FromRecord] = []
    if followed.chart != session.chart:
        news.append(session.reading(followed.chart, now_s))
    if followed.risk and followed.risk != session.risk:
        # The first score is that of the record at the start, however long the model took.
        news.append(RiskScored(time_s=now_s if session.risk else 0, risk=followed.risk))
    return news


def _unscored(patient: str, cause: str) -> Risk:
    return Risk(
        patient=patient,
        outcome="the outcome",
        model="none",
        synthetic=False,
        cannot_score=cause[:MAX_TEXT],
    )


def _cause(error: BaseException) -> str:
    if isinstance(error, ForecueError):
        return str(error)
    return f"The risk model failed ({type(error).__name__})."
