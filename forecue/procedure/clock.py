"""The session's time, as timers and rules see it."""

from math import inf


class Clock:
    """It remembers the next moment at which one of its answers changes.

    Timers and rules ask it every question about time, so no deadline can be slept through.
    """

    def __init__(self, now_s: float) -> None:
        self.now_s = now_s
        self.next_s = inf

    def before(self, time_s: float) -> bool:
        if self.now_s >= time_s:
            return False
        self.next_s = min(self.next_s, time_s)
        return True
