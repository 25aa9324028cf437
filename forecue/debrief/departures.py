"""Steps that were heard out of order, against their indication, or in another dose."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal

from forecue.debrief.case import Act, Case
from forecue.procedure.patient import SHOCKABLE
from forecue.procedure.safety import SHOCKS_BEFORE_ADRENALINE
from forecue.procedure.scenario import Ban, Item, Stage
from forecue.procedure.values import Dose

_MILLIGRAMS = {"g": 1000, "mg": 1, "micrograms": 0.001}
_AMOUNT = re.compile(r"(?<![\d.,])(\d+(?:\.\d+)?)(?:-(\d+(?:\.\d+)?))? (g|mg|micrograms)\b(?!/)")
_ROUTE = re.compile(r"\b(IV|IO|IM)\b")
_ADJUNCTS = "steroid", "antihistamine", "salbutamol"
_SHOCKS_BEFORE_AMIODARONE = {1: 3, 2: 5}  # by its dose
_LOOK_BACK_S = 600  # five cycles of CPR, the longest that a step waits for another


@dataclass(frozen=True, slots=True)
class Departure:
    kind: Literal["order", "indication", "dose"]
    act: Act
    why: str


def departures(case: Case) -> list[Departure]:
    found = []
    for act in (act for acts in case.acts.values() for act in acts):
        # What would justify a step may have gone unheard.
        if not case.was_deaf(act.time_s - _LOOK_BACK_S, act.time_s):
            if why := _too_early(case, act):
                found.append(Departure("order", act, why))
            if why := _not_indicated(case, act):
                found.append(Departure("indication", act, why))
        if why := _wrong_dose(case, act):
            found.append(Departure("dose", act, why))
    # A bundled course only shapes the model: its guideline's order is in the rules here.
    if not case.scenario.bundled:
        found += _off_course(case)
    return sorted(found, key=lambda departure: departure.act.time_s)


def _too_early(case: Case, act: Act) -> str | None:
    name, patient, scenario = act.action.concept, act.before, case.scenario
    shocks, needed = patient.counts.get("shock", 0), 0
    if name == "adrenaline" and not case.dosed_in_arrest_before(act):
        needed = SHOCKS_BEFORE_ADRENALINE[scenario.guideline]
    elif name == "amiodarone":
        needed = _SHOCKS_BEFORE_AMIODARONE.get(act.nth, 0)
        if patient.arrest_ended:  # in recurrent VF, the earlier arrest's shocks count too
            shocks = max(shocks, len(patient.done.get("shock", ())))
    if patient.phase == "shockable" and shocks < needed:
        return f"It is due after shock {needed}, and {shocks or 'none'} had been heard."
    anaphylaxis = scenario.diagnosis == "anaphylaxis" or patient.has("anaphylaxis")
    if name in _ADJUNCTS and anaphylaxis and "adrenaline" not in patient.done:
        return "Adrenaline comes first in anaphylaxis, and none had been heard."
    unaided = not {"bag_mask", "rescue_breaths", "intubation"} & patient.done.keys()
    if name == "naloxone" and act.nth == 1 and unaided and patient.has("apnoea", "slow_breathing"):
        return "Ventilation comes first, and none had been heard."
    return next((f"The pack says: {ban.why}." for ban in _broken(case, act) if ban.before), None)


def _not_indicated(case: Case, act: Act) -> str | None:
    name, patient, known = act.action.concept, act.before, case.states[0]
    if name in known.allergens:
        return "The patient is allergic to it."
    if name in ("shock", "amiodarone") and patient.phase == "non_shockable":
        return "The last rhythm heard was not shockable."
    if name == "shock" and not patient.in_arrest:
        rhythm, pulse = patient.last(*SHOCKABLE), patient.last("rosc", "bradycardia")
        if pulse and (rhythm is None or rhythm.position < pulse.position):
            return "The patient was last heard to have a pulse, and no shockable rhythm."
    if name in ("atropine", "pacing") and patient.phase in ("shockable", "non_shockable"):
        return "It has no routine place in cardiac arrest."
    if name == "atropine" and patient.has("transplant"):
        return "It is avoided after a heart transplant."
    bans = (ban for ban in _broken(case, act) if not ban.before)
    return next((f"The pack says: {ban.why}." for ban in bans), None)


def _broken(case: Case, act: Act) -> Iterator[Ban]:
    patient = act.before
    for ban in case.scenario.never:
        holds = patient.phase in ban.during and (not ban.finding or patient.has(ban.finding))
        if ban.concept == act.action.concept and holds and ban.before not in patient.done:
            yield ban


def _wrong_dose(case: Case, act: Act) -> str | None:
    name, dose = act.action.concept, act.action.dose
    if dose is None:
        return None
    if name == "adrenaline" and not act.before.in_arrest and (_in_milligrams(dose) or 0) >= 1:
        return f"Heard as {dose} outside an arrest. 1 mg is the dose for cardiac arrest."
    for item in case.scenario.checklist:
        if (item.concept, item.nth) == (name, act.nth) and _misdosed(case, item, act, dose):
            return f"Heard as {dose}, where the checklist says “{item.text}”."
    return None


def _misdosed(case: Case, item: Item, act: Act, dose: Dose) -> bool:
    """The item's own words give the range. A part of the dose that went unspoken is not wrong."""
    own = (t for t in case.scenario.treatments if t.concept == item.concept)
    if any(t.dose and act.before.phase in t.during and _agrees(dose, t.dose) for t in own):
        return False
    allowed = _routes(item.text)
    if allowed and dose.route and not allowed & _routes(dose.route):
        # Another route has another dose, as nasal naloxone does. Only adrenaline's is a danger.
        return item.concept == "adrenaline"
    amount, given = _AMOUNT.search(item.text), _in_milligrams(dose)
    if amount is None or given is None:
        return False
    low, high = (float(end or amount[1]) * _MILLIGRAMS[amount[3]] for end in amount.group(1, 2))
    return not round(low, 6) <= given <= round(high, 6)


def _routes(text: str) -> set[str]:
    return {route.replace("IO", "IV") for route in _ROUTE.findall(text)}


def _agrees(heard: Dose, wanted: Dose) -> bool:
    same_route = heard.route is None or heard.route == wanted.route
    same_route |= bool(_routes(heard.route or "") & _routes(wanted.route or ""))
    return same_route and _in_milligrams(heard) in (None, _in_milligrams(wanted))


def _in_milligrams(dose: Dose) -> float | None:
    if dose.amount is None or dose.unit not in _MILLIGRAMS:
        return None
    return round(dose.amount * _MILLIGRAMS[dose.unit or ""], 6)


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
        yield Departure("order", steps[name], f"The pack's course puts it {place}.")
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
