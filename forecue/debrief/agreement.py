"""How far raters agree: over the items of one session, and over the sessions of a cohort."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from forecue.procedure.events import SessionGraded
from forecue.stats.icc import Icc, icc

LEAST_SUBJECTS = 5  # with fewer, the interval spans nearly every value
SAME_RATERS = "ICC(2,1)"
OTHER_RATERS = "ICC(1,1)"


@dataclass(frozen=True, slots=True)
class Agreement:
    form: str
    subjects: int
    identical: int  # the subjects to which all raters gave the same grade
    icc: Icc


def independent(signed: Iterable[SessionGraded]) -> list[SessionGraded]:
    """Return each rater's last grade from before they could see another's.

    Only one of them may have been given with the proposal in view.
    """
    taken: dict[str, SessionGraded] = {}
    raters: set[str] = set()
    for grade in signed:
        if raters <= {grade.rater}:
            taken = {grade.rater: grade}
        elif grade.rater not in raters and (grade.blind or all(g.blind for g in taken.values())):
            taken[grade.rater] = grade
        raters.add(grade.rater)
    return list(taken.values())


def rated_items(
    grades: Sequence[SessionGraded], called_for: Sequence[bool]
) -> dict[int, list[int]]:
    """Return each item's scores. Agreeing that a needless step was absent is no achievement."""
    rows = zip(*([mark.score for mark in grade.marks] for grade in grades), strict=False)
    return {
        place: list(scores)
        for place, (scores, wanted) in enumerate(zip(rows, called_for, strict=False))
        if wanted or any(scores)
    }


def agreement(
    ratings: Sequence[Sequence[int]], subjects: str, form: str = SAME_RATERS
) -> Agreement:
    identical = sum(min(row) == max(row) for row in ratings)
    if len(ratings) < LEAST_SUBJECTS:
        reason = f"it needs {LEAST_SUBJECTS} {subjects}, and has {len(ratings) or 'none'}"
        return Agreement(form, len(ratings), identical, Icc(None, None, None, reason))
    return Agreement(form, len(ratings), identical, icc(ratings)[form])


def over_items(signed: Sequence[SessionGraded], called_for: Sequence[bool]) -> Agreement | None:
    """Return ``None`` until two raters have graded, one of them blind."""
    grades = independent(signed)
    if len(grades) < 2:
        return None
    return agreement(list(rated_items(grades, called_for).values()), "graded items")
