"""A session's debrief: the page, its sound and its export."""

from typing import Literal, get_args

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse

from forecue.console.choices import choices
from forecue.console.context import Console, Context
from forecue.console.downloads import download
from forecue.console.pages import page, redirect, segment
from forecue.debrief.analysis import Debrief, analyse
from forecue.debrief.export import STATIC, report
from forecue.debrief.page import body, facts, parts
from forecue.debrief.timeline import changes
from forecue.procedure.summary import start_of
from forecue.procedure.values import Route, Unit
from forecue.store.tombstones import ErasedError

router = APIRouter()

View = Literal["corrected", "heard"]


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


# Last of all, since an id from another system may hold a slash.
@router.get("/sessions/{session:path}")
def show(request: Request, console: Context, session: str, view: View = "corrected") -> Response:
    try:
        debrief = debrief_of(console, session, view)
    except NotEndedError as error:
        return redirect(error.room)
    audible = console.settings.saved_audio(session) is not None
    corrected = view == "corrected" and debrief.corrections
    heard = debrief_of(console, session, "heard") if corrected else debrief
    return page(
        request,
        "debrief.html",
        parts=parts(),
        debrief=debrief,
        facts=facts(debrief),
        body=body(debrief, audible=audible, editable=view == "corrected"),
        audible=audible,
        view=view,
        changes=changes(heard.summary.actions, debrief.summary.actions),
        choices=choices(debrief.scenario),
        units=get_args(Unit),
        routes=get_args(Route),
    )
