"""What a live view shows of a session now, in the terminal and in the browser."""

from collections.abc import Sequence

from forecue.procedure.events import MicrophoneChanged
from forecue.procedure.summary import Advisory, Summary
from forecue.speech.notices import Notice

NOTICE_S = 10
_LASTING = "paused", "silent", "unplugged"
_MENDED = "resumed", "restored"


def standing(summary: Summary) -> list[Advisory]:
    """Return the advice to act on: what is due first, and no "prepare" beside its own "due"."""
    advice = [each for each in summary.advisories if each.until_s is None and each.kind != "risk"]
    due = {each.concept: each for each in advice if each.kind == "due"}
    return [*due.values(), *(each for each in advice if each.concept not in due)]


def alarms(changes: Sequence[MicrophoneChanged], now_s: float) -> list[Notice]:
    """Return the microphone's lasting fault, and each kind of passing one that is recent."""
    turns = [change for change in changes if change.state in (*_LASTING, *_MENDED)]
    passing = {
        change.state: change
        for change in changes
        if change.state not in (*_LASTING, *_MENDED) and now_s - change.time_s < NOTICE_S
    }
    lasting = [change for change in turns[-1:] if change.state in _LASTING]
    return [Notice(change.state, change.time_s) for change in (*lasting, *passing.values())]
