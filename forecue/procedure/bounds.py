"""When the scenario starts and ends, within a session that may hold a pre-brief and a debrief."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

from forecue.procedure.events import (
    ActionRecorded,
    AnyEvent,
    Options,
    ScenarioBounded,
    SceneChanged,
)

# A pre-brief tells the team who the patient is, and that holds in the scenario.
_OF_THE_PATIENT = frozenset(("child", "newborn", "weight"))


@dataclass(frozen=True, slots=True)
class Bounds:
    """What the instructor set outranks what was heard."""

    set_start_s: float | None = None
    set_end_s: float | None = None
    heard_start_s: float = 0
    heard_end_s: float | None = None

    @classmethod
    def of(cls, options: Options, events: Iterable[AnyEvent] = ()) -> Self:
        return reduce(cls.after, events, cls(options.start_s, options.end_s))

    @property
    def start_s(self) -> float:
        return self.heard_start_s if self.set_start_s is None else self.set_start_s

    @property
    def end_s(self) -> float | None:
        return self.heard_end_s if self.set_end_s is None else self.set_end_s

    def spans(self, time_s: float) -> bool:
        return self.start_s <= time_s and (self.end_s is None or time_s <= self.end_s)

    def holds(self, action: ActionRecorded) -> bool:
        briefed = action.concept in _OF_THE_PATIENT or action.note == "allergy"
        return self.spans(action.time_s) or (briefed and action.time_s < self.start_s)

    def after(self, event: AnyEvent) -> Self:
        match event:
            case ScenarioBounded():
                return replace(self, set_start_s=event.start_s, set_end_s=event.end_s)
            case SceneChanged(scene="start"):
                return replace(self, heard_start_s=event.time_s, heard_end_s=None)
            case SceneChanged(scene="end") if self.heard_end_s is None:
                return replace(self, heard_end_s=event.time_s)
            case SceneChanged(scene="resume"):
                return replace(self, heard_end_s=None)
        return self
