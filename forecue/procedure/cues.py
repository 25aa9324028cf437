"""Cues: what the guideline's timers and the model would advise, before any safety rule."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

from forecue.procedure.clock import Clock
from forecue.procedure.dosing import for_the_patient
from forecue.procedure.events import AdviceKind, Source
from forecue.procedure.facts import Fact, index_from
from forecue.procedure.findings import is_absent, is_present
from forecue.procedure.patient import Patient
from forecue.procedure.safety import Step, doses_so_far, is_allergen, is_essential
from forecue.procedure.scenario import Timer, Treatment
from forecue.procedure.state import Procedure

PREDICTION_LIFE_S = 180
# Unanswered for this long, a dose may have gone in unheard, so "give" falls back to "prepare".
DUE_LIFE_S = 120
# A standing advisory outlasts a dip in probability down to this share of tau, so it won't flicker.
HYSTERESIS = 1 / 3


@dataclass(frozen=True, slots=True)
class Cue:
    treatment: Treatment
    kind: AdviceKind
    source: Source
    why: str
    trigger: Fact | None
    probability: float | None = None
    no_amount: str | None = None  # why a dose is advised without one

    def step(self, state: Procedure, clock: Clock) -> Step:
        return Step(self.concept, self.treatment.drug, self.treatment.dose, self.kind, state, clock)

    @property
    def concept(self) -> str:
        return self.treatment.concept


def cues(state: Procedure, clock: Clock) -> Iterator[Cue]:
    """Yield the guideline's cues, then the model's."""
    for timer in state.scenario.timers:
        if state.patient.phase in timer.during:
            yield from _from_timer(state, timer, clock)
    yield from _from_model(state, clock)


def _from_timer(state: Procedure, timer: Timer, clock: Clock) -> Iterator[Cue]:
    start = _start(state.patient, timer)
    if not (start and _applies(state, timer)):
        return
    if timer.advise == "call_help" and timer.advise in state.orders:
        return  # "Call 911" is the call for help, whether or not anyone answers
    if timer.until_s is not None and not clock.before(start.time_s + timer.until_s):
        return
    delays: dict[AdviceKind, float | None] = {"due": timer.due_s, "prepare": timer.prepare_s}
    for kind, delay_s in delays.items():
        ripe = delay_s is not None and not clock.before(start.time_s + delay_s)
        if ripe and kind == "due" and timer.prepare_s is not None:
            ripe = clock.before(start.time_s + (delay_s or 0) + DUE_LIFE_S)
        if ripe and (treatment := _treatment(state, timer.advise)):
            yield for_patient(Cue(treatment, kind, "guideline", timer.why, start), state)


def _start(patient: Patient, timer: Timer) -> Fact | None:
    """Return the fact that started the timer's clock, if it is running."""
    latest = patient.last(*timer.after)
    if latest is None:
        return None
    met = patient.last(timer.advise, *timer.met_by)
    since = max(met.position, patient.arrest_began) if met else patient.arrest_began
    if latest.position < since:
        return None
    if timer.restart:
        return latest
    candidates: list[Fact] = []
    for name in timer.after:
        facts = patient.done.get(name, ())
        first = index_from(facts, since)
        candidates += facts[first : first + 1]
    return min(candidates, key=lambda fact: fact.position)


def _applies(state: Procedure, timer: Timer) -> bool:
    patient = state.patient
    word = patient.last_word(*timer.resolved_by)
    return (
        (word is None or word.present)
        and all(is_present(state, name) for name in timer.needs)
        and not any(is_present(state, name) for name in timer.unless)
        and all(patient.counts.get(name, 0) >= n for name, n in timer.at_least.items())
        and all(patient.counts.get(name, 0) <= n for name, n in timer.at_most.items())
    )


def _from_model(state: Procedure, clock: Clock) -> Iterator[Cue]:
    prediction, tau, k = state.prediction, state.options.tau, state.options.k
    if prediction is None:
        return
    for name, probability in prediction.within_k.items():
        if (name, "prepare") in state.standing:
            likely = probability > tau * HYSTERESIS
        else:
            likely = probability > tau and not state.outdated
        treatment = _treatment(state, name) if likely else None
        if not treatment or treatment.preparation_s is None:
            continue
        if clock.before(prediction.time_s + PREDICTION_LIFE_S):
            steps = "the next step" if k == 1 else f"within the next {k} steps"
            why = f"{probability:.0%} likely to be {steps}"
            trigger = state.patient.last(*state.patient.done)
            yield for_patient(Cue(treatment, "prepare", "model", why, trigger, probability), state)


def _treatment(state: Procedure, name: str) -> Treatment | None:
    """Return how to advise a concept now, or ``None`` if it has no place in the situation.

    One that an allergy rules out gives way to the next that fits.
    """
    if name in state.patient.done and state.scenario.concept(name).once:
        return None
    fitting = [each for each in state.scenario.treatments if each.concept == name]
    fitting = [each for each in fitting if _fits(state, each)]
    for treatment in fitting:
        step = _as_heard(state, treatment)
        if not is_allergen(step) or is_essential(step):
            return treatment
    return fitting[0] if fitting else None


def _fits(state: Procedure, treatment: Treatment) -> bool:
    after_doses = treatment.after_doses
    return (
        state.patient.phase in treatment.during
        and not (treatment.for_children and state.size.group == "adult")
        and (not after_doses or doses_so_far(_as_heard(state, treatment)) >= after_doses)
        and (treatment.without is None or is_absent(state, treatment.without))
        and all(is_present(state, name) for name in treatment.needs)
        and not any(is_present(state, name) for name in treatment.unless)
    )


def _as_heard(state: Procedure, treatment: Treatment) -> Step:
    """A dose is chosen by the doses that were heard, and not by orders that may have lapsed."""
    return Step(treatment.concept, treatment.drug, treatment.dose, "prepare", state, Clock(-inf))


def for_patient(cue: Cue, state: Procedure) -> Cue:
    if state.size.group == "adult" and not (cue.treatment.dose and cue.treatment.dose.per):
        return cue
    treatment, no_amount = for_the_patient(cue.treatment, _as_heard(state, cue.treatment))
    return replace(cue, treatment=treatment, no_amount=no_amount)
