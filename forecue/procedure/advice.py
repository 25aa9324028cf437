"""Keeps the standing advisories in step with the cues that pass the safety rules."""

from collections.abc import Iterator

from forecue.procedure.clock import Clock
from forecue.procedure.cues import Cue, cues
from forecue.procedure.events import AdvisoryClosed, AdvisoryIssued, AdvisoryWithheld, Decided
from forecue.procedure.evidence import held_back_by
from forecue.procedure.safety import breaches, is_allergen
from forecue.procedure.state import AdviceKey, Procedure

DESPITE_ALLERGY = "It has no substitute, despite the allergy"


def blocked_by(cue: Cue, state: Procedure, clock: Clock) -> str | None:
    """Return the name of the first rule that stands against a cue."""
    step = cue.step(state, clock)
    return next((breach.rule for breach in breaches(step)), None) or held_back_by(cue, step)


def review(state: Procedure, clock: Clock) -> Iterator[Decided]:
    """Yield what must be withdrawn, withheld and issued at the clock's time."""
    allowed: dict[AdviceKey, AdvisoryIssued] = {}
    blocked: dict[AdviceKey, tuple[Cue, str]] = {}
    for cue in cues(state, clock) if state.is_running(clock) else ():
        key = cue.concept, cue.kind
        if key in allowed or key in blocked or key in state.dismissed:
            continue
        if rule := blocked_by(cue, state, clock):
            blocked[key] = cue, rule
        else:
            allowed[key] = _advisory(cue, state, clock)

    now_s, kept = clock.now_s, set()
    for (name, kind), standing in state.standing.items():
        # "Prepare" goes on standing beside "due", since lead time runs from it.
        basis = allowed.get((name, kind)) or allowed.get((name, "due"))
        if (name, kind) not in state.dismissed and basis and _says_the_same(basis, standing):
            kept.add((name, kind))
        else:
            rule = blocked[name, kind][1] if (name, kind) in blocked else None
            yield AdvisoryClosed(
                time_s=now_s, concept=name, kind=kind, outcome="withdrawn", rule=rule
            )
    for (name, kind), (cue, rule) in blocked.items():
        if state.withheld.get((name, kind)) != rule:
            yield AdvisoryWithheld(
                time_s=now_s, concept=name, kind=kind, source=cue.source, rule=rule
            )
    for (name, kind), advisory in allowed.items():
        if (name, kind) not in kept and (kind == "due" or (name, "due") not in allowed):
            yield advisory


def _says_the_same(new: AdvisoryIssued, old: AdvisoryIssued) -> bool:
    if new.kind == old.kind:
        return new.text == old.text
    return (new.dose, new.drug, new.despite_allergy) == (old.dose, old.drug, old.despite_allergy)


def _advisory(cue: Cue, state: Procedure, clock: Clock) -> AdvisoryIssued:
    despite_allergy = is_allergen(cue.step(state, clock))
    notes = (
        cue.no_amount and f"No amount, as {cue.no_amount}",
        despite_allergy and DESPITE_ALLERGY,
    )
    return AdvisoryIssued(
        time_s=clock.now_s,
        concept=cue.concept,
        kind=cue.kind,
        source=cue.source,
        text=". ".join((_wording(cue, state), *(note for note in notes if note))),
        why=cue.why,
        dose=cue.treatment.dose,
        probability=cue.probability,
        drug=cue.treatment.drug,
        despite_allergy=despite_allergy,
    )


def _wording(cue: Cue, state: Procedure) -> str:
    treatment, scenario = cue.treatment, state.scenario
    is_drug = scenario.concept(cue.concept).kind == "drug"
    what = f"{scenario.label(cue.concept, treatment.drug)} {treatment.dose or ''}".strip()
    if treatment.cap and treatment.dose and treatment.dose.per:
        what += f" (at most {treatment.cap:g} {treatment.dose.unit})"
    if cue.kind == "prepare":
        # No "how" here: it says how to give, and this must not read as "give".
        return f"Prepare {what}" if is_drug else f"Get ready: {what}"
    text = f"Give {what}" if is_drug else f"Now: {what}"
    return f"{text}, {treatment.how}" if treatment.how else text
