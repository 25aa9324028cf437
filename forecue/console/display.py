"""The room display. Its link needs no login, so it leads to this view and to nothing else."""

import time
from contextlib import suppress

from fastapi import APIRouter, HTTPException, Request, Response

from forecue.api.rooms.following import SessionSnapshot, UnknownSessionError
from forecue.console.boards import Display, display
from forecue.console.context import Console, Context
from forecue.console.pages import page
from forecue.console.room_status import room_status, running_in
from forecue.console.streaming import stream
from forecue.store.database import DatabaseError
from forecue.store.tombstones import ErasedError

_NEXT_SESSION_S = 1

router = APIRouter(prefix="/display")


@router.get("/{token}")
def screen(request: Request, console: Context, token: str) -> Response:
    _, room = _named_by(console, token)
    return page(request, "display.html", room=room)


@router.get("/{token}/events")
def screen_events(request: Request, console: Context, token: str) -> Response:
    session, room = _named_by(console, token)
    shown, current, shared, looked_at = None, False, False, 0.0

    def view(beat: bool) -> dict[str, object]:
        nonlocal session, shown, current, shared, looked_at
        try:
            if room and time.monotonic() - looked_at >= _NEXT_SESSION_S:
                sessions = running_in(console.rooms, room) or console.rooms.open_in(room)[:1]
                session, looked_at = next(iter(sessions), None), time.monotonic()
                # With two under one name, nothing tells which team is looking at this screen.
                shown, shared = shown if shared == bool(sessions[1:]) else None, bool(sessions[1:])
            snapshot = _snapshot(console, session)
        except DatabaseError:  # whose message is for the instructor
            snapshot = None
        if snapshot is None or snapshot.state.ended:
            shown = None
            return {"display": Display(), **({"beat": None} if beat else {})}
        now = room_status(console.rooms, snapshot)
        parts: dict[str, object] = {}
        if snapshot.summary is not shown or now.current != current:
            shown, current = snapshot.summary, now.current
            parts["display"] = display(snapshot) if current and not shared else Display()
        if beat:
            parts["beat"] = now.model_dump(include={"clock_s", "current"})
        return parts

    return stream(request, console, view)


def _named_by(console: Console, token: str) -> tuple[str | None, str | None]:
    session, room = console.access.displayed(token)
    if not (session or room):
        raise HTTPException(404, "This link has expired. Ask the instructor for a new one.")
    return session, room


def _snapshot(console: Console, session: str | None) -> SessionSnapshot | None:
    with suppress(ErasedError, UnknownSessionError):
        return console.rooms.snapshot(session) if session else None
    return None
