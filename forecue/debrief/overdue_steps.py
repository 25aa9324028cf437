"""What the pack's timers called for, worked out again from the facts.

The logged advice cannot tell: it never follows a late correction, and an order or a dismissal
silences it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

from forecue.debrief.case import Case
from forecue.procedure.advice import blocked_by
from forecue.procedure.clock import Clock
from forecue.procedure.cues import Cue, cues
from forecue.procedure.scenario import Scenario
from forecue.procedure.state import Procedure

# A step is late once it has been due for a minute or, if longer, for a quarter of its timer,
# and then for the time that it takes to prepare.
LATE_S = 60
LATE_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class OverdueStep:
    """The ``nth`` time of a concept fell due, and was kept waiting."""

    concept: str
    nth: int
    why: str
    due_s: float
    late_s: float  # when it becomes late
    until_s: float = inf
    done_s: float | None = None

    @property
    def grace_s(self) -> float:
        return self.late_s - self.due_s


def overdue(case: Case) -> list[OverdueStep]:
    """Return the steps that were heard late or not at all, in the order that they fell due."""
    calls: dict[tuple[str, int], OverdueStep] = {}
    for call, expired in sorted(_calls(case), key=lambda each: each[0].due_s):
        act = case.act(call.concept, call.nth)
        waited = expired or call.until_s - call.due_s > LATE_S
        # A routine step that went unheard is not answered by the next cycle's.
        if act and (act.time_s <= call.until_s + LATE_S or (waited and call.nth == 1)):
            if act.time_s > call.late_s:
                calls.setdefault((call.concept, call.nth), replace(call, done_s=act.time_s))
        elif waited:
            calls.setdefault((call.concept, call.nth), call)
    return [call for call in calls.values() if not _replaced(case, call)]


def _replaced(case: Case, call: OverdueStep) -> bool:
    instead = case.instead_of(call.concept, call.nth)
    return bool(instead and (call.done_s is None or instead.time_s < call.done_s))


def _calls(case: Case) -> Iterator[tuple[OverdueStep, bool]]:
    """Yield each unbroken stretch for which a step was due, and whether its timer ran out."""
    standing: dict[str, OverdueStep] = {}
    for state, time_s, wanted in _reviews(case):
        for name, call in list(standing.items()):
            if name not in wanted or _next(state, name) != call.nth:
                yield replace(standing.pop(name), until_s=time_s), time_s > state.clock_s
        for name, cue in wanted.items():
            timer_s = time_s - cue.trigger.time_s if cue.trigger else 0
            late_s = time_s + max(LATE_S, LATE_SHARE * timer_s) + (cue.treatment.preparation_s or 0)
            standing.setdefault(
                name, OverdueStep(name, _next(state, name), cue.why, time_s, late_s)
            )
    for call in standing.values():
        yield replace(call, until_s=case.end_s), False


def _next(state: Procedure, concept: str) -> int:
    return len(state.patient.done.get(concept, ())) + 1


def _reviews(case: Case) -> Iterator[tuple[Procedure, float, dict[str, Cue]]]:
    """Yield what is due and safe after each fact, and at each deadline before the next."""
    scenario = _due_timers_of(case.scenario)
    ends = [*(fact.time_s for fact in case.facts), case.end_s]
    for known, end_s in zip(case.states, ends, strict=True):
        state, time_s = replace(known, scenario=scenario), known.clock_s
        while time_s < end_s:
            clock = Clock(time_s)
            safe = [cue for cue in cues(state, clock) if not blocked_by(cue, state, clock)]
            yield state, time_s, {cue.concept: cue for cue in reversed(safe)}
            time_s = clock.next_s


def _due_timers_of(scenario: Scenario) -> Scenario:
    due = (timer for timer in scenario.timers if timer.due_s is not None)
    timers = tuple(timer.model_copy(update={"prepare_s": None}) for timer in due)
    return scenario.model_copy(update={"timers": timers})
