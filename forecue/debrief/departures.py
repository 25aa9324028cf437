"""Steps that broke a rule, or were given in another dose. The evaluator of advice judges them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product

from forecue.debrief.case import Act, Case
from forecue.procedure.dosing import may_be_a_volume, misdosed
from forecue.procedure.recording import ECHO_S
from forecue.procedure.safety import Breach, breaches
from forecue.procedure.scenario import Stage
from forecue.procedure.speakers import is_outsider

_LOOK_BACK_S = 600  # five cycles of CPR, the longest that a step waits for another


@dataclass(frozen=True, slots=True)
class Departure:
    act: Act
    breach: Breach


def departures(case: Case) -> list[Departure]:
    steps = (
        acts for name, acts in case.acts.items() if case.scenario.concept(name).kind != "finding"
    )
    found = [
        Departure(act, each) for acts in steps for act in acts for each in _broken_by(case, act)
    ]
    if case.scenario.ordered:
        found += _off_course(case)
    return sorted(found, key=lambda departure: departure.act.time_s)


def _broken_by(case: Case, act: Act) -> Iterator[Breach]:
    """Yield the gravest breach of each verdict."""
    step = case.step(act)
    # What would justify a step may have gone unheard.
    deaf = case.was_deaf(act.time_s - _LOOK_BACK_S, act.time_s)
    bare = act.action.guessed in ("unit", "drug")
    found = [
        replace(each, certain=each.certain and _was_plainly_heard(act, each, deaf))
        for each in filter(None, (misdosed(step), *breaches(step)))
        if not (deaf and each.verdict == "order")
        if not (each.verdict == "dose" and bare and may_be_a_volume(step))
    ]
    for verdict in dict.fromkeys(each.verdict for each in found):
        alike = (each for each in found if each.verdict == verdict)
        yield max(alike, key=lambda each: (each.certain, each.critical))


def _was_plainly_heard(act: Act, breach: Breach, deaf: bool) -> bool:
    action = act.action
    if is_outsider(action.speaker) and action.ordered_s is None:
        return False
    if breach.verdict == "dose":
        plain = (None, "unit") if act.state.size.group == "adult" else (None,)
        return action.is_sure and action.guessed in plain
    if breach.verdict == "early" and action.spoken:
        # One dose that was spoken of twice looks just the same, unless it had its own order.
        last = act.before.last(action.concept)
        ordered = last and (action.ordered_s or 0) > last.time_s + ECHO_S
        return action.is_sure and bool(ordered or action.note == "another" or action.nth)
    return action.is_sure and not deaf


def _off_course(case: Case) -> Iterator[Departure]:
    """Blame the fewest steps: one that comes last does not put all the others out of order."""
    course = case.scenario.course
    steps = {
        name: act
        for name, times in Counter(course.concepts()).items()
        if times == 1 and case.scenario.concept(name).kind != "finding" and (act := case.act(name))
    }
    swapped = [
        (first, second)
        for first, second in _precedences(course, set(steps))
        if steps[second].time_s < steps[first].time_s
    ]
    while swapped:
        [(name, _)] = Counter(name for pair in swapped for name in pair[::-1]).most_common(1)
        first, second = next(pair for pair in swapped if name in pair)
        place = f"before {case.label(second)}" if name == first else f"after {case.label(first)}"
        yield Departure(
            steps[name],
            Breach("ordered", f"the pack's course puts it {place}", "order", certain=False),
        )
        swapped = [pair for pair in swapped if name not in pair]


def _precedences(stage: Stage, among: set[str]) -> Iterator[tuple[str, str]]:
    parts = []
    for step in stage.steps:
        if isinstance(step, Stage):
            yield from _precedences(step, among)
        names = step.concepts() if isinstance(step, Stage) else [step]
        parts.append([name for name in names if name in among])
    if stage.order == "fixed":
        for earlier, later in combinations(filter(None, parts), 2):
            yield from product(earlier, later)
