"""Not heard is not the same as not done. These hold advice back while its evidence is weak."""

from collections.abc import Callable

from forecue.procedure.circulation import RHYTHMS, SHOCKABLE, SHOCKS, SIGNS_OF_ARREST
from forecue.procedure.cues import Cue
from forecue.procedure.safety import Step

CYCLE_S = 120
FRESH_RHYTHM_S = 90  # a rhythm stated sooner after a shock is not the end-of-cycle check
PRECHARGE_S = 30
_WITH_ITS_CHECK_S = 5  # a result may be heard this long before the check itself is
_CHECKS = "pulse_check", "rhythm_check"
_ARREST_GOES_ON = (*SIGNS_OF_ARREST, *(r for r in RHYTHMS if r != "organised_rhythm"), "shock")


def held_back_by(cue: Cue, step: Step) -> str | None:
    return next((check.__name__ for check in _CHECKS_OF_EVIDENCE if check(cue, step)), None)


def drug_needs_dose_unit_and_route(cue: Cue, step: Step) -> bool:
    """Only a child whose dose is unknown is advised a drug without an amount."""
    is_drug = step.state.scenario.concept(cue.concept).kind == "drug"
    return is_drug and not cue.treatment.fully_dosed and not cue.no_amount


def shock_needs_shockable_rhythm(cue: Cue, step: Step) -> bool:
    """A shock falls due only on a rhythm seen after a full cycle, and never on top of a charge."""
    if step.stage != "due" or step.tags.isdisjoint(("shock", "defib_charge")):
        return False
    patient = step.state.patient
    shock = patient.last_since_pulse("shock")
    readied = (patient.last_since_pulse(name) for name in ("defib_charge", "stand_clear"))
    rhythm = patient.last(*SHOCKABLE)
    if rhythm is None or (shock and rhythm.time_s < shock.time_s + FRESH_RHYTHM_S):
        return True
    for ready in readied:
        # It is charged: for a shock about to be given or gone unheard, or ahead of the check.
        if ready and not (shock and ready.position < shock.position):
            before = ready.position < rhythm.position
            for_the_check = before and (shock or ready.action.concept == "stand_clear")
            ahead = for_the_check and rhythm.time_s - ready.time_s <= PRECHARGE_S
            if not (ahead or rhythm.time_s >= ready.time_s + FRESH_RHYTHM_S):
                return True
    return False


def nothing_is_due_twice(cue: Cue, step: Step) -> bool:
    """Once it is ordered or may have been given, "give it now" may ask for a second one."""
    if not _is_due_dose(cue, step):
        return False
    state = step.state
    order = state.orders.get(cue.concept)
    spoken_of = [order.latest] if order else []
    spoken_of += (each for each in state.doubts if each.concept == cue.concept)
    if cue.concept == "cardioversion" and (charge := state.patient.last("defib_charge")):
        shock = state.patient.last(*SHOCKS)
        spoken_of += [] if shock and shock.position > charge.position else [charge.action]
    return state.deaf or any(step.clock.before(each.time_s + CYCLE_S) for each in spoken_of)


def check_was_not_understood(cue: Cue, step: Step) -> bool:
    """After a pulse or rhythm check with no result, the pulse may be back, until CPR goes on."""
    state, patient = step.state, step.state.patient
    if not (_is_due_dose(cue, step) and patient.in_arrest):
        return False
    sign = patient.last(*_ARREST_GOES_ON)
    known_s = max(sign.time_s + _WITH_ITS_CHECK_S if sign else 0, state.bout_began_s)
    doubted = (each for each in state.doubts if each.concept in ("rosc", "no_pulse"))
    asked = (state.orders[name].first for name in _CHECKS if name in state.orders)
    check = patient.last(*_CHECKS)
    return bool(check and check.time_s > known_s) or any(
        each.time_s > known_s and step.clock.before(each.time_s + CYCLE_S)
        for each in (*doubted, *asked)
    )


def advice_rests_on_a_fact(cue: Cue, step: Step) -> bool:
    """Questions, negations and hypotheticals make no facts, so they can trigger nothing."""
    return cue.trigger is None


def _is_due_dose(cue: Cue, step: Step) -> bool:
    dosed = cue.treatment.dose or cue.no_amount or step.tags & {*SHOCKS, "defib_charge"}
    return step.stage == "due" and bool(dosed)


_CHECKS_OF_EVIDENCE: tuple[Callable[[Cue, Step], bool], ...] = (
    drug_needs_dose_unit_and_route,
    shock_needs_shockable_rhythm,
    nothing_is_due_twice,
    check_was_not_understood,
    advice_rests_on_a_fact,
)
