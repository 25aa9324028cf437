"""Whether a finding, or a state made of findings, is present, and whether that is still fresh."""

from forecue.procedure.medicine import State
from forecue.procedure.state import Procedure

FRESH_S = 60  # after this long, a finding may have changed without a word being heard
_ENDED_BY_A_PULSE = "vf", "shockable", "asystole", "pea"
_SLOW = "bradycardia", "slow_pulse"  # each is over once a fast rhythm is heard
_FAST = "tachycardia", "svt", "vt", "fast_pulse"


def is_present(state: Procedure, name: str) -> bool:
    """The pack's diagnosis is present from the start."""
    made = state.scenario.all_states.get(name)
    if made is None:
        return _is_found(state, name)
    return (
        all(_is_found(state, each) for each in made.all)
        and (not made.any or any(_is_found(state, each) for each in made.any))
        and all(is_absent(state, each) for each in made.absent)
        and not any(_is_found(state, each) for each in made.unless)
    )


def is_absent(state: Procedure, name: str) -> bool:
    """Whether it was stated to be absent, which is more than not having been heard."""
    return name in state.patient.stated and not state.patient.has(name)


def heard_at(state: Procedure, name: str) -> float | None:
    fact = state.patient.stated.get(name)
    return fact.time_s if fact and fact.present and fact.action.is_sure else None


def is_fresh(state: Procedure, name: str, now_s: float) -> bool:
    """Whether a team that acts against it now can be told so for certain."""
    made = state.scenario.all_states.get(name) or State(all=(name,))
    return (
        is_present(state, name)
        and all(_still_holds(state, each, now_s) for each in (*made.all, *made.absent))
        and (
            not made.any
            or any(_is_found(state, n) and _still_holds(state, n, now_s) for n in made.any)
        )
    )


def _is_found(state: Procedure, name: str) -> bool:
    patient = state.patient
    if name in _ENDED_BY_A_PULSE and patient.has(name):
        return patient.stated[name].position >= patient.arrest_ended
    if name in _SLOW and patient.has(name) and (faster := patient.last(*_FAST)):
        return patient.stated[name].position > faster.position
    return patient.has(name) or name in state.scenario.presumed


def _still_holds(state: Procedure, name: str, now_s: float) -> bool:
    if name in state.scenario.presumed:
        return True
    patient, concept = state.patient, state.scenario.concept(name)
    fact = patient.stated[name]
    if not fact.action.is_sure:
        return False
    if concept.lasting or concept.once or now_s - fact.time_s <= FRESH_S:
        return True
    # Said again within its own span it leaves no line, and nothing was given to change it.
    drugs = (each for each in patient.done if state.scenario.concept(each).kind == "drug")
    treated = patient.last(*drugs)
    untreated = treated is None or treated.position < fact.position
    return untreated and now_s - fact.time_s <= concept.same_within_s
