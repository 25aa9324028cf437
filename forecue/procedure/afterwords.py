"""What holds once a session's grades, withdrawals and amendments are all read."""

from collections.abc import Iterable

from forecue.procedure.events import (
    AnyEvent,
    GradeWithdrawn,
    SessionAmended,
    SessionGraded,
    SessionStarted,
)


def signed(events: Iterable[AnyEvent]) -> list[SessionGraded]:
    """Return every grade that was not withdrawn, in the order of signing."""
    grades: list[SessionGraded] = []
    for event in events:
        if isinstance(event, SessionGraded):
            grades.append(event)
        elif isinstance(event, GradeWithdrawn):
            grades = [grade for grade in grades if grade.rater != event.rater]
    return grades


def amended(started: SessionStarted, events: Iterable[AnyEvent]) -> SessionStarted:
    """Return a start with the date and the learners that were given last."""
    for event in events:
        if isinstance(event, SessionAmended):
            attendance = started.attendance.model_copy(update={"learners": event.learners})
            changes = {"started_at": event.started_at, "attendance": attendance}
            started = started.model_copy(update=changes)
    return started
