"""The safety rules. Every cue passes all of them before it is shown, and for as long as it stands.

A pack can add rules (``never``, ``interval_s``) and cannot remove these. No clinician has reviewed
them. A rule returns true to block.
"""

from collections.abc import Callable
from dataclasses import dataclass

from forecue.procedure.cues import Clock, Cue
from forecue.procedure.patient import SHOCKABLE, Patient
from forecue.procedure.state import ORDER_GRACE_S, Procedure
from forecue.procedure.values import Dose

CYCLE_S = 120
DRUG_INTERVAL_S = 180
IM_INTERVAL_S = 300
LEAD_S = 90  # how long before an action is allowed it may be prepared
FRESH_RHYTHM_S = 90  # a rhythm stated sooner after a shock is not the end-of-cycle check
PRECHARGE_S = 30
SHOCKS_BEFORE_ADRENALINE = {"aha": 2, "erc": 3}
MAX_ATROPINE_MG = 3
MAX_ADRENALINE_WITH_PULSE_MG = 0.1
_MG_PER_UNIT = {"g": 1000, "mg": 1, "micrograms": 0.001}


@dataclass(frozen=True, slots=True)
class Case:
    """One cue, in the situation that it would be shown in."""

    cue: Cue
    state: Procedure
    clock: Clock

    @property
    def patient(self) -> Patient:
        return self.state.patient

    @property
    def dose(self) -> Dose:
        return self.cue.treatment.dose or Dose()

    @property
    def due(self) -> bool:
        return self.cue.kind == "due"

    @property
    def dosed(self) -> bool:
        return self.cue.treatment.dose is not None or self.of("shock", "defib_charge")

    def of(self, *concepts: str) -> bool:
        return self.cue.concept in concepts

    def suspects(self, *findings: str) -> bool:
        return self.state.scenario.diagnosis in findings or self.patient.has(*findings)

    def given(self, concept: str) -> list[tuple[float, Dose | None]]:
        """List the doses given, with those that may have been: told of, or only ordered."""
        doses = [(fact.time_s, fact.action.dose) for fact in self.patient.done.get(concept, ())]
        if told := self.state.earlier.get(concept):
            doses.append((told.time_s - (told.ago_s or 0), told.dose))
        for order in (*self.state.lapsed, *self.state.orders.values()):
            by_s = order.latest.time_s + ORDER_GRACE_S
            # "Prepare" does no harm while a slow order is carried out, so it waits longer.
            patience_s = by_s if self.due else by_s + ORDER_GRACE_S
            if order.first.concept == concept and not self.clock.before(patience_s):
                doses.append((by_s, order.latest.dose))
        return doses

    def too_soon(self, concept: str, interval_s: float) -> bool:
        """Whether the interval since the last dose still forbids giving, or even preparing."""
        times = [time_s for time_s, _ in self.given(concept)]
        wait_s = interval_s if self.due else interval_s - LEAD_S
        return bool(times) and self.clock.before(max(times) + wait_s)

    def too_few_shocks(self, needed: int) -> bool:
        """Whether the shock count forbids it. One shock short, it may be drawn up."""
        return self.patient.counts.get("shock", 0) < (needed if self.due else needed - 1)


RULES: dict[str, Callable[[Case], bool]] = {}


def _rule(check: Callable[[Case], bool]) -> Callable[[Case], bool]:
    RULES[check.__name__] = check
    return check


def blocked_by(cue: Cue, state: Procedure, clock: Clock) -> str | None:
    """Return the name of the first rule that the cue breaks."""
    case = Case(cue, state, clock)
    for name, check in RULES.items():
        if check(case):
            return name
    return _banned_by_pack(case)


@_rule
def shock_needs_shockable_rhythm(case: Case) -> bool:
    if not case.of("shock", "defib_charge"):
        return False
    patient = case.patient
    shock, charge = (patient.last_since_pulse(name) for name in ("shock", "defib_charge"))
    rhythm = patient.last(*SHOCKABLE)
    same_arrest = shock or "shock" not in patient.done
    if patient.phase != "shockable" or (same_arrest and case.too_soon("shock", CYCLE_S)):
        return True
    if not case.due:
        return False
    if rhythm is None or (shock and rhythm.time_s < shock.time_s + FRESH_RHYTHM_S):
        return True
    if charge is None or (shock and charge.position < shock.position):
        return False
    # It is charged: for a shock about to be given or gone unheard, or ahead of the rhythm check.
    ahead = charge.position < rhythm.position and rhythm.time_s - charge.time_s <= PRECHARGE_S
    after_its_cycle = rhythm.time_s >= charge.time_s + FRESH_RHYTHM_S
    return not (after_its_cycle or (shock and ahead))


@_rule
def arrest_adrenaline_needs_arrest(case: Case) -> bool:
    if not case.of("adrenaline", "adrenaline_infusion") or case.patient.in_arrest:
        return False
    limit_mg = 0.5 if case.dose.route == "IM" else MAX_ADRENALINE_WITH_PULSE_MG
    return case.patient.phase == "rosc" or _milligrams(case.dose, unknown=1) > limit_mg


@_rule
def drug_needs_dose_unit_and_route(case: Case) -> bool:
    is_drug = case.state.scenario.concept(case.cue.concept).kind == "drug"
    return is_drug and not case.cue.treatment.fully_dosed


@_rule
def adrenaline_waits_for_shocks(case: Case) -> bool:
    if not case.of("adrenaline") or case.patient.phase not in ("arrest", "shockable"):
        return False
    if case.patient.phase == "arrest":
        return case.due  # the unknown rhythm may be VF
    if not case.due and "adrenaline" in case.patient.counts:
        return False  # begun in another rhythm; the interval says when to draw up the next
    return case.too_few_shocks(SHOCKS_BEFORE_ADRENALINE[case.state.scenario.guideline])


@_rule
def adrenaline_keeps_its_interval(case: Case) -> bool:
    if not case.of("adrenaline"):
        return False
    if not case.patient.in_arrest:
        return case.too_soon("adrenaline", IM_INTERVAL_S)
    first_of_arrest = "adrenaline" not in case.patient.counts
    if first_of_arrest and not case.due and "adrenaline" not in case.state.orders:
        return False
    return case.too_soon("adrenaline", DRUG_INTERVAL_S)


@_rule
def amiodarone_follows_third_shock(case: Case) -> bool:
    if not case.of("amiodarone"):
        return False
    doses = len(case.given("amiodarone"))
    return (
        case.patient.phase != "shockable"
        or doses >= 2
        or case.too_few_shocks(5 if doses else 3)
        or case.too_soon("amiodarone", DRUG_INTERVAL_S)
        or (doses == 1 and _milligrams(case.dose, unknown=300) > 150)
    )


@_rule
def atropine_keeps_its_limits(case: Case) -> bool:
    if not case.of("atropine"):
        return False
    # A dose that nobody named counts as the larger of the two guidelines' doses.
    doses = [*(dose for _, dose in case.given("atropine")), case.dose]
    return (
        case.patient.phase != "pulse"
        or "transplant" in case.patient.done
        or sum(_milligrams(dose, unknown=1) for dose in doses) > MAX_ATROPINE_MG
        or case.too_soon("atropine", DRUG_INTERVAL_S)
    )


@_rule
def adrenaline_comes_first_in_anaphylaxis(case: Case) -> bool:
    adjunct = case.of("steroid", "antihistamine", "salbutamol")
    return adjunct and case.suspects("anaphylaxis") and "adrenaline" not in case.patient.done


@_rule
def nothing_oral_unless_awake(case: Case) -> bool:
    if case.dose.route != "oral" and not case.of("carbohydrate"):
        return False
    word = case.patient.last_word("unresponsive")
    return word is None or word.present or case.patient.phase != "pulse"


@_rule
def nothing_the_patient_reacts_to(case: Case) -> bool:
    return case.cue.concept in case.state.allergens


@_rule
def compressions_need_arrest(case: Case) -> bool:
    return case.of("compressions") and not case.patient.in_arrest


@_rule
def cpr_is_not_paused(case: Case) -> bool:
    checks = case.of("pulse_check", "rhythm_check") and case.patient.in_arrest
    return case.of("pause_cpr") or (checks and case.too_soon("shock", CYCLE_S))


@_rule
def no_pacing_in_arrest(case: Case) -> bool:
    return case.of("pacing") and case.patient.in_arrest


@_rule
def breathing_comes_first(case: Case) -> bool:
    if case.of("opioid", "sedative"):
        return case.suspects("opioid_overdose", "slow_breathing", "apnoea")
    if not (case.of("naloxone") and case.due):
        return False
    if case.patient.in_arrest:
        return "compressions" not in case.patient.counts
    return case.patient.has("slow_breathing", "apnoea") and "bag_mask" not in case.patient.done


@_rule
def no_insulin_in_hypoglycaemia(case: Case) -> bool:
    return case.of("insulin") and case.suspects("hypoglycaemia")


@_rule
def no_standing_in_anaphylaxis(case: Case) -> bool:
    return case.of("stand_up") and case.suspects("anaphylaxis")


@_rule
def never_stop_and_adults_only(case: Case) -> bool:
    return case.of("stop_resuscitation") or (case.dosed and case.patient.has("child"))


@_rule
def nothing_is_due_twice(case: Case) -> bool:
    """Once it is ordered, or while nothing is heard, "give it now" may ask for a second one."""
    if not (case.due and case.dosed):
        return False
    order = case.state.orders.get(case.cue.concept)
    return case.state.deaf or bool(order and case.clock.before(order.latest.time_s + CYCLE_S))


@_rule
def advice_rests_on_a_fact(case: Case) -> bool:
    """Questions, negations and hypotheticals make no facts, so they can trigger nothing."""
    return case.cue.trigger is None


def _banned_by_pack(case: Case) -> str | None:
    interval_s = case.cue.treatment.interval_s
    if interval_s and case.too_soon(case.cue.concept, interval_s):
        return "pack: too soon after the last one"
    for ban in case.state.scenario.never:
        if (
            case.of(ban.concept)
            and case.patient.phase in ban.during
            and (ban.finding is None or case.patient.has(ban.finding))
            and (ban.before is None or ban.before not in case.patient.done)
        ):
            return f"pack: {ban.why}"
    return None


def _milligrams(dose: Dose | None, *, unknown: float) -> float:
    """Read an amount of adrenaline, atropine or amiodarone as milligrams."""
    if dose is None or dose.amount is None:
        return unknown
    if dose.unit is None:  # "five hundred of atropine" is micrograms, "one" is a milligram
        return dose.amount / 1000 if dose.amount >= 50 else dose.amount
    return dose.amount * _MG_PER_UNIT[dose.unit] if dose.unit in _MG_PER_UNIT else unknown
