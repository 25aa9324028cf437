"""How a session is running: its clock, its microphone, and whether its advice is current."""

from typing import Literal

from forecue.console.following import SessionSnapshot
from forecue.console.rooms import Rooms
from forecue.engine.board import alarms
from forecue.procedure.values import Value

STILL_S = 35  # a clock waits for an utterance to end, and one can last 25 s
BEHIND_S = 3

Status = Literal["here", "elsewhere", "interrupted", "ended"]


class Vitals(Value):
    status: Status
    clock_s: float
    current: bool = False
    alarms: tuple[str, ...] = ()
    level: float | None = None  # in dB, where this console has the microphone
    paused: bool = False
    scripted: bool = False


def vitals(rooms: Rooms, glance: SessionSnapshot) -> Vitals:
    session, clock_s = glance.summary.session, glance.state.clock_s
    if glance.state.ended:
        return Vitals(status="ended", clock_s=clock_s)
    room = rooms.room(session)
    if not (room and room.running):
        if glance.still_s <= (BEHIND_S if rooms.began_here(session) else STILL_S):
            now_s = clock_s + glance.still_s
            faults = _faults(glance, now_s)
            return Vitals(status="elsewhere", clock_s=now_s, current=True, alarms=faults)
        failure = (room.failure,) if room and room.failure else ()
        return Vitals(status="interrupted", clock_s=clock_s, alarms=failure)
    trouble, microphone = room.live.feed.trouble, room.microphone
    unanswered = room.ticked_s > clock_s + BEHIND_S and glance.still_s > BEHIND_S
    behind = unanswered or room.live.now_s > clock_s + STILL_S
    if behind and not trouble:
        cause = "Check that a worker is running." if unanswered else "Close other programs."
        trouble = f"The advice has fallen behind the room. {cause}"
    return Vitals(
        status="here",
        clock_s=room.live.now_s,
        current=not behind,
        alarms=(*filter(None, [trouble]), *_faults(glance, room.live.now_s)),
        level=round(microphone.level) if microphone else None,
        paused=bool(microphone and microphone.paused),
        scripted=room.scripted,
    )


def _faults(glance: SessionSnapshot, now_s: float) -> tuple[str, ...]:
    return tuple(notice.message for notice in alarms(glance.summary.microphone, now_s))
