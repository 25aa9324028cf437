"""What is known of the patient: a fold, in time order, of what was done and found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce

from forecue.procedure.events import ActionRecorded
from forecue.procedure.scenario import ARREST, Phase

# Shocks closer than this are one stack, and count as one for the timing of drugs.
STACKED_S = 30

SHOCKABLE = ("vf", "shockable", "vt")
_FROM_ANY_PHASE: dict[str, Phase] = {
    "vf": "shockable",
    "shockable": "shockable",
    "asystole": "non_shockable",
    "pea": "non_shockable",
    "rosc": "rosc",
}
# A patient with a pulse can have these too, so they begin no arrest.
_IN_ARREST: dict[str, Phase] = {
    "vt": "shockable",
    "non_shockable": "non_shockable",
    "organised_rhythm": "arrest",
    "bradycardia": "arrest",
}
_SIGNS_OF_ARREST = ("no_pulse", "cardiac_arrest", "compressions")


@dataclass(frozen=True, slots=True)
class Fact:
    """An action that was done, or a finding stated as present or absent."""

    position: int  # orders facts that share a time
    action: ActionRecorded

    @property
    def time_s(self) -> float:
        return self.action.time_s

    @property
    def present(self) -> bool:
        return self.action.status == "done"


@dataclass(frozen=True, slots=True)
class Patient:
    phase: Phase = "pulse"
    facts: int = 0
    arrest_began: int = 0  # the position of the fact that began the latest arrest
    done: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    stated: Mapping[str, Fact] = field(default_factory=dict)  # the last word on each concept
    counts: Mapping[str, int] = field(default_factory=dict)  # since the latest arrest began

    @property
    def in_arrest(self) -> bool:
        return self.phase in ARREST

    def last(self, *concepts: str) -> Fact | None:
        """Return the latest time that any of the concepts was done or found."""
        return _latest(self.done[name][-1] for name in concepts if name in self.done)

    def last_word(self, *concepts: str) -> Fact | None:
        return _latest(self.stated[name] for name in concepts if name in self.stated)

    def has(self, *findings: str) -> bool:
        return any(name in self.stated and self.stated[name].present for name in findings)

    def after(self, action: ActionRecorded) -> "Patient":
        fact, name = Fact(self.facts, action), action.concept
        phase = self._next_phase(name) if fact.present else self._phase_without(name)
        begins = phase in ARREST and not self.in_arrest
        done, counts = self.done, {} if begins else self.counts
        if fact.present:
            done = {**done, name: (*done.get(name, ()), fact)}
            if not self._stacks(fact):
                counts = {**counts, name: counts.get(name, 0) + 1}
        began = fact.position if begins else self.arrest_began
        return Patient(phase, self.facts + 1, began, done, {**self.stated, name: fact}, counts)

    def _stacks(self, fact: Fact) -> bool:
        last = self.last("shock") if fact.action.concept == "shock" else None
        return last is not None and fact.time_s - last.time_s < STACKED_S

    def _next_phase(self, name: str) -> Phase:
        if name in _FROM_ANY_PHASE:
            return _FROM_ANY_PHASE[name]
        if not self.in_arrest:
            return "arrest" if name in _SIGNS_OF_ARREST else self.phase
        if name == "shock" and self.phase == "arrest":
            return "shockable"
        return _IN_ARREST.get(name, self.phase)

    def _phase_without(self, name: str) -> Phase:
        """Return the phase once a finding is denied. A denial never makes a rhythm known."""
        if not self.in_arrest:
            return self.phase
        if name not in ("no_pulse", "cardiac_arrest"):
            rhythm = self.last(*_FROM_ANY_PHASE, *_IN_ARREST)
            if not (rhythm and rhythm.action.concept == name) or self.phase == "arrest":
                return self.phase
            if any(sign in self.counts for sign in _SIGNS_OF_ARREST):
                return "arrest"
        elif "compressions" in self.counts or "shock" in self.counts:
            return "rosc"
        # Nothing else spoke of an arrest, so it was a false alarm.
        return "rosc" if "rosc" in self.done else "pulse"


def patient_after(actions: Iterable[ActionRecorded]) -> Patient:
    return reduce(Patient.after, actions, Patient())


def _latest(facts: Iterable[Fact]) -> Fact | None:
    return max(facts, key=lambda fact: fact.position, default=None)
