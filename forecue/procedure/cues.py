"""Cues: what the guideline's timers and the model would advise, before any safety rule."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from forecue.procedure.events import AdviceKind, Source
from forecue.procedure.patient import Fact, Patient
from forecue.procedure.scenario import Timer, Treatment
from forecue.procedure.state import Procedure

PREDICTION_LIFE_S = 180
# Unanswered for this long, a dose may have gone in unheard, so "give" falls back to "prepare".
DUE_LIFE_S = 120
# A standing advisory outlasts a dip in probability down to this share of tau, so it won't flicker.
HYSTERESIS = 1 / 3


class Clock:
    """The session's time, which remembers the next moment at which one of its answers changes.

    Timers and rules ask it every question about time, so no deadline can be slept through.
    """

    def __init__(self, now_s: float) -> None:
        self.now_s = now_s
        self.next_s = inf

    def before(self, time_s: float) -> bool:
        if self.now_s >= time_s:
            return False
        self.next_s = min(self.next_s, time_s)
        return True


@dataclass(frozen=True, slots=True)
class Cue:
    treatment: Treatment
    kind: AdviceKind
    source: Source
    why: str
    trigger: Fact | None
    probability: float | None = None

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
    if not (start and _applies(state.patient, timer)):
        return
    if timer.until_s is not None and not clock.before(start.time_s + timer.until_s):
        return
    delays: dict[AdviceKind, float | None] = {"due": timer.due_s, "prepare": timer.prepare_s}
    for kind, delay_s in delays.items():
        ripe = delay_s is not None and not clock.before(start.time_s + delay_s)
        if ripe and kind == "due" and timer.prepare_s is not None:
            ripe = clock.before(start.time_s + (delay_s or 0) + DUE_LIFE_S)
        if ripe and (treatment := _treatment(state, timer.advise)):
            yield Cue(treatment, kind, "guideline", timer.why, start)


def _start(patient: Patient, timer: Timer) -> Fact | None:
    """Return the fact that started the timer's clock, if it is running."""
    latest = patient.last(*timer.after)
    if latest is None:
        return None
    met = patient.last(timer.advise, *timer.met_by)
    since = max(met.position if met else 0, patient.arrest_began)
    if latest.position < since:
        return None
    if timer.restart:
        return latest
    candidates: list[Fact] = []
    for name in timer.after:
        facts = patient.done.get(name, ())
        first = bisect_left(facts, since, key=lambda fact: fact.position)
        candidates += facts[first : first + 1]
    return min(candidates, key=lambda fact: fact.position)


def _applies(patient: Patient, timer: Timer) -> bool:
    word = patient.last_word(*timer.resolved_by)
    return (
        (word is None or word.present)
        and all(map(patient.has, timer.needs))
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
            yield Cue(treatment, "prepare", "model", why, trigger, probability)


def _treatment(state: Procedure, name: str) -> Treatment | None:
    """Return how to advise a concept now, or ``None`` if it has no place in the situation."""
    given = len(state.patient.done.get(name, ()))
    if given and state.scenario.concept(name).once:
        return None
    for treatment in state.scenario.treatments:
        fits = state.patient.phase in treatment.during and given >= treatment.after_doses
        if treatment.concept == name and fits and _ruled_out(state.patient, treatment.without):
            return treatment
    return None


def _ruled_out(patient: Patient, finding: str | None) -> bool:
    return finding is None or (finding in patient.stated and not patient.has(finding))
