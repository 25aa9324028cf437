"""Signing a grade. It joins the session's log, and nothing but a person's signature makes one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from forecue.debrief.analysis import Debrief, analyse
from forecue.debrief.checklist import Score
from forecue.errors import ForecueError
from forecue.procedure.events import Mark, SessionGraded
from forecue.store.database import ConflictError
from forecue.store.listings import folded
from forecue.store.log import EventLog
from forecue.store.rows import Record

_ATTEMPTS = 20


@dataclass(frozen=True, slots=True)
class Sheet:
    """What a rater filled in."""

    rater: str
    scores: Sequence[Score]  # in the order of the checklist
    overall: int
    comment: str = ""
    blind: bool = False


def sign(log: EventLog, session: str, sheet: Sheet) -> SessionGraded:
    for _ in range(_ATTEMPTS):
        stream = log.read(session)
        grade = _grade(analyse(session, stream.events), sheet)
        with suppress(ConflictError):  # a correction or another rater came first
            log.append([Record(session, stream.head.length, grade)], {session: stream.head})
            return grade
    raise ConflictError


def _grade(debrief: Debrief, sheet: Sheet) -> SessionGraded:
    if not debrief.summary.ended:
        raise ForecueError("The session has not ended. End it, then grade it.")
    if not folded(sheet.rater):
        raise ForecueError("A grade must be signed. Give the rater's name.")
    if len(sheet.scores) != len(debrief.checklist):
        counts = f"{len(debrief.checklist)} items, and {len(sheet.scores)} were graded"
        raise ForecueError(f"The checklist has {counts}. Give each item 0, 1 or 2.")
    own = [grade for grade in debrief.signed if folded(grade.rater) == folded(sheet.rater)]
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
        blind=sheet.blind and all(grade.blind for grade in own),  # what was seen stays seen
    )
