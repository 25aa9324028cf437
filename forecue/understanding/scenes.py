"""Finds where the scenario starts and ends, among the talk of a pre-brief and a debrief."""

from collections.abc import Sequence
from functools import cache

from forecue.models.reader.inputs import Part
from forecue.procedure.events import Scene
from forecue.procedure.phrases import PhraseIndex
from forecue.procedure.words import Word

_IT = "scenario|case|sim|simulation|exercise|station"
_SO = "^ (and|okay|ok|so|right)"
_OPENER = f"{_SO} (that|this) (is) (the|our|your)"
_NOW = "(here|there|now) $"
_ANNOUNCEMENTS: dict[Scene, list[str]] = {
    "start": [
        f"{_OPENER} {_IT} (is|has) starts|begins|starting|started|begun|start|live (now) $",
        f"{_SO} (we|let) (are|us) start|starting|begin|beginning (the) {_IT} (now) $",
    ],
    "end": [
        f"{_OPENER} end (of) (the|our|your) {_IT} $",
        f"{_OPENER} {_IT} (is|has) over|ended|ends|complete|completed|finished|done {_NOW}",
        f"{_SO} (we|let|i) (will|us|am|are) (going) (to) end*|stop* (the) {_IT} {_NOW}",
        f"{_SO} let us (go) (and) debrief $",
        "^ endex $",
    ],
}
_SURE = 0.9
_LINES = 2  # in a row, before the reader is believed that the part has changed
_MOST_BEFORE_A_START = 8  # steps done: after more, the scenario has plainly started already


class Scenes:
    """An announcement is believed at once. The reader's guess is taken back if the team goes on."""

    def __init__(self) -> None:
        self._part: Part | None = None
        self._announced_end = False
        self._run: tuple[Part | None, int] = None, 0
        self._steps = 0

    @property
    def is_outside(self) -> bool:
        return self._part in ("before", "after")

    def after(self, said: Sequence[Word], parts: dict[Part, float], steps: int) -> Scene | None:
        """Take a line, how likely each part is, and how many steps it tells of."""
        announced = next((match.meaning for match in _announcements().find(said)), None)
        likely = next((part for part, chance in parts.items() if chance >= _SURE), None)
        self._run = likely, 1 + self._run[1] * (likely == self._run[0])
        was = self._part
        if announced == "end":
            self._part, self._announced_end = "after", True
        elif announced or (parts["during"] >= 0.5 and not self._announced_end):
            self._part, self._announced_end = "during", False
        elif likely == "before" and not self._steps:
            self._part = "before"
        elif self._run == ("after", _LINES) and self._steps:
            self._part = "after"
        may_start = self._steps <= _MOST_BEFORE_A_START
        self._steps += steps * (not self.is_outside)
        if self._part == "during" and was == "after":
            return "resume"
        if self._part == "during" and may_start and (announced or was == "before"):
            return "start"
        return "end" if self._part == "after" != was else None


@cache
def _announcements() -> PhraseIndex[Scene]:
    return PhraseIndex((p, scene) for scene, phrases in _ANNOUNCEMENTS.items() for p in phrases)
