"""Whether a session takes a well-formed message. One that could do nothing, or harm, is refused."""

from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256

from forecue.agents.rounds import is_abandoned, time_in
from forecue.engine.session import ID_SEPARATOR, Session
from forecue.procedure.corrections import versions_named
from forecue.procedure.events import (
    ActionCorrected,
    AdvisoryAnswered,
    ClockTicked,
    Input,
    SessionEnded,
    SessionStarted,
    SpeechHeard,
    StartRequested,
)
from forecue.store.log import EventLog
from forecue.store.refusals import Refusal
from forecue.streams.inputs import CONSOLE, Received, RefusedError, content_of

MAX_LEAP_S = 15 * 60
# What is stored before a start is all read when that comes, while other rooms wait.
MAX_EARLY = 12
MAX_EARLY_TEXT = 2000


class PrematureError(RefusedError):
    """An earlier message on the other input topic, if one is still unread, may make it right."""

    def __init__(self, reason: str) -> None:
        super().__init__("invalid", reason)


class StartAwaitedError(PrematureError):
    def __init__(self) -> None:
        super().__init__("The session's start has not come. Send that, then this message again.")


class ReusedIdError(RefusedError):
    def __init__(self) -> None:
        super().__init__(
            "invalid",
            "id: the session has taken another message with this id. Give each message its own "
            "id, and each sender its own origin.",
        )


def stored_id(received: Received) -> str:
    """Return two names for a message that has an id: by its content, and by its sender."""
    return ID_SEPARATOR.join((_by_content(received), _by_sender(received)))


def _by_content(received: Received) -> str:
    return _digest(received.id, 0, received.content)


def _by_sender(received: Received) -> str:
    return _digest(received.id, 1, received.origin)


def is_repeat(session: Session, received: Received, log: EventLog) -> bool:
    """Whether the session has taken a message with this id and this content."""
    if session.has_handled(_by_content(received)):
        return True
    if received.id is None or not session.has_handled(received.id):
        return False
    # Only the id was stored, as release 0.1 did, so the content is that of the logged event.
    logged, message = log.input(session.id, received.id), received.message
    if isinstance(message, StartRequested):
        return isinstance(logged, SessionStarted) and logged.attendance == message.attendance
    if isinstance(message, ActionCorrected):
        message = session.named_as_in_the_pack(message)
    return content_of(logged, received.untimed) == content_of(message, received.untimed)


def check_id(session: Session, received: Received) -> None:
    """Refuse a message that is no repeat, if its sender has used its id before."""
    by_sender = _by_sender(received)
    if session.has_handled(by_sender) or (not received.origin and session.has_handled(received.id)):
        raise ReusedIdError


def check_key(session: Session, received: Received, sent_s: float, closed_by: Refusal) -> None:
    """Refuse what follows a refused start: it is meant for a session that does not exist."""
    if isinstance(received.message, StartRequested):
        return
    if session.state is None:
        cause = f"The session's start was rejected ({closed_by.code})."
        raise RefusedError("invalid", f"{cause} Send a good start, then this message again.")
    if sent_s >= closed_by.sent_s and received.origin != CONSOLE:
        cause = "This key belongs to an earlier session, and a new one was begun under it."
        raise RefusedError("invalid", f"{cause} Send the new session under a key of its own.")


def is_for_another_team(session: Session, start: StartRequested | None, at: datetime) -> bool:
    """Whether a refused start was meant to begin a session, and was no stray copy in a live one."""
    if session.state is None or session.state.ended:
        return True
    learners = set(start.attendance.learners) if start else set()
    others = learners and session.learners and learners.isdisjoint(session.learners)
    return bool(others) or is_abandoned(session, time_in(session, at))


def check_message(session: Session, message: StartRequested | Input) -> None:
    state = session.state
    if _holds_enough(session.early) and not isinstance(message, StartRequested):
        raise StartAwaitedError
    match message:
        case StartRequested() if state:
            raise RefusedError(
                "invalid", "The session has already started. A new one needs a new id."
            )
        case SessionEnded() if state and state.ended:
            raise RefusedError("invalid", "The session has already ended.")
        case AdvisoryAnswered() if (
            not state or (message.concept, message.kind) not in state.standing
        ):
            cause = "No advisory of this concept and kind is standing."
        case ActionCorrected(from_s=float() | int() as from_s):
            named = session.named_as_in_the_pack(message)
            if state and versions_named(state, named):
                return
            cause = "from_s: the timeline has no such action at exactly this time."
            if state and (done := state.patient.done.get(named.concept)):
                nearest_s = min((fact.time_s for fact in done), key=lambda s: abs(s - from_s))
                cause += f" The nearest is at {nearest_s!r}."
        case _:
            return
    raise PrematureError(cause)


def _holds_enough(early: Sequence[Input]) -> bool:
    text = sum(len(each.text) for each in early if isinstance(each, SpeechHeard))
    return len(early) >= MAX_EARLY or text >= MAX_EARLY_TEXT


def check_time(session: Session, message: Input, at: datetime, *, live: bool) -> None:
    """Refuse a leap of the clock, which never goes back. A recording's clock may leap."""
    state = session.state
    if state and state.ended:
        if message.time_s > state.clock_s + MAX_LEAP_S and not isinstance(message, ClockTicked):
            cause = f"The session ended over {MAX_LEAP_S // 60} minutes before this."
            raise RefusedError("invalid", f"{cause} A new one needs a start, and a new id.")
    elif live or state is None:
        now_s = max(session.clock_s, time_in(session, at))
        if message.time_s > now_s + MAX_LEAP_S:
            if state is None:
                raise StartAwaitedError  # only the start says whether it is a recording
            raise PrematureError(
                f"time_s: it is over {MAX_LEAP_S // 60} minutes ahead of the room's clock, which "
                f"is at {now_s:.0f}. Give seconds since the start, or leave it out. To send a "
                'recording, first start it with "live": false.',
            )


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]
