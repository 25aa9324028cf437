"""What a person adds to an ended session's log: a grade, its withdrawal, the date and learners."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

from forecue.debrief.analysis import Debrief, analyse
from forecue.debrief.checklist import Score
from forecue.errors import ForecueError
from forecue.procedure.events import Afterword, GradeWithdrawn, Mark, SessionAmended, SessionGraded
from forecue.store.database import ConflictError
from forecue.store.listings import folded
from forecue.store.log import EventLog
from forecue.store.rows import Record

_ATTEMPTS = 20

Added = TypeVar("Added", bound=Afterword)


@dataclass(frozen=True, slots=True)
class Sheet:
    """What a rater filled in."""

    rater: str
    scores: Sequence[Score]  # in the order of the checklist
    overall: int
    comment: str = ""
    blind: bool = False


def sign(log: EventLog, session: str, sheet: Sheet) -> SessionGraded:
    return _append(log, session, lambda debrief: _grade(debrief, sheet))


def withdraw(log: EventLog, session: str, rater: str, by: str | None = None) -> GradeWithdrawn:
    def withdrawal(debrief: Debrief) -> GradeWithdrawn:
        if not (own := _signed_by(debrief, rater)):
            raise ForecueError("No grade is signed under that name. Reload the debrief.")
        end_s, now = debrief.summary.duration_s, datetime.now(UTC)
        return GradeWithdrawn(time_s=end_s, rater=own[0].rater, withdrawn_at=now, by=by)

    return _append(log, session, withdrawal)


def amend(log: EventLog, session: str, started_at: datetime, learners: Sequence[str]) -> None:
    def amendment(debrief: Debrief) -> SessionAmended:
        end_s = debrief.summary.duration_s
        return SessionAmended(time_s=end_s, started_at=started_at, learners=tuple(learners))

    _append(log, session, amendment)


def _append(log: EventLog, session: str, make: Callable[[Debrief], Added]) -> Added:
    for _ in range(_ATTEMPTS):
        stream = log.read(session)
        debrief = analyse(session, stream.events)
        if not debrief.summary.ended:
            raise ForecueError("The session has not ended. End it first.")
        event = make(debrief)
        with suppress(ConflictError):  # a correction or another rater came first
            log.append([Record(session, stream.head.length, event)], {session: stream.head})
            return event
    raise ConflictError


def _signed_by(debrief: Debrief, rater: str) -> list[SessionGraded]:
    return [grade for grade in debrief.signed if folded(grade.rater) == folded(rater)]


def _grade(debrief: Debrief, sheet: Sheet) -> SessionGraded:
    if not folded(sheet.rater):
        raise ForecueError("A grade must be signed. Give the rater's name.")
    if len(sheet.scores) != len(debrief.checklist):
        counts = f"{len(debrief.checklist)} items, and {len(sheet.scores)} were graded"
        raise ForecueError(f"The checklist has {counts}. Give each item 0, 1 or 2.")
    own = _signed_by(debrief, sheet.rater)
    if own and sheet.blind:  # it would replace a grade that its signer cannot see
        raise ForecueError(
            f"A grade is already signed as {own[0].rater}. Go back and sign with your own name, "
            "or ask the instructor to withdraw that grade."
        )
    return SessionGraded(
        time_s=debrief.summary.duration_s,
        rater=own[0].rater if own else " ".join(sheet.rater.split()),
        signed_at=datetime.now(UTC),
        marks=tuple(
            Mark(score=score, proposed=None if sheet.blind else review.proposed)
            for score, review in zip(sheet.scores, debrief.checklist, strict=True)
        ),
        overall=sheet.overall,
        comment=sheet.comment.strip(),
        blind=sheet.blind,
    )
