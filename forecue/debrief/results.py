"""Keeps the table of results in step with the log, by analysing the sessions that have changed."""

import json
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import NamedTuple

from forecue.debrief.agreement import independent
from forecue.debrief.analysis import Debrief, analyse
from forecue.debrief.checklist import Outcome
from forecue.debrief.measures import Measure, Verdict
from forecue.procedure.events import SessionGraded
from forecue.procedure.values import Value
from forecue.store import results
from forecue.store.listings import Search, folded
from forecue.store.log import EventLog
from forecue.store.results import Result
from forecue.store.rows import DamagedError
from forecue.store.tombstones import ErasedError

# Raise the number with any change that makes one log give another result.
ANALYSIS = f"3 of {version('forecue')}"
LETTERS: dict[Outcome, str] = {
    "heard": "h",
    "flagged": "f",
    "ordered": "o",
    "not_heard": "n",
    "not_called_for": "-",
}
_BATCH = 100


class Rating(NamedTuple):
    rater: str
    overall: int


class KeyTime(NamedTuple):
    title: str
    seconds: float | None
    verdict: Verdict


class Grade(Value):
    rater: str
    blind: bool
    overall: int
    marks: str


class Detail(Value):
    """What exports need beyond the columns that pages read. It holds no speech and no comment."""

    duration_s: float
    adrenaline_s: float | None
    proposed_overall: int | None
    times_s: tuple[float | None, ...]
    grades: tuple[Grade, ...]


def catch_up(log: EventLog, search: Search, stop: Callable[[int], bool] = lambda _: False) -> int:
    """Analyse the sessions that need it, newest first, and return how many are left.

    ``stop`` is told that number as it falls.
    """
    waiting = results.outdated(log.database, search, ANALYSIS)[::-1]
    while waiting and not stop(len(waiting)):
        rows: list[Result] = []
        texts: dict[str, Sequence[str]] = {}
        while waiting and len(rows) < _BATCH and not (rows and stop(len(waiting))):
            rows += _analysed(log, waiting.pop(), texts)
        results.save(log.database, rows, texts)
    return len(waiting)


def rebuild(log: EventLog) -> None:
    results.clear(log.database)
    catch_up(log, Search())


def _analysed(log: EventLog, session: str, texts: dict[str, Sequence[str]]) -> list[Result]:
    try:
        stream = log.read(session)
    except ErasedError:
        return []
    except DamagedError:  # it must not take the cohort's other sessions with it
        return [Result(session, log.heads([session])[session].length, ANALYSIS)]
    debrief = analyse(session, stream.events)
    texts[debrief.scenario.digest] = [item.text for item in debrief.scenario.checklist]
    return [result_of(debrief, stream.head.length)]


def result_of(debrief: Debrief, length: int) -> Result:
    grades = debrief.summary.grades
    # A blind grade checks the first rater's, and stands for the session only until there is one.
    # Revising it does not make its rater the first.
    began_blind = {grade.rater: grade.blind for grade in reversed(debrief.signed)}
    counted = min(grades, key=lambda grade: began_blind[grade.rater], default=None)
    pair = [Rating(grade.rater, grade.overall) for grade in independent(debrief.signed)[:2]]
    pair.sort(key=lambda rating: folded(rating.rater))  # so that each keeps to one column
    detail = Detail(
        duration_s=debrief.case.end_s,
        adrenaline_s=_time_to(debrief, "adrenaline"),
        proposed_overall=debrief.overall.proposed,
        times_s=tuple(tick.time_s for tick in debrief.summary.checklist),
        grades=tuple(
            Grade(marks=_digits(g), **g.model_dump(include=Grade.model_fields.keys() - {"marks"}))
            for g in grades
        ),
    )
    return Result(
        session=debrief.summary.session,
        length=length,
        analysis=ANALYSIS,
        checklist=debrief.scenario.digest,
        outcomes="".join(LETTERS[review.outcome] for review in debrief.checklist),
        marks=_digits(counted) if counted else "",
        overall=counted.overall if counted else None,
        first_shock_s=_time_to(debrief, "shock"),
        pair=json.dumps(pair) if len(pair) == 2 else None,
        detail=detail.model_dump_json(),
        key_times=json.dumps([_key_time(each) for each in debrief.first_times]),
        critical=sum(each.critical for each in debrief.faults),
    )


def _digits(grade: SessionGraded) -> str:
    return "".join(str(mark.score) for mark in grade.marks)


def _key_time(measure: Measure) -> KeyTime:
    seconds = None if measure.seconds is None else round(measure.seconds, 3)
    return KeyTime(measure.title, seconds, measure.verdict)


def _time_to(debrief: Debrief, concept: str) -> float | None:
    times = (each.seconds for each in debrief.first_times if each.concept == concept)
    return next((round(seconds, 3) for seconds in times if seconds is not None), None)
