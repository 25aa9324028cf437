"""What is known of the patient: a fold, in time order, of what was done and found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from forecue.procedure.events import ActionRecorded
from forecue.procedure.medicine import ARREST, Phase

# Shocks closer than this are one stack, and count as one for the timing of drugs.
STACKED_S = 30
DOUBT_S = 90  # how long a doubted rhythm waits for a second sign of arrest

# The phase that each rhythm gives during an arrest.
_RHYTHMS: dict[str, Phase] = {
    "vf": "shockable",
    "shockable": "shockable",
    "vt": "shockable",
    "torsades": "shockable",
    "asystole": "non_shockable",
    "pea": "non_shockable",
    "non_shockable": "non_shockable",
    "organised_rhythm": "arrest",
    "bradycardia": "arrest",
}
RHYTHMS = tuple(_RHYTHMS)
_MAY_PERFUSE = ("vt", "torsades")
SHOCKABLE = tuple(name for name, phase in _RHYTHMS.items() if phase == "shockable")
_ARREST_RHYTHMS = ("vf", "shockable", "asystole", "pea")  # the others can have a pulse
SIGNS_OF_ARREST = ("no_pulse", "cardiac_arrest", "compressions")


@dataclass(frozen=True, slots=True)
class Fact:
    """An action that was done, or a finding stated as present or absent."""

    position: int  # orders facts that share a time
    action: ActionRecorded
    in_arrest: bool = False  # just before it

    @property
    def time_s(self) -> float:
        return self.action.time_s

    @property
    def present(self) -> bool:
        return self.action.status == "done"


@dataclass(frozen=True, slots=True)
class Patient:
    expects_arrest: bool = False
    phase: Phase = "pulse"
    facts: int = 0
    arrest_began: int = 0  # the position of the fact that began the latest arrest
    arrest_ended: int = 0  # and of the one that last brought the circulation back
    done: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    stated: Mapping[str, Fact] = field(default_factory=dict)  # the last word on each concept
    counts: Mapping[str, int] = field(default_factory=dict)  # since the latest arrest began

    @property
    def in_arrest(self) -> bool:
        return self.phase in ARREST

    def last(self, *concepts: str) -> Fact | None:
        """Return the latest time that any of the concepts was done or found."""
        return _latest(self.done[name][-1] for name in concepts if name in self.done)

    def last_since_pulse(self, concept: str) -> Fact | None:
        """Return the latest time that it was done, unless an arrest has ended since."""
        fact = self.last(concept)
        return fact if fact and fact.position >= self.arrest_ended else None

    def last_word(self, *concepts: str) -> Fact | None:
        return _latest(self.stated[name] for name in concepts if name in self.stated)

    def has(self, *findings: str) -> bool:
        return any(name in self.stated and self.stated[name].present for name in findings)

    def after(self, action: ActionRecorded) -> "Patient":
        fact, name = Fact(self.facts, action, self.in_arrest), action.concept
        phase = self._phase_with(action) if fact.present else self._phase_without(name)
        done, counts, began = self.done, self.counts, self.arrest_began
        if phase in ARREST and not self.in_arrest:
            counts, began = {}, (self._unproven_rhythm(action.time_s) or fact).position
        if fact.present:
            done = {**done, name: (*done.get(name, ()), fact)}
            if not self._stacks(fact):  # "the fourth shock" tells of any that went unheard
                counts = {**counts, name: max(counts.get(name, 0) + 1, action.nth or 0)}
        stated = {**self.stated, name: fact}
        ended = fact.position if phase == "rosc" and self.in_arrest else self.arrest_ended
        return Patient(
            self.expects_arrest, phase, self.facts + 1, began, ended, done, stated, counts
        )

    def _stacks(self, fact: Fact) -> bool:
        last = self.last("shock") if fact.action.concept == "shock" else None
        return last is not None and fact.time_s - last.time_s < STACKED_S

    def _phase_with(self, action: ActionRecorded) -> Phase:
        name = action.concept
        if name == "rosc":
            return "rosc"
        if not self.in_arrest:
            return self._arrest_begun_by(action) or self.phase
        if self.phase == "arrest":
            rhythm = self.last(*_RHYTHMS)
            if name == "no_pulse" and rhythm and rhythm.action.concept == "organised_rhythm":
                return "non_shockable"
            if name == "shock":
                return "shockable"
        return _RHYTHMS.get(name, self.phase)

    def _arrest_begun_by(self, action: ActionRecorded) -> Phase | None:
        """One spoken rhythm may be misheard ("PCA") or a recap, unless an arrest is expected."""
        name, earlier = action.concept, self._unproven_rhythm(action.time_s)
        if name in _ARREST_RHYTHMS:
            expected = self.expects_arrest and self.phase == "pulse"
            return _RHYTHMS[name] if expected or earlier or not action.spoken else None
        # VT can have a pulse, and be shocked for that.
        shocked = (
            name in ("defib_charge", "shock")
            and earlier
            and earlier.action.concept not in _MAY_PERFUSE
        )
        if name in SIGNS_OF_ARREST or shocked:
            return _RHYTHMS[earlier.action.concept] if earlier else "arrest"
        return None

    def _unproven_rhythm(self, time_s: float) -> Fact | None:
        """Return a rhythm of arrest that was stated lately, and began none."""
        word = self.last_word(*_RHYTHMS, "rosc", "no_pulse")
        if word and word.present and word.action.concept in (*_ARREST_RHYTHMS, *_MAY_PERFUSE):
            return word if time_s - word.time_s <= DOUBT_S else None
        return None

    def _phase_without(self, name: str) -> Phase:
        """Return the phase once a finding is denied. A denial never makes a rhythm known."""
        if not self.in_arrest:
            return self.phase
        if name == "hypotension":  # a normal pressure casts doubt on the last rhythm
            return "arrest"
        if name not in ("no_pulse", "cardiac_arrest"):
            rhythm = self.last(*_RHYTHMS)
            if not (rhythm and rhythm.action.concept == name) or self.phase == "arrest":
                return self.phase
            if any(sign in self.counts for sign in SIGNS_OF_ARREST):
                return "arrest"
        elif "compressions" in self.counts or "shock" in self.counts:
            return "rosc"
        # Nothing else spoke of an arrest, so it was a false alarm.
        return "rosc" if "rosc" in self.done else "pulse"


def _latest(facts: Iterable[Fact]) -> Fact | None:
    return max(facts, key=lambda fact: fact.position, default=None)
