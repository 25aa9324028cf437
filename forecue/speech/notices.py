"""What a live session learns about its sound, apart from the words."""

from dataclasses import dataclass

from forecue.procedure.events import MicrophoneState

_MESSAGES: dict[MicrophoneState, str] = {
    "overrun": "Some sound was lost because the computer was busy. Close other programs.",
    "silent": "The microphone is silent. Check that it is not muted, and that forecue may use it.",
    "unplugged": "The microphone stopped. Plug it in again; the session goes on.",
    "restored": "The microphone is working again.",
    "paused": "Paused: nothing is heard or saved.",
    "resumed": "Listening again.",
    "behind": "Recognition has fallen behind. Close other programs, or use a smaller model.",
    "not_saved": "The sound is no longer being saved. Check the free disk space.",
}


@dataclass(frozen=True)
class Notice:
    """A change in how well the room is heard, at a time on the session's clock."""

    kind: MicrophoneState
    time_s: float

    @property
    def message(self) -> str:
        return _MESSAGES[self.kind]


@dataclass(frozen=True)
class HeardUpTo:
    """Every utterance that starts before this time has been delivered."""

    time_s: float
