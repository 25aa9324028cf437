"""What an instructor changes after the end: the timeline, answers, bounds, date and learners."""

import re
import time
from math import ceil
from typing import Annotated, Literal
from uuid import uuid4

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, Field, NaiveDatetime

from forecue.api.rooms.following import POLL_S
from forecue.api.starting import learner_names
from forecue.console.context import Console, Context
from forecue.console.debriefs import debrief_of
from forecue.console.pages import redirect, segment
from forecue.console.start import checked_date, names_in
from forecue.debrief.analysis import Debrief
from forecue.debrief.grading import amend
from forecue.debrief.wording import clock
from forecue.errors import ForecueError
from forecue.procedure.events import (
    ActionCorrected,
    Instruction,
    QuestionAnswered,
    ScenarioBounded,
)
from forecue.procedure.summary import Action
from forecue.procedure.values import Dose, Route, Unit

router = APIRouter(prefix="/sessions/{session:path}")

_WORKER_WAIT_S = 5
_TIME = re.compile(r"\s*(\d{1,5})[:.]([0-5]\d)\s*")
_SENT = "It is sent, and will show here once a worker has stored it."
_HAPPENED = {"yes": True, "no": False, "undo": None}


class Correction(BaseModel):
    concept: str
    do: Literal["add", "move", "confirm", "remove", "restore"] = "add"
    at: str = ""
    from_s: float | None = None
    line: int | None = None
    item: int | None = Field(None, ge=0)
    dosed: bool = False  # the form showed the next three
    amount: float | None = Field(None, gt=0, allow_inf_nan=False)
    unit: Unit | None = None
    route: Route | None = None

    def dose(self, before: Dose | None) -> Dose | None:
        """A rate stays a rate, and emptied fields take the dose away."""
        per = before.per if before and self.amount else None
        dose = Dose(amount=self.amount, unit=self.unit, route=self.route, per=per)
        return dose if str(dose) or (before and self.dosed) else None


@router.post("/corrections")
def correct(console: Context, session: str, form: Annotated[Correction, Form()]) -> Response:
    before = debrief_of(console, session)
    if form.do == "add":
        correction = _addition(before, form)
    else:
        listed = debrief_of(console, session, "heard") if form.do == "restore" else before
        correction = _change(_line(listed, form), form, before.summary.duration_s)
    if not _store(console, session, correction):
        return _back(session, _SENT)
    same = debrief_of(console, session).summary.actions == before.summary.actions
    return _back(
        session, "That left the timeline as it was." if same else "The timeline is corrected."
    )


@router.post("/answers")
def answer(
    console: Context,
    session: str,
    concept: Annotated[str, Form()],
    verdict: Annotated[str, Form()],
    at_s: Annotated[float, Form()],
    answer: Annotated[Literal["yes", "no", "undo"], Form()],
) -> Response:
    debrief = debrief_of(console, session)
    points, end_s = (*debrief.findings, *debrief.denied), debrief.summary.duration_s
    if (concept, verdict, at_s) not in {(each.concept, each.kind, each.time_s) for each in points}:
        raise ForecueError("The debrief no longer asks that. Reload it.")
    instruction: Instruction = QuestionAnswered(
        time_s=end_s, concept=concept, verdict=verdict, at_s=at_s, happened=_HAPPENED[answer]
    )
    if verdict == "unsure" and answer == "yes":
        doubts = (each for each in debrief.summary.actions if each.unsure)
        line = next(each.line for each in doubts if (each.concept, each.time_s) == (concept, at_s))
        instruction = ActionCorrected(
            time_s=end_s, concept=concept, line=line, from_s=at_s, to_s=at_s, intent="confirm"
        )
    done = "Your answer is taken back." if answer == "undo" else "Your answer is kept."
    return _back(session, done if _store(console, session, instruction) else _SENT)


@router.post("/bounds")
def bound(
    console: Context,
    session: str,
    start: Annotated[str, Form()] = "",
    end: Annotated[str, Form()] = "",
) -> Response:
    summary = debrief_of(console, session).summary
    length_s = summary.duration_s
    start_s = _seconds(start, length_s, summary.start_s) if start.strip() else None
    end_s = _seconds(end, length_s, summary.end_s, whole=True) if end.strip() else None
    if (length_s if end_s is None else end_s) <= (start_s or 0):
        raise ForecueError("The scenario must end after it starts.")
    stored = _store(
        console, session, ScenarioBounded(time_s=length_s, start_s=start_s, end_s=end_s)
    )
    return _back(session, "The scenario's start and end are set." if stored else _SENT)


@router.post("/details")
def details(
    console: Context,
    session: str,
    held_at: Annotated[NaiveDatetime, Form()],
    learners: Annotated[str, Form()] = "",
) -> Response:
    summary = debrief_of(console, session).summary
    shown = summary.started_at.astimezone().replace(second=0, microsecond=0, tzinfo=None)
    started_at = summary.started_at if held_at == shown else checked_date(console, held_at)
    before = summary.attendance.learners  # one "Surname, Name" that is left alone stays one
    names = before if (learners.strip(),) == before else learner_names(names_in(learners))
    amend(console.log, session, started_at, names)
    return _back(session, "The date and the learners are saved.")


def _addition(debrief: Debrief, form: Correction) -> ActionCorrected:
    if form.concept not in debrief.scenario.concepts:
        raise ForecueError("This scenario has no such action. Choose one from the list.")
    end_s = debrief.summary.duration_s
    to_s = _seconds(form.at, end_s)
    return ActionCorrected(
        time_s=end_s, concept=form.concept, to_s=to_s, dose=form.dose(None), item=form.item
    )


def _line(debrief: Debrief, form: Correction) -> Action:
    for action in reversed(debrief.summary.actions):
        there = (action.concept, action.time_s) == (form.concept, form.from_s)
        if there and form.line in (None, action.line):
            return action
    raise ForecueError("That action is no longer on the timeline. Reload the debrief.")


def _change(line: Action, form: Correction, end_s: float) -> ActionCorrected:
    timed = form.do in ("move", "confirm")
    return ActionCorrected(
        time_s=end_s,
        concept=line.concept,
        line=line.line,
        from_s=line.time_s,
        to_s=_seconds(form.at, end_s, line.time_s) if timed else None,
        dose=form.dose(line.dose) if timed else None,
        intent=form.do if form.do in ("confirm", "restore") else None,
    )


def _seconds(
    text: str, end_s: float, shown_s: float | None = None, *, whole: bool = False
) -> float:
    """A time that is left as it was shown keeps its fraction. ``whole`` takes all of its second."""
    match = _TIME.fullmatch(text)
    if match is None:
        raise ForecueError("Write the time as minutes and seconds, such as 2:05.")
    if (seconds := 60 * int(match[1]) + int(match[2])) > ceil(end_s):
        raise ForecueError(f"The session ended at {clock(end_s)}. Choose a time before that.")
    if shown_s is not None and int(shown_s) == seconds:
        return shown_s
    return min(seconds + 0.999 if whole else seconds, end_s)


def _store(console: Console, session: str, instruction: Instruction) -> bool:
    """Return whether the log has it yet. Through Kafka, a worker stores it."""
    head, deadline = console.log.heads([session]), time.monotonic() + _WORKER_WAIT_S
    console.rooms.send(session, instruction, uuid4().hex)
    while (waiting := console.log.heads([session]) == head) and time.monotonic() < deadline:
        time.sleep(POLL_S)
    return not waiting


def _back(session: str, notice: str) -> Response:
    return redirect(f"/sessions/{segment(session)}", notice)
