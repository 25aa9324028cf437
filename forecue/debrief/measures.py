"""Times against the guideline: to the first compression, shock and dose, and between doses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Literal

from forecue.debrief.case import Act, Case, Span
from forecue.debrief.overdue_steps import Call
from forecue.debrief.wording import capital, clock
from forecue.procedure.safety import DRUG_INTERVAL_S, IM_INTERVAL_S, SHOCKS_BEFORE_ADRENALINE
from forecue.procedure.scenario import Phase

COMPRESSIONS_S = 60
FIRST_SHOCK_S = 120
FIRST_ADRENALINE_S = 300
LONGEST_ARREST_INTERVAL_S = 300
SLACK_S = 15  # a dose is timed by the words around it, so an interval is only this exact

# "unknown": it cannot be timed, or the microphone was deaf while it was awaited.
Verdict = Literal["met", "late", "early", "not_heard", "unknown"]


@dataclass(frozen=True, slots=True)
class Measure:
    concept: str
    title: str
    since: str  # what it is timed from
    from_s: float
    act: Act | None
    target: str
    verdict: Verdict
    by_timer: bool = False  # judged by the pack's timer, where the guideline sets no time

    @property
    def seconds(self) -> float | None:
        return self.act.time_s - self.from_s if self.act else None


def first_times(case: Case, late: Sequence[Call]) -> list[Measure]:
    measures = list(_first_doses(case, late))
    for number, arrest in enumerate(case.arrests, 1):
        measures += _of_arrest(
            case, arrest, f", arrest\N{NO-BREAK SPACE}{number}" if number > 1 else "", late
        )
    return sorted(measures, key=lambda measure: measure.from_s + (measure.seconds or 0))


def _of_arrest(
    case: Case, arrest: Sequence[Span], suffix: str, late: Sequence[Call]
) -> Iterator[Measure]:
    start_s, end_s = arrest[0].start_s, arrest[-1].end_s

    def first(concept: str) -> Act | None:
        # The act that begins an arrest belongs to it; a dose just before it does not.
        acts = (a for a in case.acts.get(concept, ()) if start_s <= a.time_s <= end_s)
        return next((a for a in acts if concept != "adrenaline" or a.before.in_arrest), None)

    def timed(concept: str, name: str, since: str, span: Span, limit_s: int) -> Iterator[Measure]:
        act = first(concept)
        if act is None and span.end_s - span.start_s <= limit_s:
            return  # the need passed, or the session ended, within the target
        if act and not act.before.in_arrest and act.time_s == start_s:
            return  # it was itself the first sign of the arrest
        verdict = _verdict(case, span.start_s, act, limit_s)
        title, target = f"Time to {name}{suffix}", f"within {clock(limit_s)}"
        yield Measure(concept, title, since, span.start_s, act, target, verdict)

    whole = Span("arrest", start_s, end_s)
    yield from timed("compressions", "compressions", "the arrest", whole, COMPRESSIONS_S)

    shock, dose = first("shock"), first("adrenaline")
    if span := _awaiting(arrest, "shockable", shock):
        yield from timed("shock", "first shock", "the shockable rhythm", span, FIRST_SHOCK_S)
    elif shock:  # nobody named the rhythm before it
        yield from timed("shock", "first shock", "the arrest", whole, FIRST_SHOCK_S)

    if span := _awaiting(arrest, "non_shockable", dose):
        since = "the non-shockable rhythm"
        yield from timed("adrenaline", "adrenaline", since, span, FIRST_ADRENALINE_S)
        return
    calls = [c for c in late if c.concept == "adrenaline" and start_s <= c.due_s <= end_s]
    call = next((c for c in calls if dose is None or c.nth == dose.nth), None)
    if dose or call:
        shocks = SHOCKS_BEFORE_ADRENALINE[case.scenario.guideline]
        verdict = _verdict(case, call.due_s, dose, call.grace_s) if call else "met"
        if dose and dose.before.phase == "arrest":
            verdict = "unknown"
        elif dose and dose.before.counts.get("shock", 0) < shocks:
            excused = case.dosed_in_arrest_before(dose) or case.was_deaf(start_s, dose.time_s)
            verdict = "unknown" if excused else "early"
        title, target = f"Time to adrenaline{suffix}", f"after shock {shocks} if shockable"
        yield Measure("adrenaline", title, "the arrest", start_s, dose, target, verdict, True)


def _awaiting(arrest: Sequence[Span], phase: Phase, act: Act | None) -> Span | None:
    """Return when this rhythm began to wait for an act or, with none, its longest stretch."""
    spans = [span for span in arrest if span.phase == phase]
    if act is None:
        return max(spans, key=lambda span: span.end_s - span.start_s, default=None)
    earlier = [span for span in spans if span.start_s <= act.time_s]
    in_it = act.before.phase == phase or not act.before.in_arrest
    return earlier[0] if earlier and in_it else None


def _verdict(case: Case, from_s: float, act: Act | None, limit_s: float) -> Verdict:
    if act is None:
        return "not_heard"
    if act.time_s - from_s <= limit_s:
        return "met"
    return "unknown" if case.was_deaf(from_s, from_s + limit_s) else "late"


def _first_doses(case: Case, late: Sequence[Call]) -> Iterator[Measure]:
    """Time each drug of a patient with a pulse. Here only the pack's timers set a limit."""
    timers = [
        timer
        for timer in case.scenario.timers
        if timer.due_s is not None and "pulse" in timer.during and not timer.at_least
        if case.scenario.concept(timer.advise).kind == "drug" and timer.advise not in timer.after
    ]
    for drug in dict.fromkeys(timer.advise for timer in timers):
        sign = case.first(name for t in timers if t.advise == drug for name in t.after)
        acts = filter(None, (case.act(drug), case.instead_of(drug)))
        act = min((a for a in acts if not a.before.in_arrest), key=lambda a: a.time_s, default=None)
        call = next((call for call in late if (call.concept, call.nth) == (drug, 1)), None)
        if sign and not sign.before.in_arrest and (sign.time_s <= act.time_s if act else call):
            given = act.action.concept if act else drug
            verdict = _verdict(case, call.due_s, act, call.grace_s) if call else "met"
            yield Measure(
                given,
                f"Time to {case.label(given)}" + (" with a pulse" if case.arrests else ""),
                f"the first sign ({case.label(sign.action.concept)})",
                sign.time_s,
                act,
                "the pack's timer" if given == drug else "not set",
                verdict if given == drug else "unknown",
                by_timer=True,
            )


def intervals(case: Case) -> list[Measure]:
    """Time each repeated dose for which the guideline or the pack gives an interval."""
    drugs = (name for name in case.acts if case.scenario.concept(name).kind == "drug")
    measures = []
    for earlier, act in (pair for drug in drugs for pair in pairwise(case.acts[drug])):
        least_s, most_s = _limits(case, earlier, act)
        if not least_s:
            continue
        gap_s, name = act.time_s - earlier.time_s, act.action.concept
        verdict: Verdict = "early" if gap_s < least_s - SLACK_S else "met"
        if gap_s > most_s + SLACK_S:
            verdict = "unknown" if case.was_deaf(earlier.time_s, act.time_s) else "late"
        target = f"at least {clock(least_s)}"
        if most_s < inf:
            target = f"{clock(least_s)} to {clock(most_s)}"
        title, since = f"{capital(case.label(name))}, dose {act.nth}", f"dose {earlier.nth}"
        measures.append(Measure(name, title, since, earlier.time_s, act, target, verdict))
    return sorted(measures, key=lambda measure: measure.from_s)


def _limits(case: Case, earlier: Act, act: Act) -> tuple[float, float]:
    """With a pulse, a repeat waits on the patient's signs, so no interval is too long."""
    name, then, now = act.action.concept, earlier.before, act.before
    if (then.in_arrest, then.arrest_began) != (now.in_arrest, now.arrest_began):
        return 0, inf  # they treat different things
    if name == "adrenaline" and now.in_arrest:
        return DRUG_INTERVAL_S, LONGEST_ARREST_INTERVAL_S
    if name == "adrenaline":
        routes = {each.action.dose.route for each in (earlier, act) if each.action.dose}
        return (IM_INTERVAL_S if routes <= {"IM", None} else 0), inf  # IV doses are titrated
    if name == "atropine":
        return DRUG_INTERVAL_S, inf
    # A pack's interval for a fluid only spaces its advice: a second bag may follow at once.
    own = (t for t in case.scenario.treatments if t.concept == name and now.phase in t.during)
    spaced = (t.interval_s for t in own if not (t.dose and t.dose.unit in ("mL", "L")))
    return min(spaced, default=0), inf
