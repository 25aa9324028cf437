"""The instructor's pages of open sessions: all rooms at a glance, and one room in full."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from pydantic import BaseModel, Field

from forecue.api.rooms.following import SessionSnapshot, UnknownSessionError
from forecue.console.boards import board
from forecue.console.choices import choices
from forecue.console.context import Console, Context
from forecue.console.jobs import Job
from forecue.console.pages import page, redirect, segment
from forecue.console.progress import JobKey
from forecue.console.room_status import room_status
from forecue.console.streaming import stream
from forecue.engine.listening import clock_now
from forecue.engine.session import SessionFullError
from forecue.errors import ForecueError
from forecue.modes import shows_advice
from forecue.procedure.events import ActionCorrected, Instruction
from forecue.procedure.values import MAX_SESSION_S
from forecue.store.listings import Search
from forecue.store.tombstones import ErasedError

MOST_ROOMS = 60
_OVERVIEW_S = 0.5

router = APIRouter(prefix="/rooms")


class Tap(BaseModel):
    id: str = Field(pattern=r"^[\w-]{1,64}$", description="Sent again, it has no effect.")
    instruction: Annotated[Instruction, Field(discriminator="type")]


class Pause(BaseModel):
    paused: bool


@router.get("")
def overview(request: Request) -> Response:
    return page(request, "rooms.html")


@router.get("/events")
def overview_events(request: Request, console: Context) -> Response:
    def view(_: bool) -> dict[str, object]:
        found = console.log.search(Search(ended=False), MOST_ROOMS)
        cards = list(_cards(console, [listing.session for listing in found.listings]))
        return {"beat": {"rooms": cards, "total": found.total}}

    return stream(request, console, view, _OVERVIEW_S)


@router.get("/{session:path}/events")
def room_events(request: Request, console: Context, session: str) -> Response:
    shown = None

    def view(beat: bool) -> dict[str, object]:
        nonlocal shown
        try:
            snapshot = console.rooms.snapshot(session)
        except (ErasedError, UnknownSessionError):
            return {"gone": True}
        parts: dict[str, object] = {"beat": room_status(console.rooms, snapshot)} if beat else {}
        if snapshot.summary is not shown:
            parts["board"], shown = board(snapshot), snapshot.summary
        return parts

    return stream(request, console, view)


@router.post("/{session:path}/taps")
def tap(console: Context, session: str, tap: Tap) -> None:
    snapshot = _snapshot(console, session)
    instruction = tap.instruction
    if isinstance(instruction, ActionCorrected):
        known = instruction.concept in snapshot.state.scenario.concepts
        if not known and instruction.from_s is None:
            raise ForecueError("This scenario has no such action.")
    now_s = round(max(snapshot.state.clock_s, room_status(console.rooms, snapshot).clock_s), 3)
    # A tap that had to wait keeps its own time, though the log's clock stood still meanwhile.
    now_s = max(now_s, min(instruction.time_s, clock_now(snapshot.summary.started_at, now_s)))
    timed = instruction.model_copy(update={"time_s": min(now_s, MAX_SESSION_S)})
    try:
        console.rooms.send(session, timed, f"tap-{tap.id}")
    except (ErasedError, SessionFullError):
        raise
    except ForecueError as error:  # the database or the broker: the page keeps the tap, and retries
        raise HTTPException(503, str(error)) from None


@router.post("/{session:path}/pause")
def pause(console: Context, session: str, wanted: Pause) -> None:
    console.rooms.pause(session, paused=wanted.paused)


@router.post("/{session:path}/resume")
def resume(
    console: Context, session: str, key: JobKey, microphone: Annotated[str, Form()] = ""
) -> None:
    def work(job: Job) -> str:
        if room_status(console.rooms, _snapshot(console, session)).status == "interrupted":
            console.rooms.resume(session, microphone or None, job)
        return f"/rooms/{segment(session)}"

    console.jobs.run(key, work)


@router.post("/{session:path}/end")
def end(console: Context, session: str) -> Response:
    if _snapshot(console, session).state.ended or console.rooms.end(session):
        return redirect(f"/sessions/{segment(session)}")
    return redirect(f"/rooms/{segment(session)}", "Ending. The debrief opens when all is stored.")


@router.get("/{session:path}")
def room(request: Request, console: Context, session: str) -> Response:
    snapshot = _snapshot(console, session)
    if snapshot.state.ended:
        return redirect(f"/sessions/{segment(session)}")
    scenario = snapshot.state.scenario
    return page(
        request,
        "room.html",
        summary=snapshot.summary,
        scenario=scenario,
        advises=shows_advice(snapshot.summary.options.mode, instructor=True),
        choices=choices(scenario),
        display=console.access.display_link(session, snapshot.summary.attendance.room),
    )


def _snapshot(console: Console, session: str) -> SessionSnapshot:
    try:
        return console.rooms.snapshot(session, fresh=True)
    except (ErasedError, UnknownSessionError) as error:
        raise HTTPException(404, str(error)) from None


def _cards(console: Console, sessions: list[str]) -> Iterator[dict[str, object]]:
    for session in sessions:
        with suppress(ErasedError):
            snapshot = console.rooms.snapshot(session)
            summary, shown = snapshot.summary, board(snapshot)
            yield {
                "path": f"/rooms/{segment(session)}",
                "scenario": snapshot.state.scenario.title,
                "room": summary.attendance.room,
                "learners": summary.attendance.learners,
                "mode": summary.options.mode,
                "rhythm": shown.rhythm,
                "ticked": sum(tick.time_s is not None for tick in summary.checklist),
                "items": len(summary.checklist),
                "advice": shown.advice[:1],
                "status": room_status(console.rooms, snapshot),
            }
