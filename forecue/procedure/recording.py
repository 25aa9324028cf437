"""From what an utterance meant to what the timeline records.

An order, its read-back and "it's in" are one dose, and an act that is spoken of twice is one act.
"""

from collections.abc import Iterator
from math import inf

from forecue.procedure.concepts import Concept
from forecue.procedure.events import ActionRecorded, InputUnderstood, Mention
from forecue.procedure.patient import Fact, Patient
from forecue.procedure.state import ORDER_GRACE_S, Order, Procedure
from forecue.procedure.values import Dose

ECHO_S = 15  # an "order" this soon after the act is someone repeating it
OPEN_S = 150  # how long an order can wait for its confirmation
TOPIC_S = 60  # how long a bare "done" or "give it" can refer back


def confirmed(state: Procedure, heard: InputUnderstood) -> Iterator[Mention]:
    """Yield the orders that an utterance answers without naming them."""
    found = {mention.concept for mention in heard.mentions if mention.status == "done"}
    for name, asked in state.orders.items():
        shown = not found.isdisjoint(state.scenario.concept(name).shown_by)
        if shown and heard.time_s - asked.latest.time_s <= ECHO_S:
            yield Mention(concept=name, status="done")
    topic = state.topic if state.topic and heard.time_s - state.topic.time_s <= TOPIC_S else None
    if heard.reply in ("given", "all_given"):
        waiting = _waiting_to_go_in(state, heard.time_s) or _drawn_up(state, topic)
        for name in waiting if heard.reply == "all_given" else waiting[:1]:
            yield Mention(concept=name, status="done")
    elif heard.reply == "delivered":
        charge, order = state.patient.last("defib_charge"), state.orders.get("shock")
        armed_s = max(charge.time_s if charge else -inf, order.latest.time_s if order else -inf)
        if 0 <= heard.time_s - armed_s <= ORDER_GRACE_S:
            yield Mention(concept="shock", status="done")
    elif heard.reply == "dose":
        # The name was misheard or left out, but the amount is the one that is being advised.
        for advisory in state.standing.values():
            amount = advisory.dose.amount if advisory.dose else None
            if amount and heard.value in (amount, amount * 1000, amount / 1000):
                if not _waiting_to_go_in(state, heard.time_s):
                    yield Mention(concept=advisory.concept, status="ordered")
                return
    elif heard.reply and topic:
        yield from _about(state, topic, heard)


def _waiting_to_go_in(state: Procedure, time_s: float) -> list[str]:
    """List the open orders that "it's in" could confirm, the last spoken of first."""
    orders = sorted(state.orders.values(), key=lambda order: -order.latest.time_s)
    named = [order.first.concept for order in orders if _is_open(order, time_s)]
    return [n for n in named if (c := state.scenario.concept(n)).kind == "drug" or c.inserted]


def _drawn_up(state: Procedure, topic: ActionRecorded | None) -> list[str]:
    if topic and topic.status == "prepare":
        return [topic.concept] if state.scenario.concept(topic.concept).kind == "drug" else []
    return []


def _about(state: Procedure, topic: ActionRecorded, heard: InputUnderstood) -> Iterator[Mention]:
    """Only the last thing spoken of will do here: "done" may as well answer "draw it up"."""
    name, concept = topic.concept, state.scenario.concept(topic.concept)
    asked_for = topic.status == "ordered" and name in state.orders
    if heard.reply == "give" and concept.kind == "drug":
        yield Mention(concept=name, status="ordered", dose=topic.dose)
    elif asked_for and (heard.reply == "done" or (heard.reply == "acted" and concept.once)):
        yield Mention(concept=name, status="done")
    elif heard.reply == "cancel" and asked_for:
        yield Mention(concept=name, status="negated")
    elif heard.reply == "measured" and heard.value is not None and concept.reading:
        last = state.patient.last_word(concept.reading.finding)
        unread = topic.status == "done" and (last is None or last.time_s < topic.time_s)
        if asked_for or unread:
            yield Mention(concept=name, status="done")
            yield Mention(
                concept=concept.reading.finding, status=concept.reading.status(heard.value)
            )


def record(state: Procedure, heard: InputUnderstood, mention: Mention) -> ActionRecorded | None:
    """Return the timeline's line for a mention, or ``None`` if it only repeats an earlier one."""
    order = state.orders.get(mention.concept)
    if not (order and _continues(order, heard.time_s, mention)):
        order = None
    just_ordered = order and heard.time_s - order.latest.time_s <= ORDER_GRACE_S
    if mention.note == "unsure" and not just_ordered:
        return None
    dose = _completed(mention.dose, order.latest.dose or order.first.dose if order else None)
    action = ActionRecorded(
        **{**dict(mention), "dose": dose},
        time_s=heard.time_s,
        evidence=heard.evidence,
        ordered_s=order.first.time_s if order else None,
        spoken=heard.spoken,
    )
    return None if _repeats(state, action) else action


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
    if action.status != "done":
        echoes = concept.once or (gap_s <= ECHO_S and not (renewed and gap_s > 0))
        return action.status == "ordered" and echoes
    if action.nth and gap_s > ECHO_S:
        # "The second shock" is new if only one is known, and old news if two are.
        known = action.nth <= patient.counts.get(name, 0)
        return known and name not in state.orders and not renewed
    if action.note == "recap":
        return name not in state.orders
    is_news = (
        (renewed and gap_s > 0)
        or (name in state.orders and concept.kind != "action")
        or (concept.kind == "drug" and last.position < patient.arrest_began and gap_s > ECHO_S)
        or patient.after(action).phase != patient.phase
    )
    return gap_s < concept.same_within_s and not is_news


def _renewed(patient: Patient, concept: Concept, last: Fact) -> bool:
    renewal = patient.last(*concept.renewed_by)
    return renewal is not None and renewal.position > last.position


def _completed(spoken: Dose | None, ordered: Dose | None) -> Dose | None:
    """Fill in what a confirmation leaves out from its order."""
    if not (spoken and ordered):
        return spoken or ordered
    if spoken.amount is not None and spoken.amount != ordered.amount:
        return Dose(amount=spoken.amount, unit=spoken.unit, route=spoken.route or ordered.route)
    return ordered.model_copy(update=spoken.model_dump(exclude_none=True))
