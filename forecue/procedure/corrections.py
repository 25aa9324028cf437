"""The instructor's word on the timeline. It outranks what was heard."""

from forecue.procedure.events import (
    ActionCorrected,
    ActionRecorded,
    ActionRetracted,
    InputUnderstood,
    Mention,
)
from forecue.procedure.recording import record
from forecue.procedure.state import Procedure, line_at

ADDED = "Added by the instructor"


def corrections(
    state: Procedure, correction: ActionCorrected
) -> tuple[ActionRetracted | None, ActionRecorded | None]:
    """Return the line to take off and the line to put on. Sent twice, it changes nothing more."""
    name, now_s = correction.concept, max(state.clock_s, correction.time_s)
    to_s = None if correction.to_s is None else min(correction.to_s, now_s)
    if correction.from_s is None:
        return None, None if to_s is None else _added(state, correction, to_s)
    line = line_at(state, name, correction.from_s)
    if line is None:
        return None, None
    retracted = ActionRetracted(time_s=now_s, concept=name, from_s=correction.from_s)
    if to_s is None:
        return retracted, None
    # Its order was closed when it was first recorded, so it must not close a newer one.
    note = line.note if line.note in ("allergy", "earlier") else "corrected"
    moved = {"time_s": to_s, "note": note, "spoken": False, "ordered_s": None}
    return retracted, line.model_copy(update={**moved, "dose": correction.dose or line.dose})


def _added(state: Procedure, correction: ActionCorrected, time_s: float) -> ActionRecorded | None:
    there = line_at(state, correction.concept, time_s)
    if there and there.status == "done":
        return None
    said = Mention(
        concept=correction.concept, status="done", dose=correction.dose, note="corrected"
    )
    as_input = InputUnderstood(time_s=time_s, evidence=ADDED, mentions=(said,), spoken=False)
    return record(state, as_input, said)
