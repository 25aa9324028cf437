"""From what an utterance meant to what the timeline records.

An order, its read-back and "it's in" are one dose, and an act that is spoken of twice is one act.
"""

from collections.abc import Iterator

from forecue.procedure.concepts import Concept
from forecue.procedure.events import ActionRecorded, InputUnderstood, Mention, Reply
from forecue.procedure.state import ORDER_GRACE_S, Order, Procedure
from forecue.procedure.values import Dose

ECHO_S = 15  # an "order" this soon after the act is someone repeating it
OPEN_S = 150  # how long an order can wait for its confirmation
TOPIC_S = 60  # how long a bare "done" or "give it" can refer back


def replied_to(state: Procedure, heard: InputUnderstood) -> Iterator[Mention]:
    """Yield what a reply that names nothing refers to."""
    topic = state.topic
    if topic and heard.time_s - topic.time_s > TOPIC_S:
        topic = None
    if heard.reply == "give":
        if topic and state.scenario.concept(topic.concept).kind == "drug":
            yield Mention(concept=topic.concept, status="ordered", dose=topic.dose)
    elif heard.reply == "done":
        # "Done" may as well answer "draw it up", so only the last thing asked for will do.
        if topic and topic.status == "ordered" and topic.concept in state.orders:
            yield Mention(concept=topic.concept, status="done")
    elif heard.reply:
        waiting = [
            order
            for name, order in state.orders.items()
            if _is_open(order, heard.time_s) and _answers(heard.reply, state.scenario.concept(name))
        ]
        waiting.sort(key=lambda order: -order.latest.time_s)
        for order in waiting if heard.reply == "all_given" else waiting[:1]:
            yield Mention(concept=order.first.concept, status="done")


def record(state: Procedure, heard: InputUnderstood, mention: Mention) -> ActionRecorded | None:
    """Return the timeline's line for a mention, or ``None`` if it only repeats an earlier one."""
    if _repeats(state, heard, mention):
        return None
    order = state.orders.get(mention.concept)
    if not (order and _continues(order, heard.time_s, mention)):
        order = None
    return ActionRecorded(
        time_s=heard.time_s,
        concept=mention.concept,
        status=mention.status,
        note=mention.note,
        dose=_completed(mention.dose, order.latest.dose or order.first.dose if order else None),
        evidence=heard.evidence,
        ordered_s=order.first.time_s if order else None,
        spoken=heard.spoken,
    )


def _answers(reply: Reply, concept: Concept) -> bool:
    if reply == "measured":
        return concept.reading is not None
    return concept.kind == "drug" or concept.inserted


def _is_open(order: Order, time_s: float) -> bool:
    return order.first.time_s <= time_s <= order.latest.time_s + OPEN_S


def _continues(order: Order, time_s: float, mention: Mention) -> bool:
    """Whether a mention reads back, confirms or cancels this order, rather than a later one."""
    if mention.status == "done" or mention.note == "not_yet":
        return _is_open(order, time_s)
    return mention.status in ("ordered", "negated") and (
        0 <= time_s - order.latest.time_s <= ORDER_GRACE_S
    )


def _repeats(state: Procedure, heard: InputUnderstood, mention: Mention) -> bool:
    concept, patient = state.scenario.concept(mention.concept), state.patient
    last = patient.last_word(mention.concept)
    if last is None or not last.present or not (heard.spoken or last.action.spoken):
        return False  # two rows of a log are two acts, however close
    gap_s = abs(heard.time_s - last.time_s)
    if mention.note == "recap":
        return mention.concept not in state.orders
    renewal = patient.last(*concept.renewed_by)
    if renewal and renewal.position > last.position and gap_s > 0:
        return False
    if mention.status == "ordered":
        return gap_s <= ECHO_S or concept.once
    ordered_again = mention.concept in state.orders and concept.kind != "action"
    return mention.status == "done" and gap_s < concept.same_within_s and not ordered_again


def _completed(spoken: Dose | None, ordered: Dose | None) -> Dose | None:
    """Fill in what a confirmation leaves out from its order."""
    if not (spoken and ordered):
        return spoken or ordered
    if spoken.amount is not None and spoken.amount != ordered.amount:
        return Dose(amount=spoken.amount, unit=spoken.unit, route=spoken.route or ordered.route)
    return ordered.model_copy(update=spoken.model_dump(exclude_none=True))
