"""What else a clause tells of a concept, beside its status."""

from collections.abc import Sequence

from forecue.procedure.events import Note
from forecue.procedure.values import Status
from forecue.understanding.clauses import Clause
from forecue.understanding.markers import Marker
from forecue.understanding.spotting import Spot

_OF_THIS_EPISODE = frozenset(
    "minute minutes paramedics medics crew ems route ambulance far total altogether".split()
)
_TAKING = frozenset(("used", "had", "took", "got"))


def note_on(spot: Spot, clause: Clause, tail: Sequence[Clause], status: Status) -> Note | None:
    texts = {word.text for word in clause.words}
    if is_allergy(spot, clause) or _is_barred(spot, clause, tail):
        return "allergy"
    if status == "negated" and clause.has(Marker.NOT_YET) and not clause.has(Marker.COMMAND):
        return "not_yet"
    if status == "mentioned" and clause.mood == "past" and spot.concept.kind == "drug":
        taken = clause.has(Marker.DONE, Marker.RECAP) or texts & _TAKING
        lately = texts & _OF_THIS_EPISODE and not clause.has(Marker.HABIT, Marker.MAYBE)
        return "earlier" if taken and lately else None
    if status != "done":
        return None
    if spot.concept.kind == "measurement":
        return "recap" if "was" in texts else None
    if spot.concept.kind == "finding":
        return "recap" if "went" in texts and not clause.has(Marker.JUST) else None
    return "recap" if clause.has(Marker.RECAP) and not clause.has(Marker.JUST) else None


def is_allergy(spot: Spot, clause: Clause) -> bool:
    """Whether the drug is what the patient reacts to, and not what they carry for it."""
    if spot.concept.kind != "drug" or clause.mood == "asked" or clause.has(Marker.NOT):
        return False
    if clause.mood == "allergies" or clause.has(Marker.TRIGGER, start=spot.end, end=spot.end + 1):
        return True
    opening = next((mark for mark in clause.marks if mark.meaning is Marker.ALLERGY), None)
    if opening is None or opening.end > spot.start:
        return False
    return not clause.has(Marker.COMMAND, Marker.DONE, start=opening.end, end=spot.start)


def _is_barred(spot: Spot, clause: Clause, tail: Sequence[Clause]) -> bool:
    """Whether it is "he can't have atropine". Said of adrenaline, that means "not yet"."""
    barred = any(m.meaning is Marker.BARRED and m.end == spot.start for m in clause.marks)
    for_good = spot.end == clause.end and not any(c.opens_with(Marker.WHEN) for c in tail[:1])
    return barred and for_good and spot.concept.kind == "drug" and spot.name != "adrenaline"
