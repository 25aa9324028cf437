"""A session's debrief: the page, its sound, its export, and corrections after the end."""

import re
import time
from math import ceil
from typing import Annotated, Literal
from uuid import uuid4

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import FileResponse

from forecue.api.rooms.following import POLL_S
from forecue.console.context import Console, Context
from forecue.console.downloads import download
from forecue.console.pages import page, redirect, segment
from forecue.debrief.analysis import Debrief, analyse
from forecue.debrief.export import STATIC, report
from forecue.debrief.page import body, facts, parts
from forecue.debrief.wording import capital, clock
from forecue.errors import ForecueError
from forecue.procedure.events import ActionCorrected
from forecue.procedure.summary import start_of
from forecue.store.tombstones import ErasedError

router = APIRouter()

View = Literal["corrected", "heard"]
_WORKER_WAIT_S = 5
_TIME = re.compile(r"\s*(\d{1,5})[:.]([0-5]\d)\s*")


def debrief_of(console: Console, session: str, view: View = "corrected") -> Debrief:
    """Only an ended session has one: before that, it would give away an exam's advice."""
    try:
        events = console.log.read(session).events
    except ErasedError:
        raise HTTPException(404, "This session was erased.") from None
    if start_of(events) is None:
        raise HTTPException(404, "There is no such session.")
    debrief = analyse(session, events, as_heard=view == "heard")
    if not debrief.summary.ended:
        raise NotEndedError(f"/rooms/{segment(session)}")
    return debrief


class NotEndedError(HTTPException):
    def __init__(self, room: str) -> None:
        super().__init__(409, "The session has not ended, so it has no debrief yet.")
        self.room = room


@router.get("/static/debrief.css")
def style() -> Response:
    return Response((STATIC / "debrief.css").read_bytes(), media_type="text/css")


@router.get("/static/player.js")
def player() -> Response:
    return Response((STATIC / "player.js").read_bytes(), media_type="text/javascript")


@router.get("/sessions/{session:path}/audio")
def sound(console: Context, session: str) -> Response:
    if path := console.settings.saved_audio(session):
        return FileResponse(path)
    raise HTTPException(404, "The sound of this session was not kept.")


@router.get("/sessions/{session:path}/report")
def export(
    console: Context, session: str, view: View = "corrected", sound: bool = False
) -> Response:
    debrief = debrief_of(console, session, view)
    html = report(debrief, console.settings.saved_audio(session) if sound else None)
    name = f"debrief-{debrief.scenario.id}-{debrief.summary.started_at.astimezone():%Y-%m-%d-%H%M}"
    return download(html.encode(errors="replace"), f"{name}.html", "text/html")


@router.post("/sessions/{session:path}/corrections")
def correct(
    console: Context,
    session: str,
    concept: Annotated[str, Form()],
    at: Annotated[str, Form()] = "",
    from_s: Annotated[float | None, Form()] = None,
    do: Annotated[Literal["add", "move", "remove"], Form()] = "add",
) -> Response:
    before = debrief_of(console, session)
    lines = {(action.concept, action.time_s) for action in before.summary.actions}
    if do != "add" and (concept, from_s) not in lines:
        raise ForecueError("That action is no longer on the timeline. Reload the debrief.")
    if do == "add" and concept not in before.scenario.concepts:
        raise ForecueError("This scenario has no such action. Choose one from the list.")
    correction = ActionCorrected(
        time_s=before.summary.duration_s,
        concept=concept,
        from_s=None if do == "add" else from_s,
        to_s=None if do == "remove" else _seconds(at, before.summary.duration_s),
    )
    head, deadline = console.log.heads([session]), time.monotonic() + _WORKER_WAIT_S
    console.rooms.send(session, correction, uuid4().hex)
    while console.log.heads([session]) == head and time.monotonic() < deadline:
        time.sleep(POLL_S)  # through Kafka, a worker stores it
    after = debrief_of(console, session)
    if after.corrections == before.corrections:
        notice = "The correction is sent. It will show here once a worker has stored it."
    elif after.summary.actions == before.summary.actions:
        notice = "That left the timeline as it was."
    else:
        notice = "The timeline is corrected."
    return redirect(f"/sessions/{segment(session)}", notice)


# Last of all, since an id from another system may hold a slash.
@router.get("/sessions/{session:path}")
def show(request: Request, console: Context, session: str, view: View = "corrected") -> Response:
    try:
        debrief = debrief_of(console, session, view)
    except NotEndedError as error:
        return redirect(error.room)
    audible = console.settings.saved_audio(session) is not None
    labels = {name: capital(each.label) for name, each in debrief.scenario.concepts.items()}
    return page(
        request,
        "debrief.html",
        parts=parts(),
        debrief=debrief,
        facts=facts(debrief),
        body=body(debrief, audible=audible, editable=view == "corrected"),
        audible=audible,
        view=view,
        labels=labels,
    )


def _seconds(text: str, end_s: float) -> float:
    match = _TIME.fullmatch(text)
    if match is None:
        raise ForecueError("Write the time as minutes and seconds, such as 2:05.")
    if (seconds := 60 * int(match[1]) + int(match[2])) > ceil(end_s):
        raise ForecueError(f"The session ended at {clock(end_s)}. Choose a time before that.")
    return min(seconds, end_s)
