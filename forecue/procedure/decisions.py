"""``decide``: everything that follows from one event."""

from collections.abc import Iterable

from forecue.procedure.advice import review
from forecue.procedure.clock import Clock
from forecue.procedure.corrections import corrections
from forecue.procedure.events import (
    ActionCorrected,
    ActionRecorded,
    AdvisoryClosed,
    AnyEvent,
    ChartRead,
    CompressionsChanged,
    Computed,
    Decided,
    InputUnderstood,
    Instruction,
    MicrophoneChanged,
    SceneChanged,
)
from forecue.procedure.recording import confirmed, record
from forecue.procedure.state import Procedure, evolve

# Raise this with any change that makes the same log decide differently.
ENGINE_VERSION = 2


def decide(state: Procedure, event: AnyEvent) -> tuple[list[Decided], Procedure]:
    """Return what follows from one event, and the state after both.

    Reads no clock and no file, and calls no model.
    """
    draft = _Draft(state)
    if event.time_s > state.clock_s:
        draft.fire_timers(until_s=event.time_s)
    if isinstance(
        event, Computed | Instruction | ChartRead | MicrophoneChanged | CompressionsChanged
    ):
        draft.state = evolve(draft.state, event)
        if isinstance(event, InputUnderstood):
            draft.record(event)
        elif isinstance(event, ActionCorrected):
            draft.correct(event)
        draft.review(draft.state.clock_s)
    else:
        draft.state = evolve(draft.state, event)
    return draft.events, draft.state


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
        if heard.scene:
            self.add([SceneChanged(time_s=heard.time_s, scene=heard.scene)])
        for mention in (*confirmed(self.state, heard), *heard.mentions):
            if action := record(self.state, heard, mention):
                self._add_action(action)

    def correct(self, correction: ActionCorrected) -> None:
        retracted, recorded = corrections(self.state, correction)
        if retracted:
            self.add([retracted])
        if recorded:
            # A moved action, or one older than the last of its kind, is not the one now advised.
            last = self.state.patient.last(recorded.concept)
            was_done = recorded.line is not None and correction.intent != "confirm"
            is_new = not was_done and not (last and last.time_s > recorded.time_s)
            self._add_action(recorded, meets=is_new)

    def _add_action(self, action: ActionRecorded, *, meets: bool = True) -> None:
        self.add([action])
        if meets and action.status == "done" and not self.state.ended:
            self.add(
                AdvisoryClosed(time_s=self.state.clock_s, concept=name, kind=kind, outcome="met")
                for name, kind in self.state.standing
                if name == action.concept
            )
