"""From what an utterance meant to what the timeline records.

An order, its read-back and "it's in" are one dose, and an act that is spoken of twice is one act.
"""

import re
from collections.abc import Iterator

from forecue.procedure.circulation import SHOCKS
from forecue.procedure.concepts import Concept
from forecue.procedure.events import ActionRecorded, InputUnderstood, Mention
from forecue.procedure.facts import Fact
from forecue.procedure.patient import Patient
from forecue.procedure.speakers import is_outsider, role_of
from forecue.procedure.spoken_doses import completed, like_the_last, with_quantity
from forecue.procedure.state import ORDER_GRACE_S, Order, Procedure

ECHO_S = 15  # an "order" this soon after the act is someone repeating it
OPEN_S = 150  # how long an order can wait for its confirmation
_UNSYNCHRONISED = re.compile(r"\b(un-?|non-?|not |without |no )sync|defibrillat(e|ion|ing)", re.I)


def confirmed(state: Procedure, heard: InputUnderstood) -> Iterator[Mention]:
    """Yield the orders that a finding answers, as a rhythm does "check the rhythm"."""
    found = {mention.concept for mention in heard.mentions if mention.status == "done"}
    for name, asked in state.orders.items():
        shown = not found.isdisjoint(state.scenario.concept(name).shown_by)
        if shown and heard.time_s - asked.latest.time_s <= ECHO_S:
            yield Mention(concept=name, status="done")


def record(state: Procedure, heard: InputUnderstood, mention: Mention) -> ActionRecorded | None:
    """Return the timeline's line for a mention, or ``None`` if it only repeats an earlier one."""
    if mention.concept == "shock" and _is_synchronised(state, heard):
        mention = mention.model_copy(update={"concept": "cardioversion"})
    order = state.orders.get(mention.concept)
    if not (order and _continues(order, heard.time_s, mention)):
        order = None
    concept = state.scenario.concept(mention.concept)
    just_ordered = order and heard.time_s - order.latest.time_s <= ORDER_GRACE_S
    if mention.note == "recap" and _is_discharge(state.patient, mention, heard.time_s):
        mention = mention.model_copy(update={"note": None})
    if mention.note == "recap" and not just_ordered:
        if not (recalled := _recalled(state, mention)):
            return None
        mention, order = recalled, None
    # A facilitator can tell what was done, and it then counts for the advice, though for no tick.
    witnessed = mention.status == "done" and (order or role_of(heard.speaker) == "facilitator")
    if is_outsider(heard.speaker) and not (
        witnessed or concept.kind == "finding" or mention.note in ("allergy", "earlier")
    ):
        return None
    said = completed(mention, order.latest) if order else like_the_last(state, mention)
    action = ActionRecorded(
        **dict(with_quantity(state, said)),
        time_s=heard.time_s,
        evidence=heard.evidence,
        ordered_s=order.first.time_s if order and mention.note != "unsure" else None,
        spoken=heard.spoken,
        speaker=heard.speaker,
    )
    return None if _repeats(state, action) else action


def _is_synchronised(state: Procedure, heard: InputUnderstood) -> bool:
    """With a pulse, "shock delivered" tells of the cardioversion that was set up."""
    patient = state.patient
    latest = patient.last("sync_on", *SHOCKS)  # most machines leave the mode after each shock
    just_given = (
        latest
        and latest.action.concept == "cardioversion"
        and heard.time_s - latest.time_s <= ECHO_S
    )
    set_up = (
        "cardioversion" in state.orders
        or just_given
        or (latest and latest.action.concept == "sync_on")
    )
    denied = _UNSYNCHRONISED.search(heard.evidence) or patient.has("torsades", "vf", "shockable")
    return bool(set_up and not denied and not patient.in_arrest)


def _is_discharge(patient: Patient, mention: Mention, time_s: float) -> bool:
    """Straight after a charge, "that's the third shock given" counts the one just given."""
    latest = patient.last("defib_charge", *SHOCKS)
    charged = (
        latest and latest.action.concept == "defib_charge" and time_s - latest.time_s <= ECHO_S
    )
    is_next = mention.nth == patient.counts.get(mention.concept, 0) + 1
    return bool(mention.concept in SHOCKS and charged and is_next)


def _recalled(state: Procedure, mention: Mention) -> Mention | None:
    """Return what is new in talk of something that is over, if anything is."""
    name, patient = mention.concept, state.patient
    concept = state.scenario.concept(name)
    if mention.status == "negated":  # a normal value ends a finding, and is no news without one
        return mention.model_copy(update={"note": None}) if patient.has(name) else None
    if concept.kind == "drug" or name in SHOCKS:
        unknown = (mention.nth or 1) > len(patient.done.get(name, ())) and name not in state.earlier
        asked = any(doubt.concept == name for doubt in state.doubts)
        doubt = {"status": "mentioned", "note": "unsure"}
        return mention.model_copy(update=doubt) if unknown and not asked else None
    lasts = concept.lasting or (concept.once and concept.kind == "action")
    return mention if lasts and name not in patient.done else None


def _is_open(order: Order, time_s: float) -> bool:
    return order.first.time_s <= time_s <= order.latest.time_s + OPEN_S


def _continues(order: Order, time_s: float, mention: Mention) -> bool:
    """Whether a mention reads back, confirms or cancels this order, rather than a later one."""
    if mention.status == "done" or mention.note == "not_yet":
        return _is_open(order, time_s)
    return mention.status in ("ordered", "negated") and (
        0 <= time_s - order.latest.time_s <= ORDER_GRACE_S
    )


def _repeats(state: Procedure, action: ActionRecorded) -> bool:
    name, patient = action.concept, state.patient
    concept, last = state.scenario.concept(name), patient.last_word(name)
    if action.note == "corrected":
        return False
    if last is None or not last.present or not (action.spoken or last.action.spoken):
        return False  # two rows of a log are two acts, however close
    gap_s, renewed = abs(action.time_s - last.time_s), _renewed(patient, concept, last)
    if action.note == "unsure":
        return gap_s < concept.same_within_s and not renewed
    if action.status != "done":
        echoes = concept.once or (gap_s <= ECHO_S and not (renewed and gap_s > 0))
        return action.status == "ordered" and echoes
    if action.nth and gap_s > ECHO_S:
        # "The second shock" is new if only one is known, and old news if two are.
        known = action.nth <= patient.counts.get(name, 0)
        return known and name not in state.orders and not renewed
    is_news = (
        (renewed and gap_s > 0)
        or (
            is_outsider(last.action.speaker)
            and not is_outsider(action.speaker)
            and concept.kind != "drug"
            and name not in SHOCKS
        )
        or (action.note == "another" and gap_s > ECHO_S)
        or (concept.kind == "finding" and action.value not in (None, last.action.value))
        or (None not in (action.drug, last.action.drug) and action.drug != last.action.drug)
        or (name in state.orders and concept.kind != "action")
        or (concept.kind == "drug" and last.position < patient.arrest_began and gap_s > ECHO_S)
        or patient.would_change_phase(action)
    )
    return gap_s < concept.same_within_s and not is_news


def _renewed(patient: Patient, concept: Concept, last: Fact) -> bool:
    renewal = patient.last(*concept.renewed_by)
    return renewal is not None and renewal.position > last.position
