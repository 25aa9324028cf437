"""A session along its clock: the list of moments, and the lanes of the chart above it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from forecue.debrief.analysis import Debrief
from forecue.debrief.wording import OPPOSITES, PHASES, capital, clock
from forecue.procedure.summary import Action, Advisory
from forecue.stats.lead_times import prompts_of

MOST_LANES = 9
_MOST_TICKS = 10
_TICK_STEPS_S = 10, 30, 60, 120, 300, 600, 1200, 1800, 3600, 3 * 3600, 24 * 3600
# The safety rules whose names alone would mislead.
_RULES = {
    "shock_needs_shockable_rhythm": "A shock needs a shockable rhythm, checked after a full cycle",
    "nothing_is_due_twice": "It was ordered or may have been given, or the microphone was deaf",
    "check_was_not_understood": "The result of a pulse or rhythm check was not understood",
    "nothing_the_patient_reacts_to": "The patient is allergic to it",
}

Kind = Literal["done", "finding", "ordered", "prepare", "due", "rhythm", "deaf"]


@dataclass(frozen=True, slots=True)
class Moment:
    kind: Kind
    time_s: float
    text: str
    detail: str = ""
    until_s: float | None = None
    concept: str | None = None
    action: Action | None = None  # the line that a correction would change
    phase: str = ""


@dataclass(frozen=True, slots=True)
class Mark:
    """A moment on a lane, placed in per cent of the session."""

    row: int  # in the list of moments
    moment: Moment
    left: float
    width: float | None


@dataclass(frozen=True, slots=True)
class Lane:
    label: str
    marks: list[Mark] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Timeline:
    moments: Sequence[Moment]
    lanes: Sequence[Lane]
    ticks: Sequence[tuple[float, str]]
    length_s: float


@dataclass(frozen=True, slots=True)
class Lead:
    label: str
    advised: int
    followed: int
    mean_s: float | None


@dataclass(frozen=True, slots=True)
class Withheld:
    label: str
    rule: str
    first_s: float
    times: int


@dataclass(frozen=True, slots=True)
class Change:
    """What the instructor made of one line. An added one was never ``heard``."""

    text: str
    heard: Action | None
    corrected: Action | None


def changes(heard: Sequence[Action], corrected: Sequence[Action]) -> list[Change]:
    before, after = ({each.line: each for each in own} for own in (heard, corrected))
    found = []
    for line, latest in sorted((before | after).items(), key=lambda each: each[1].time_s):
        was, now = before.get(line), after.get(line)
        if was is None:
            found.append(Change(f"Added: {_told(latest)}", None, now))
        elif now is None and not any(_closes(each, was) for each in corrected):
            found.append(Change(f"Removed: {_told(was)}", was, None))
        elif now and _told(now) != _told(was):
            found.append(Change(f"{capital(_told(now))}. Heard as: {_told(was)}", was, now))
    return found


def _closes(action: Action, order: Action) -> bool:
    same = (action.concept, action.ordered_s) == (order.concept, order.time_s)
    return same and order.status == "ordered"


def _told(action: Action) -> str:
    how = "unsure" if action.unsure else action.status if action.status == "ordered" else None
    what = " ".join(filter(None, (action.label, str(action.dose or ""), how)))
    return f"{what} at {clock(action.time_s)}"


def timeline(debrief: Debrief) -> Timeline:
    moments = sorted(_moments(debrief), key=lambda moment: moment.time_s)
    length_s = max(debrief.case.end_s, debrief.summary.duration_s, 1)
    step_s = next(step for step in _TICK_STEPS_S if length_s / step <= _MOST_TICKS)
    times = range(0, int(0.97 * length_s) + 1, step_s)  # a last label would be cut off
    ticks = [(round(100 * time_s / length_s, 3), clock(time_s)) for time_s in times]
    return Timeline(moments, _lanes(debrief, moments, length_s), ticks, length_s)


def leads(debrief: Debrief) -> list[Lead]:
    times: dict[str, list[float | None]] = defaultdict(list)
    for prompt in prompts_of(a for a in debrief.summary.advisories if a.kind != "risk"):
        times[prompt.concept].append(prompt.lead_s)
    rows = []
    for concept, own in times.items():
        met = [lead_s for lead_s in own if lead_s is not None]
        label = capital(debrief.case.label(concept))
        rows.append(Lead(label, len(own), len(met), fmean(met) if met else None))
    return rows


def withheld(debrief: Debrief) -> list[Withheld]:
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    for each in debrief.summary.withheld:
        times[each.concept, each.rule].append(each.time_s)
    return [
        Withheld(capital(debrief.case.label(concept)), _worded(rule), own[0], len(own))
        for (concept, rule), own in times.items()
    ]


def _worded(rule: str) -> str:
    plain = rule if rule.startswith("pack:") else rule.replace("_", " ")
    return _RULES.get(rule, capital(plain))


def _moments(debrief: Debrief) -> Iterator[Moment]:
    case = debrief.case
    allergies = {(a.concept, a.time_s, a.status) for a in case.states[0].allergies}
    for action in debrief.summary.actions:
        finding = case.scenario.concept(action.concept).kind == "finding"
        text = capital(f"{action.label} {action.dose or ''}".strip())
        kind: Kind = "finding" if finding else "ordered" if action.status == "ordered" else "done"
        if (action.concept, action.time_s, action.status) in allergies:
            kind, text = "finding", f"Allergy: {action.label}"
        elif action.status == "negated" and finding:
            text = OPPOSITES.get(action.concept, f"Absent: {action.label}")
        elif action.status != "done" and kind != "ordered":
            continue
        yield Moment(kind, action.time_s, text, action.evidence, None, action.concept, action)
    for span in case.spans if case.arrests else ():
        text = "No arrest heard" if span.phase == "pulse" else capital(PHASES[span.phase])
        lasted = f"For {clock(span.end_s - span.start_s)}"
        yield Moment("rhythm", span.start_s, text, lasted, span.end_s, phase=span.phase)
    for each in debrief.summary.advisories:
        if each.kind != "risk":
            until_s = case.end_s if each.until_s is None else each.until_s
            yield Moment(each.kind, each.time_s, each.text, _fate(each), until_s, each.concept)
    for gap in case.deaf:
        lasted = f"Nothing could be heard for {clock(gap.end_s - gap.start_s)}"
        yield Moment("deaf", gap.start_s, f"Microphone {gap.cause}", lasted, gap.end_s)


def _fate(advisory: Advisory) -> str:
    parts = [f"{capital(advisory.source)}: {advisory.why}"]
    if advisory.answer:
        parts.append(f"{capital(advisory.answer)} by the instructor")
    if advisory.lead_s is not None:
        parts.append(f"Followed after {clock(advisory.lead_s)}")
    elif advisory.until_s is not None:
        parts.append(f"Withdrawn at {clock(advisory.until_s)}")
    return ". ".join(parts) + "."


def _lanes(debrief: Debrief, moments: Sequence[Moment], length_s: float) -> list[Lane]:
    """Give a lane to each drug and to what was advised or done most. The rest share one."""
    scenario = debrief.scenario
    treated = {treatment.concept for treatment in scenario.treatments}
    counts = Counter(m.concept for m in moments if m.concept and m.kind != "finding")
    drugs = {name for name in counts if scenario.concept(name).kind == "drug"}
    ranked = sorted(
        (name for name in counts if name in treated | drugs or not treated),
        key=lambda name: (name not in drugs | {"shock"}, -counts[name]),
    )
    own = {n: Lane(capital(scenario.concept(n).label)) for n in counts if n in ranked[:MOST_LANES]}
    shared = {
        "rhythm": Lane("Rhythm"),
        "deaf": Lane("Microphone deaf"),
        "finding": Lane("Findings"),
    }
    others = Lane("Other steps")
    for row, moment in enumerate(moments):
        lane = shared.get(moment.kind) or own.get(moment.concept or "", others)
        left = round(100 * moment.time_s / length_s, 3)
        width = None
        if moment.until_s is not None:
            width = round(max(100 * (moment.until_s - moment.time_s) / length_s, 0.2), 3)
        lane.marks.append(Mark(row, moment, left, width))
    lanes = [*shared.values(), *own.values(), others]
    for lane in lanes:
        lane.marks.sort(key=lambda mark: mark.width is None)  # dots lie on top of bars
    return [lane for lane in lanes if lane.marks]
