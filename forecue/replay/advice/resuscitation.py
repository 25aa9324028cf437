"""The paper's two clinical measures: use of the defibrillator, and doses of adrenaline."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import ceil

from forecue.engine.in_memory import Log, started
from forecue.packs.medicine import begin_with_medicine
from forecue.procedure.patient import Patient
from forecue.procedure.state import evolve
from forecue.procedure.values import Value
from forecue.stats import intervals
from forecue.stats.icc import FORMS, Icc, icc
from forecue.stats.intervals import Estimate

DEFIBRILLATION = ("shock", "defib_charge")
DOSE_EVERY_S = 240  # the middle of "every 3 to 5 minutes"


@dataclass(frozen=True, slots=True)
class Arrest:
    """One cardiac arrest, up to the return of circulation or the end of the session."""

    start_s: float
    end_s: float
    shockable: bool = False
    first_dose_s: float | None = None  # when the guideline first calls for adrenaline

    @property
    def doses(self) -> int:
        """The guideline's count. It reads no timer, no advice and no dose that the team gave."""
        if self.first_dose_s is None:
            return 0
        return ceil((self.end_s - self.first_dose_s) / DOSE_EVERY_S)


class Defibrillation(Value):
    """Sessions, by whether a shock was needed and whether one was advised."""

    rightly: int
    missed: int
    wrongly: int
    rightly_not: int
    correct: Estimate


def arrests(log: Log) -> Iterator[Arrest]:
    start = started(log)
    state = reduce(evolve, log, begin_with_medicine(start))
    shocks_first = state.scenario.shocks_before("adrenaline")
    patient, arrest = Patient(), None
    for action in state.history:
        patient = patient.after(action)
        if not patient.in_arrest:
            if arrest:
                yield replace(arrest, end_s=action.time_s)
            arrest = None
            continue
        arrest = arrest or Arrest(action.time_s, state.clock_s)
        if patient.phase == "shockable":
            arrest = replace(arrest, shockable=True)
        wanted = patient.phase == "non_shockable" or patient.counts.get("shock", 0) >= shocks_first
        if wanted and arrest.first_dose_s is None:
            arrest = replace(arrest, first_dose_s=action.time_s)
    if arrest:
        yield arrest


def during(arrests: Sequence[Arrest], times: Iterable[float], end_s: float) -> int:
    """Count the moments that fall in an arrest. One that never ended includes its last moment."""
    return sum(
        any(a.start_s <= time_s and (time_s < a.end_s or a.end_s == end_s) for a in arrests)
        for time_s in times
    )


def defibrillation(sessions: Sequence[tuple[str, bool, bool]]) -> Defibrillation:
    """Take each session's cluster, whether it needed a shock, and whether one was advised."""
    cases = [(needed, advised) for _, needed, advised in sessions]
    return Defibrillation(
        rightly=cases.count((True, True)),
        missed=cases.count((True, False)),
        wrongly=cases.count((False, True)),
        rightly_not=cases.count((False, False)),
        correct=intervals.share((c, needed == advised, 1) for c, needed, advised in sessions),
    )


def agreement(doses: Sequence[Mapping[str, int]], rater: str) -> dict[str, Icc]:
    """Return the ICC of one count of doses against the guideline's."""
    if len(doses) < 2:
        return dict.fromkeys(FORMS, Icc(None, None, None, "fewer than 2 sessions hold an arrest"))
    return icc([(counts[rater], counts["guideline"]) for counts in doses])
