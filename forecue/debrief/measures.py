"""Times against the guideline: to the first compression, shock and dose, and between doses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Literal

from forecue.debrief.case import Act, Case, Span
from forecue.debrief.overdue_steps import OverdueStep
from forecue.debrief.wording import PHASES, capital, clock
from forecue.procedure.medicine import ARREST, KeyTime, Phase
from forecue.procedure.safety import SLACK_S, interval_rules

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


def first_times(case: Case, late: Sequence[OverdueStep]) -> list[Measure]:
    key_times = [each for each in case.scenario.key_times if not each.during]
    measures = [measure for each in key_times for measure in _from_a_sign(case, each)]
    timed = {name for each in key_times for name in (each.concept, *each.instead)}
    measures += (each for each in _first_doses(case, late) if each.concept not in timed)
    for number, arrest in enumerate(case.arrests, 1):
        measures += _of_arrest(
            case, arrest, f", arrest\N{NO-BREAK SPACE}{number}" if number > 1 else "", late
        )
    return sorted(measures, key=lambda measure: measure.from_s + (measure.seconds or 0))


def _from_a_sign(case: Case, key_time: KeyTime) -> Iterator[Measure]:
    sign = case.first(key_time.after)
    if key_time.after and sign is None:
        return
    from_s = max(sign.time_s if sign else 0, case.start_s)
    act, limit_s = case.first((key_time.concept, *key_time.instead)), key_time.within_s
    if act and act.time_s < from_s:
        return  # the team acted before anyone named the sign
    if act or (limit_s is not None and case.end_s - from_s > limit_s):
        since = f"the first sign ({case.label(sign.action.concept)})" if sign else "the start"
        yield _measure(case, key_time, "", since, from_s, act)


def _measure(
    case: Case, key_time: KeyTime, suffix: str, since: str, from_s: float, act: Act | None
) -> Measure:
    title, limit_s = key_time.title or case.label(key_time.concept), key_time.within_s
    target = "not set" if limit_s is None else f"within {clock(limit_s)}"
    verdict = "unknown" if limit_s is None else _verdict(case, from_s, act, limit_s)
    concept = act.action.concept if act else key_time.concept
    return Measure(concept, f"Time to {title}{suffix}", since, from_s, act, target, verdict)


def _of_arrest(
    case: Case, arrest: Sequence[Span], suffix: str, late: Sequence[OverdueStep]
) -> Iterator[Measure]:
    scenario, whole = case.scenario, Span("arrest", arrest[0].start_s, arrest[-1].end_s)
    assert scenario.medicine is not None
    for key_time in (*scenario.medicine.arrest_times, *(k for k in scenario.key_times if k.during)):
        name, phase = key_time.concept, key_time.during[0]
        is_drug = scenario.concept(name).kind == "drug"
        # The act that begins an arrest belongs to it; a dose just before it does not.
        acts = (a for a in case.acts.get(name, ()) if whole.start_s <= a.time_s <= whole.end_s)
        act = next((each for each in acts if each.before.in_arrest or not is_drug), None)
        span = whole if set(ARREST) <= set(key_time.during) else _awaiting(arrest, phase, act)
        if span is None and is_drug:
            yield from _after_shocks(case, name, act, whole, suffix, late)
        elif span := span or (whole if act else None):  # nobody named the rhythm before it
            first_sign = act and not act.before.in_arrest and act.time_s == whole.start_s
            in_time = act is None and span.end_s - span.start_s <= (key_time.within_s or inf)
            if not (first_sign or in_time):
                since = "the arrest" if span is whole else f"the {PHASES[span.phase]}"
                yield _measure(case, key_time, suffix, since, span.start_s, act)


def _after_shocks(
    case: Case, drug: str, dose: Act | None, arrest: Span, suffix: str, late: Sequence[OverdueStep]
) -> Iterator[Measure]:
    """In a shockable rhythm a drug waits for a count of shocks, and then the pack's timer runs."""
    steps = (s for s in late if s.concept == drug and arrest.start_s <= s.due_s <= arrest.end_s)
    step = next((each for each in steps if dose is None or each.nth == dose.nth), None)
    if dose or step:
        shocks = case.scenario.shocks_before(drug)
        verdict = _verdict(case, step.due_s, dose, step.grace_s) if step else "met"
        if dose and dose.before.phase == "arrest":
            verdict = "unknown"
        elif dose and dose.before.counts.get("shock", 0) < shocks:
            excused = case.dosed_in_arrest_before(dose) or case.was_deaf(
                arrest.start_s, dose.time_s
            )
            verdict = "unknown" if excused else "early"
        title, target = f"Time to {case.label(drug)}{suffix}", f"after shock {shocks} if shockable"
        yield Measure(drug, title, "the arrest", arrest.start_s, dose, target, verdict, True)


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


def _first_doses(case: Case, late: Sequence[OverdueStep]) -> Iterator[Measure]:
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
        then, now = earlier.before, act.before
        rules = interval_rules(case.step(act))
        if not rules or (then.in_arrest, then.arrest_began) != (now.in_arrest, now.arrest_began):
            continue  # an arrest came between, so they treat different things
        least_s = max(rule.interval_s for rule in rules)
        most_s = min(rule.longest_s or inf for rule in rules)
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
