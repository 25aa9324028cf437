"""Keeps the standing advisories in step with the cues that pass the safety rules."""

from collections.abc import Iterator

from forecue.procedure.cues import Clock, Cue, cues
from forecue.procedure.events import AdvisoryClosed, AdvisoryIssued, AdvisoryWithheld, Decided
from forecue.procedure.safety import blocked_by
from forecue.procedure.state import AdviceKey, Procedure


def review(state: Procedure, clock: Clock) -> Iterator[Decided]:
    """Yield what must be withdrawn, withheld and issued at the clock's time."""
    allowed: dict[AdviceKey, Cue] = {}
    blocked: dict[AdviceKey, tuple[Cue, str]] = {}
    for cue in cues(state, clock):
        key = cue.concept, cue.kind
        if key in allowed or key in blocked or key in state.dismissed:
            continue
        if rule := blocked_by(cue, state, clock):
            blocked[key] = cue, rule
        else:
            allowed[key] = cue

    now_s, kept = clock.now_s, set()
    for (name, kind), advisory in state.standing.items():
        # "Prepare" goes on standing beside "due", since lead time runs from it.
        basis = allowed.get((name, kind)) or allowed.get((name, "due"))
        if (name, kind) not in state.dismissed and basis and basis.treatment.dose == advisory.dose:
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
    for (name, kind), cue in allowed.items():
        if (name, kind) not in kept and (kind == "due" or (name, "due") not in allowed):
            yield AdvisoryIssued(
                time_s=now_s,
                concept=name,
                kind=kind,
                source=cue.source,
                text=_wording(cue, state),
                why=cue.why,
                dose=cue.treatment.dose,
                probability=cue.probability,
            )


def _wording(cue: Cue, state: Procedure) -> str:
    concept, treatment = state.scenario.concept(cue.concept), cue.treatment
    what = f"{concept.label} {treatment.dose}" if treatment.dose else concept.label
    if cue.kind == "prepare":
        # No "how" here: it says how to give, and this must not read as "give".
        return f"Prepare {what}" if concept.kind == "drug" else f"Get ready: {what}"
    text = f"Give {what}" if concept.kind == "drug" else f"Now: {what}"
    return f"{text}, {treatment.how}" if treatment.how else text
