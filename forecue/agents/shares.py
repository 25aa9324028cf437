"""Shares a worker's time equally among the rooms that have messages waiting: fair queueing."""

from collections.abc import Iterable

HEAD_START_S = 0.05  # of a room that has just spoken, over those that have a backlog

SessionId = str | None  # none for the messages that name no session


class Shares:
    def __init__(self) -> None:
        self._used_s: dict[SessionId, float] = {}
        self._last_s: dict[SessionId, float] = {}  # what its last message cost
        self._level_s = 0.0  # where newcomers join, less their head start
        self._overtaking: set[SessionId] = set()

    def ranked(self, rooms: Iterable[SessionId]) -> list[SessionId]:
        """Put these rooms in order of the time that they have used, and forget all others."""
        rooms = list(rooms)
        known = [self._used_s[room] for room in rooms if room in self._used_s]
        self._overtaking = set(rooms) - self._used_s.keys() if known else set()
        self._level_s = max(self._level_s, min(known, default=0))
        self._used_s = {r: self._used_s.get(r, self._level_s - HEAD_START_S) for r in rooms}
        self._last_s = {room: self._last_s.get(room, 0) for room in rooms}
        return sorted(rooms, key=self._used_s.__getitem__)

    def next_of(self, rooms: Iterable[SessionId]) -> tuple[SessionId, float]:
        """Return whose message is next, and what that is likely to cost."""
        room = min(rooms, key=self._used_s.__getitem__)
        return room, self._last_s[room]

    def charge(self, room: SessionId, cost_s: float) -> None:
        self._used_s[room] += cost_s
        self._last_s[room] = cost_s
        if room in self._overtaking:  # so that newcomers cannot overtake a backlog for ever
            self._level_s += cost_s / len(self._used_s)
