"""A live session: carries what the listener hears to a feed, and keeps what comes back."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from forecue.agents.feeds import Feed
from forecue.procedure.events import (
    AnyEvent,
    ClockTicked,
    Computed,
    Input,
    MicrophoneChanged,
    SessionEnded,
    SessionStarted,
    StartRequested,
)
from forecue.speech.listener import Heard, Listener
from forecue.speech.notices import HeardUpTo, Notice

TICK_S = 1
LONGEST_GAP_S = 3600


def resumed_at(started: SessionStarted, events: Iterable[AnyEvent]) -> float:
    """Return the clock of an interrupted session. Time went on in the room, and timers with it."""
    logged_s = max(event.time_s for event in events)
    elapsed_s = (datetime.now(UTC) - started.started_at).total_seconds()
    return round(max(logged_s, min(elapsed_s, logged_s + LONGEST_GAP_S)), 3)


class LiveSession:
    def __init__(self, listener: Listener, feed: Feed, past: Sequence[AnyEvent] = ()) -> None:
        self.listener, self.feed = listener, feed
        self.events: list[AnyEvent] = []  # those that a summary reads
        self._ticked_s = 0.0
        self._keep(past)

    def begin(self, start: StartRequested | None) -> None:
        """Start the session or, with no ``start``, log that it is being heard again."""
        again = MicrophoneChanged(time_s=round(self.listener.now_s, 3), state="resumed")
        if start:
            self._keep(self.feed.exchange([start]))
            return
        # Nothing was heard since the last event, so nothing may have fallen due in between.
        gap = MicrophoneChanged(time_s=max(e.time_s for e in self.events), state="paused")
        self._keep(self.feed.exchange([gap, again]))

    def step(self, timeout_s: float) -> list[AnyEvent]:
        """Wait a moment for the room, and return the events that came of it."""
        return self._keep(self.feed.exchange(list(self._inputs(self.listener.poll(timeout_s)))))

    def end(self) -> list[AnyEvent]:
        last = list(self._inputs(self.listener.stop()))
        last.append(SessionEnded(time_s=round(self.listener.now_s, 3)))
        return self._keep([*self.feed.exchange(last), *self.feed.finish()])

    def _inputs(self, heard: Iterable[Heard]) -> Iterator[Input]:
        for item in heard:
            if isinstance(item, Notice):
                yield MicrophoneChanged(time_s=item.time_s, state=item.kind)
            elif not isinstance(item, HeardUpTo):
                yield item
            elif item.time_s >= self._ticked_s + TICK_S:
                # The clock stays behind any utterance still being spoken, as it does in a replay.
                self._ticked_s = item.time_s
                yield ClockTicked(time_s=item.time_s)

    def _keep(self, events: Iterable[AnyEvent]) -> list[AnyEvent]:
        kept: list[AnyEvent] = [
            event for event in events if not isinstance(event, ClockTicked | Computed)
        ]
        self.events += kept
        return kept
