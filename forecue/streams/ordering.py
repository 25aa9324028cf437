"""Puts each session's outputs, which come on two topics and can come twice, back in order."""

from collections import OrderedDict
from dataclasses import dataclass, field

from forecue.streams.outputs import Output

GAP_S = 0.5  # a reader that joined part-way never gets the earlier numbers
MAX_SESSIONS = 2000


@dataclass(slots=True)
class _Place:
    expected: int = 0
    seen: set[int] = field(default_factory=set)
    waiting: dict[int, Output] = field(default_factory=dict)


class Ordering:
    def __init__(self) -> None:
        self._places: OrderedDict[str, _Place] = OrderedDict()
        self._pending: dict[str, tuple[_Place, float]] = {}  # with the time that waiting began

    def add(self, output: Output, now_s: float) -> None:
        place = self._places.setdefault(output.session, _Place())
        self._places.move_to_end(output.session)
        if output.number not in place.seen:
            place.seen.add(output.number)
            place.waiting[output.number] = output
            self._pending.setdefault(output.session, (place, now_s))

    def take(self, now_s: float) -> list[Output]:
        """Return the outputs whose turn has come, or that have waited long enough for it."""
        ready = []
        for session, (place, since_s) in list(self._pending.items()):
            for number in sorted(place.waiting):
                if number > place.expected and now_s - since_s < GAP_S:
                    break
                ready.append(place.waiting.pop(number))
                place.expected = max(place.expected, number + 1)
            else:
                del self._pending[session]
        while len(self._places) > MAX_SESSIONS:
            self._places.popitem(last=False)
        return ready
