"""``decide``: everything that follows from one event."""

from collections.abc import Iterable

from forecue.procedure.advice import review
from forecue.procedure.cues import Clock
from forecue.procedure.events import (
    AdvisoryClosed,
    AnyEvent,
    Computed,
    Decided,
    InputUnderstood,
    MicrophoneChanged,
)
from forecue.procedure.recording import confirmed, record
from forecue.procedure.state import Procedure, evolve

# Raise this with any change that makes the same log decide differently.
ENGINE_VERSION = 1


def decide(state: Procedure, event: AnyEvent) -> list[Decided]:
    """Return what follows from one event. Reads no clock and no file, and calls no model."""
    draft = _Draft(state)
    if event.time_s > state.clock_s:
        draft.fire_timers(until_s=event.time_s)
    if isinstance(event, Computed | MicrophoneChanged):
        draft.state = evolve(draft.state, event)
        if isinstance(event, InputUnderstood):
            draft.record(event)
        draft.review(draft.state.clock_s)
    return draft.events


class _Draft:
    """The decisions made so far, and the state that they lead to."""

    def __init__(self, state: Procedure) -> None:
        self.state = state
        self.events: list[Decided] = []

    def add(self, events: Iterable[Decided]) -> None:
        for event in list(events):
            self.events.append(event)
            self.state = evolve(self.state, event)

    def review(self, time_s: float) -> float:
        """Bring the advice up to date, and return when it could next change by itself."""
        clock = Clock(time_s)
        if not self.state.ended:
            self.add(review(self.state, clock))
        return clock.next_s

    def fire_timers(self, until_s: float) -> None:
        """Review at each deadline on the way, so that times do not depend on when ticks came."""
        time_s = self.state.clock_s
        while time_s <= until_s:
            time_s = self.review(time_s)

    def record(self, heard: InputUnderstood) -> None:
        for mention in (*confirmed(self.state, heard), *heard.mentions):
            if action := record(self.state, heard, mention):
                self.add([action])
                if action.status == "done" and not self.state.ended:
                    self._meet(action.concept)
                if action.note == "unsure":
                    break  # the rest are other guesses at the same word

    def _meet(self, concept: str) -> None:
        self.add(
            AdvisoryClosed(time_s=self.state.clock_s, concept=name, kind=kind, outcome="met")
            for name, kind in self.state.standing
            if name == concept
        )
