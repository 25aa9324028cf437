"""Everything that can happen in a session. The log of these events is the session."""

from typing import Literal

from forecue.procedure.values import Dose, Name, Seconds, Status, Text, Value


class Event(Value):
    version: Literal[1] = 1
    time_s: Seconds


class SpeechHeard(Event):
    """One utterance, timed from its start."""

    type: Literal["speech_heard"] = "speech_heard"
    text: Text
    end_s: Seconds | None = None
    speaker: Name | None = None


class ActionReported(Event):
    """An action that arrives already named: from a log, a manikin or another system."""

    type: Literal["action_reported"] = "action_reported"
    concept: Name
    status: Status = "done"
    dose: Dose | None = None
    evidence: Text = ""
