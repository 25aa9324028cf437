"""Whether the patient is in arrest, and in which kind: a state machine over the facts."""

from typing import NamedTuple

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
SHOCKABLE = tuple(name for name, phase in _RHYTHMS.items() if phase == "shockable")
SHOCKS = ("shock", "cardioversion")
SIGNS_OF_ARREST = ("no_pulse", "cardiac_arrest", "compressions")
OF_THE_RHYTHM = (*RHYTHMS, "rosc", "no_pulse")  # a word on any of these replaces an unproven one
_MAY_PERFUSE = ("vt", "torsades")
_ARREST_RHYTHMS = ("vf", "shockable", "asystole", "pea")  # the others can have a pulse


class Position(NamedTuple):
    """A fact's place in time order. A late fact moves no other's."""

    time_s: float
    arrival: int = 0  # orders facts that share a time


class Unproven(NamedTuple):
    """A rhythm of arrest that was the last word on the rhythm."""

    concept: str
    position: Position


def unproven(action: ActionRecorded, position: Position) -> Unproven | None:
    of_arrest = action.status == "done" and action.concept in (*_ARREST_RHYTHMS, *_MAY_PERFUSE)
    return Unproven(action.concept, position) if of_arrest else None


class Circulation(NamedTuple):
    """All that the next phase depends on.

    It forgets what no longer matters, so that a late fact changes it only for a while.
    """

    expects_arrest: bool = False
    phase: Phase = "pulse"
    rhythm: str | None = None  # the last that was found
    unproven: Unproven | None = None
    shocked_s: float | None = None  # while another shock would stack on it
    had_sign: bool = False  # of this arrest
    had_treatment: bool = False  # compressions or a shock, in this arrest
    had_rosc: bool = False

    @property
    def in_arrest(self) -> bool:
        return self.phase in ARREST

    def after(self, action: ActionRecorded, position: Position) -> "Circulation":
        name, time_s, phase = action.concept, action.time_s, self.phase_after(action)
        found = name if action.status == "done" else None
        treats = found in ("compressions", "shock") and not self.stacks(action)
        in_arrest = phase in ARREST
        return Circulation(
            self.expects_arrest,
            phase,
            found if found in _RHYTHMS else self.rhythm,
            unproven(action, position) if name in OF_THE_RHYTHM else self.unproven_at(time_s),
            time_s if found == "shock" else self._shocked_lately(time_s),
            had_sign=in_arrest and (self.had_sign or found in SIGNS_OF_ARREST),
            had_treatment=in_arrest and (self.had_treatment or treats),
            had_rosc=self.had_rosc or found == "rosc",
        )

    def phase_after(self, action: ActionRecorded) -> Phase:
        present = action.status == "done"
        return self._phase_with(action) if present else self._phase_without(action.concept)

    def stacks(self, action: ActionRecorded) -> bool:
        return action.concept == "shock" and self._shocked_lately(action.time_s) is not None

    def unproven_at(self, time_s: float) -> Unproven | None:
        """Return a rhythm of arrest that was stated lately, and began none."""
        lately = self.unproven and time_s - self.unproven.position.time_s <= DOUBT_S
        return self.unproven if lately else None

    def _shocked_lately(self, time_s: float) -> float | None:
        lately = self.shocked_s is not None and time_s - self.shocked_s < STACKED_S
        return self.shocked_s if lately else None

    def _phase_with(self, action: ActionRecorded) -> Phase:
        name = action.concept
        if name == "rosc":
            return "rosc"
        if not self.in_arrest:
            return self._arrest_begun_by(action) or self.phase
        if self.phase == "arrest":
            if name == "no_pulse" and self.rhythm == "organised_rhythm":
                return "non_shockable"
            if name == "shock":
                return "shockable"
        return _RHYTHMS.get(name, self.phase)

    def _arrest_begun_by(self, action: ActionRecorded) -> Phase | None:
        """One spoken rhythm may be misheard ("PCA") or a recap, unless an arrest is expected."""
        name, earlier = action.concept, self.unproven_at(action.time_s)
        if name in _ARREST_RHYTHMS:
            expected = self.expects_arrest and self.phase == "pulse"
            return _RHYTHMS[name] if expected or earlier or not action.spoken else None
        # VT can have a pulse, and be shocked for that.
        shockable = earlier and earlier.concept not in _MAY_PERFUSE
        if name in SIGNS_OF_ARREST or (shockable and name in ("defib_charge", "shock")):
            return _RHYTHMS[earlier.concept] if earlier else "arrest"
        return None

    def _phase_without(self, name: str) -> Phase:
        """Return the phase once a finding is denied. A denial never makes a rhythm known."""
        if not self.in_arrest:
            return self.phase
        if name == "hypotension":  # a normal pressure casts doubt on the last rhythm
            return "arrest"
        if name not in ("no_pulse", "cardiac_arrest"):
            if name != self.rhythm or self.phase == "arrest":
                return self.phase
            if self.had_sign:
                return "arrest"
        elif self.had_treatment:
            return "rosc"
        # Nothing else spoke of an arrest, so it was a false alarm.
        return "rosc" if self.had_rosc else "pulse"
