"""Stands in for a microphone: a clock, and what a script says as that clock passes."""

import time
from collections import deque
from collections.abc import Iterable

from forecue.engine.listening import Heard
from forecue.procedure.events import SpeechHeard
from forecue.speech.notices import HeardUpTo

_AFTER_THE_LAST_LINE_S = 5


class Script:
    """With no lines, it is the clock of a session that is tagged by hand."""

    def __init__(
        self, lines: Iterable[SpeechHeard] = (), start_s: float = 0, speed: float = 1
    ) -> None:
        self._lines = deque(lines)
        self._start_s, self._speed = start_s, speed
        self._began: float | None = None  # at the first poll, once all else is ready
        self.end_s = self._lines[-1].time_s + _AFTER_THE_LAST_LINE_S if self._lines else None

    @property
    def now_s(self) -> float:
        elapsed_s = time.monotonic() - self._began if self._began else 0
        return self._start_s + elapsed_s * self._speed

    @property
    def over(self) -> bool:
        return self.end_s is not None and self.now_s >= self.end_s

    def poll(self, timeout: float) -> list[Heard]:
        self._began = self._began or time.monotonic()
        time.sleep(timeout)
        now_s = self.now_s
        said: list[Heard] = []
        while self._lines and self._lines[0].time_s <= now_s:
            said.append(self._lines.popleft())
        return [*said, HeardUpTo(round(now_s, 3))]

    def stop(self) -> list[Heard]:
        return self.poll(0)
