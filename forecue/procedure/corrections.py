"""The instructor's word on the timeline. It outranks what was heard."""

from collections.abc import Iterable, Iterator
from itertools import chain

from forecue.procedure.events import (
    ActionCorrected,
    ActionRecorded,
    ActionRetracted,
    AdvisoryClosed,
    AnyEvent,
    Decided,
    InputUnderstood,
    Mention,
)
from forecue.procedure.recording import record
from forecue.procedure.state import Order, Procedure, Versions, line_at
from forecue.procedure.ticks import ticking

ADDED = "Added by the instructor"


def corrections(
    state: Procedure, correction: ActionCorrected
) -> tuple[ActionRetracted | None, ActionRecorded | None]:
    """Return the line to take off and the line to put on. Sent twice, it changes nothing more."""
    now_s = max(state.clock_s, correction.time_s)
    to_s = None if correction.to_s is None else min(correction.to_s, now_s)
    if correction.from_s is None:
        return None, None if to_s is None else _added(state, correction, to_s)
    versions = versions_named(state, correction)
    line = _standing(state, versions[-1]) if versions else None
    if correction.intent == "restore":
        new = versions[0] if versions[1:] else None
    elif line is None:
        return None, None
    elif to_s is None:
        return _retraction(line, now_s), None
    elif correction.intent == "confirm":
        new = _confirmed(state, line, correction, to_s)
    else:
        new = _moved(line, correction, to_s)
    if new is None or new == line:
        return None, None
    return _retraction(line, now_s) if line else None, new


def without_corrections(events: Iterable[AnyEvent]) -> Iterator[AnyEvent]:
    """Yield a log as it was heard. Advice that was issued stays, since the room saw it."""
    correcting = False
    for event in events:
        if not isinstance(event, Decided):
            correcting = isinstance(event, ActionCorrected)
        if correcting and isinstance(event, AdvisoryClosed):
            yield event.model_copy(update={"outcome": "withdrawn"})
        elif not (correcting and isinstance(event, ActionRecorded | ActionRetracted)):
            yield event


def versions_named(state: Procedure, correction: ActionCorrected) -> Versions:
    """Return the line that it means. A re-run numbers lines anew, so an id alone proves nothing."""
    named = correction.concept, correction.from_s
    if correction.line is None:
        line = line_at(state, correction.concept, correction.from_s or 0)
        return state.lines[line.line] if line and line.line is not None else ()
    for versions in chain(state.lines[correction.line : correction.line + 1], state.lines[::-1]):
        if any(each and (each.concept, each.time_s) == named for each in versions):
            return versions
    return ()


def _standing(state: Procedure, line: ActionRecorded | None) -> ActionRecorded | None:
    """An order that has since been confirmed or cancelled is no longer on the timeline."""
    return None if line and line.status == "ordered" and not _order_of(state, line) else line


def _order_of(state: Procedure, line: ActionRecorded) -> Order | None:
    orders = *state.orders.values(), *state.lapsed
    return next((order for order in orders if order.first.line == line.line), None)


def _retraction(line: ActionRecorded, now_s: float) -> ActionRetracted:
    return ActionRetracted(time_s=now_s, concept=line.concept, from_s=line.time_s, line=line.line)


def _moved(line: ActionRecorded, correction: ActionCorrected, to_s: float) -> ActionRecorded:
    if to_s == line.time_s and correction.dose in (None, line.dose):
        return line
    note = line.note if line.note in ("allergy", "earlier", "unsure") else "corrected"
    ordered_s = line.ordered_s if line.status == "done" and (line.ordered_s or 0) <= to_s else None
    changes = {"time_s": to_s, "note": note, "spoken": False, "ordered_s": ordered_s}
    return _dosed(line.model_copy(update=changes), correction)


def _confirmed(
    state: Procedure, line: ActionRecorded, correction: ActionCorrected, to_s: float
) -> ActionRecorded | None:
    done = {"status": "done", "note": "corrected", "spoken": False, "confidence": None}
    done |= {"speaker": None}  # it is now the instructor's word, whoever spoke of it
    if order := _order_of(state, line):
        timed = {"time_s": max(to_s, line.time_s), "ordered_s": line.time_s, "line": line.line}
        return _dosed(order.latest.model_copy(update={**done, **timed}), correction)
    if line.note != "unsure":
        return None
    concept = "rosc" if line.concept == "no_pulse" else line.concept  # the doubt is of a pulse
    return _dosed(line.model_copy(update={**done, "concept": concept, "time_s": to_s}), correction)


def _dosed(line: ActionRecorded, correction: ActionCorrected) -> ActionRecorded:
    if correction.dose in (None, line.dose):
        return line
    dose = correction.dose if str(correction.dose) else None  # an empty one takes it away
    return line.model_copy(update={"dose": dose, "guessed": None, "confidence": None})


def _added(state: Procedure, correction: ActionCorrected, time_s: float) -> ActionRecorded | None:
    there = line_at(state, correction.concept, time_s)
    if there and there.status == "done":
        return None
    checklist, place = state.scenario.checklist, correction.item
    item = None if place is None else next(iter(checklist[place:]), None)
    if place is None or item is None or item.concept != correction.concept:
        item = place = None
    elif ticking(checklist, filter(state.bounds.holds, state.history))[place]:
        return None
    said = Mention(
        concept=correction.concept,
        status="done",
        dose=correction.dose,
        note="corrected",
        nth=item.nth if item and item.nth > 1 else None,
    )
    as_input = InputUnderstood(time_s=time_s, evidence=ADDED, mentions=(said,), spoken=False)
    added = record(state, as_input, said)
    return added and added.model_copy(update={"item": place})
