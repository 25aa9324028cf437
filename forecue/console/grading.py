"""The grading sheet. The blind one is built from the evidence alone, so it cannot leak a grade."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from starlette.concurrency import run_in_threadpool

from forecue.console.context import Console, Context, SignedIn
from forecue.console.debriefs import debrief_of
from forecue.console.pages import page, redirect, segment
from forecue.debrief.analysis import Debrief
from forecue.debrief.checklist import Score
from forecue.debrief.grading import Sheet, sign, withdraw
from forecue.debrief.page import facts, parts
from forecue.errors import ForecueError
from forecue.procedure.values import Text
from forecue.store.listings import folded

router = APIRouter()

_SCORES: dict[object, Score] = {"0": 0, "1": 1, "2": 2}


@dataclass(frozen=True, slots=True)
class Evidence:
    """A line of the sheet, without any judgement of it."""

    text: str
    time_s: float | None
    words: str | None
    confirmed: bool


@router.get("/sessions/{session:path}/grade")
def sheet(
    request: Request, console: Context, who: SignedIn, session: str, rater: str = ""
) -> Response:
    debrief, name = debrief_of(console, session), who.name or rater
    own = (grade for grade in debrief.summary.grades if folded(grade.rater) == folded(name))
    return page(
        request,
        "grade.html",
        **_evidence(console, debrief),
        reviews=debrief.checklist,
        overall=debrief.overall,
        earlier=next(own, None),
    )


@router.get("/sessions/{session:path}/blind")
def blind_sheet(request: Request, console: Context, session: str) -> Response:
    evidence = _evidence(console, debrief_of(console, session))
    return page(request, "grade.html", **evidence, reviews=None, overall=None, earlier=None)


@router.get("/sessions/{session:path}/blind/signed")
def signed_blind(request: Request, session: str) -> Response:
    return page(request, "grade_signed.html")


@router.post("/sessions/{session:path}/grades")
async def signature(
    request: Request,
    console: Context,
    who: SignedIn,
    session: str,
    overall: Annotated[int, Form(ge=1, le=5)],
    rater: Annotated[str, Form(max_length=200)] = "",
    comment: Annotated[Text, Form()] = "",
    blind: Annotated[bool, Form()] = False,
) -> Response:
    form = await request.form()
    items = len((await run_in_threadpool(debrief_of, console, session)).checklist)
    scores = []
    for number in range(1, items + 1):
        if (score := _SCORES.get(str(form.get(f"item-{number}")))) is None:
            raise ForecueError(f"Item {number} has no score. Give each item 0, 1 or 2.")
        scores.append(score)
    blind = blind or who.is_rater
    filled = Sheet(who.name or rater, scores, overall, comment, blind)
    grade = await run_in_threadpool(sign, console.log, session, filled)
    path = f"/sessions/{segment(session)}"
    return (
        redirect(f"{path}/blind/signed") if blind else redirect(path, f"Signed by {grade.rater}.")
    )


@router.post("/sessions/{session:path}/withdrawals")
def withdrawal(
    console: Context, who: SignedIn, session: str, rater: Annotated[str, Form()]
) -> Response:
    debrief_of(console, session)  # refuses one that is unknown or erased
    withdrawn = withdraw(console.log, session, rater, who.name)
    return redirect(
        f"/sessions/{segment(session)}", f"The grade of {withdrawn.rater} is withdrawn."
    )


def _evidence(console: Console, debrief: Debrief) -> dict[str, Any]:
    summary = debrief.summary
    return {
        "parts": parts(),
        "session": summary.session,
        "title": summary.title or debrief.scenario.title,
        "facts": facts(debrief),
        "lines": [
            Evidence(each.item.text, each.time_s, each.evidence, each.outcome != "ordered")
            for each in debrief.checklist
        ],
        "speech": summary.transcript,
        "deaf": debrief.case.deaf,
        "audible": console.settings.saved_audio(summary.session) is not None,
    }
