"""One session that this console is running, on a thread of its own."""

from contextlib import ExitStack
from threading import Thread
from typing import Literal

from forecue.api.reporting import explained
from forecue.api.rooms.scripted import Script
from forecue.engine.listening import LiveSession
from forecue.procedure.events import ClockTicked
from forecue.speech.listener import Listener
from forecue.store.tombstones import ErasedError

_STEP_S = 0.05

StopRequest = Literal["end", "leave"]


class Room:
    def __init__(self, live: LiveSession, parts: ExitStack, microphone_name: str | None) -> None:
        """``parts`` holds the feed and the microphone, which are closed when the room stops."""
        self.live, self.microphone_name = live, microphone_name
        self.microphone = live.listener if isinstance(live.listener, Listener) else None
        self.failure: str | None = None
        self._parts = parts
        self._stop_request: StopRequest | None = None
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def scripted(self) -> bool:
        return isinstance(self.live.listener, Script) and self.live.listener.end_s is not None

    @property
    def ticked_s(self) -> float:
        """The latest time that it has told the engine of."""
        ticks = (e.time_s for e in reversed(self.live.feed.events) if isinstance(e, ClockTicked))
        return next(ticks, 0)

    def stop(self, request: StopRequest) -> None:
        """Ask it to end the session, or to leave it open. What was last said is stored first."""
        self._stop_request = self._stop_request or request

    def wait(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)

    def _run(self) -> None:
        source = self.live.listener
        try:
            with self._parts:
                while not (self._stop_request or self.live.ended):
                    self.live.step(_STEP_S)
                    if isinstance(source, Script) and source.over:
                        self.stop("end")
                if self._stop_request == "end":
                    self.live.end()
                else:
                    self.live.leave()
        except ErasedError:
            pass
        except Exception as error:
            self.failure = explained(error)
