"""How a session is running: its clock, its microphone, and whether its advice is current."""

from contextlib import suppress
from typing import Literal

from forecue.api.rooms.following import SessionSnapshot
from forecue.api.rooms.rooms import Rooms
from forecue.engine.board import alarms
from forecue.engine.listening import clock_now
from forecue.procedure.values import Value
from forecue.store.tombstones import ErasedError

STILL_S = 35  # a clock waits for an utterance to end, and one can last 25 s
BEHIND_S = 3

Status = Literal["here", "elsewhere", "interrupted", "ended"]


class RoomStatus(Value):
    status: Status
    clock_s: float
    current: bool = False
    alarms: tuple[str, ...] = ()
    level: float | None = None  # in dB, where this console has the microphone
    paused: bool = False
    scripted: bool = False
    last_microphone: str | None = None  # of an interrupted session


def room_status(rooms: Rooms, snapshot: SessionSnapshot) -> RoomStatus:
    session, clock_s = snapshot.summary.session, snapshot.state.clock_s
    if snapshot.state.ended:
        return RoomStatus(status="ended", clock_s=clock_s)
    room = rooms.room(session)
    if not (room and room.running):
        if snapshot.still_s <= (BEHIND_S if rooms.began_here(session) else STILL_S):
            now_s = clock_s + snapshot.still_s
            faults = _faults(snapshot, now_s)
            return RoomStatus(status="elsewhere", clock_s=now_s, current=True, alarms=faults)
        failure = (room.failure,) if room and room.failure else ()
        return RoomStatus(
            status="interrupted",
            clock_s=clock_now(snapshot.summary.started_at, clock_s),
            alarms=failure,
            last_microphone=rooms.last_microphone(session),
        )
    trouble, microphone = room.live.feed.trouble, room.microphone
    unanswered = room.ticked_s > clock_s + BEHIND_S and snapshot.still_s > BEHIND_S
    behind = unanswered or room.live.now_s > clock_s + STILL_S
    if behind and not trouble:
        cause = "Check that a worker is running." if unanswered else "Close other programs."
        trouble = f"The advice has fallen behind the room. {cause}"
    return RoomStatus(
        status="here",
        clock_s=room.live.now_s,
        current=not behind,
        alarms=(*filter(None, [trouble]), *_faults(snapshot, room.live.now_s)),
        level=round(microphone.level) if microphone else None,
        paused=bool(microphone and microphone.paused),
        scripted=room.scripted,
    )


def running_in(rooms: Rooms, room: str) -> list[str]:
    """List the sessions that are being heard or tagged in a room."""
    running = []
    for session in rooms.open_in(room):
        with suppress(ErasedError):
            if room_status(rooms, rooms.snapshot(session)).status in ("here", "elsewhere"):
                running.append(session)
    return running


def _faults(snapshot: SessionSnapshot, now_s: float) -> tuple[str, ...]:
    return tuple(notice.message for notice in alarms(snapshot.summary.microphone, now_s))
