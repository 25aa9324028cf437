"""A live session: carries what the listener hears to a feed, and keeps what comes back."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Protocol

from forecue.engine.feeds import Feed
from forecue.procedure.events import (
    AnyEvent,
    ClockTicked,
    CompressionsChanged,
    Computed,
    Input,
    MicrophoneChanged,
    SessionEnded,
    SpeechHeard,
    StartRequested,
)
from forecue.procedure.summary import start_of
from forecue.speech.notices import HeardUpTo, Notice

TICK_S = 1
LONGEST_GAP_S = 3600

Heard = SpeechHeard | CompressionsChanged | Notice | HeardUpTo


class SpeechSource(Protocol):
    """What a session needs of a ``Listener``, which is slow to import."""

    @property
    def now_s(self) -> float: ...
    def poll(self, timeout: float, /) -> list[Heard]: ...
    def stop(self) -> list[Heard]: ...


def resumed_at(events: Sequence[AnyEvent]) -> float:
    """Return where to start a feed's clock. Time went on in the room, and timers with it."""
    started = start_of(events)
    if started is None:
        return 0
    return clock_now(started.started_at, max(event.time_s for event in events))


def clock_now(started_at: datetime, logged_s: float) -> float:
    elapsed_s = (datetime.now(UTC) - started_at).total_seconds()
    return round(max(logged_s, min(elapsed_s, logged_s + LONGEST_GAP_S)), 3)


class LiveSession:
    """One thread runs it. Corrections that others store or publish come back from the feed."""

    def __init__(self, listener: SpeechSource, feed: Feed) -> None:
        self.listener, self.feed = listener, feed
        self.events: list[AnyEvent] = []  # those that a summary reads
        self.ended = False  # here, or by another process
        self._ticked_s = 0.0
        self._keep(feed.events)

    @property
    def now_s(self) -> float:
        return round(self.listener.now_s, 3)

    def begin(self, start: StartRequested | None) -> list[AnyEvent]:
        """Start the session or, with no ``start``, log that it is being heard again."""
        again = MicrophoneChanged(time_s=self.now_s, state="resumed")
        if start:
            return self._keep(self.feed.exchange([start]))
        # Nothing was heard since the last event, so nothing may have fallen due in between.
        gap = MicrophoneChanged(time_s=max(e.time_s for e in self.events), state="paused")
        return self._keep(self.feed.exchange([gap, again]))

    def step(self, timeout_s: float) -> list[AnyEvent]:
        """Wait a moment for the room, and return the events that came of it."""
        heard = list(self._inputs(self.listener.poll(timeout_s)))
        return self._keep(self.feed.exchange(heard))

    def end(self) -> list[AnyEvent]:
        events = self._stop()
        if not self.ended:
            events += self._keep(self.feed.exchange([SessionEnded(time_s=self.now_s)]))
        return events + self._keep(self.feed.finish())

    def leave(self) -> list[AnyEvent]:
        """Stop listening, and leave the session open to be resumed. It waits for no worker."""
        events = self._stop()
        paused = MicrophoneChanged(time_s=self.now_s, state="paused")
        return events + self._keep(self.feed.exchange([] if self.ended else [paused]))

    def _stop(self) -> list[AnyEvent]:
        heard = list(self._inputs(self.listener.stop()))
        return self._keep(self.feed.exchange([] if self.ended else heard))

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
        self.ended |= any(isinstance(event, SessionEnded) for event in kept)
        return kept
