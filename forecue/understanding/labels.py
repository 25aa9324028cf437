"""Reads the label of a logged action, such as ``Give epi`` or ``attach_defib_pads``."""

import re
from functools import lru_cache

from forecue.procedure.events import ActionReported, InputUnderstood, Mention
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import Status
from forecue.understanding.details import detailed
from forecue.understanding.interpreter import Interpreter, interpreter_for

_ENDING = re.compile(r"(.+) (?:end|ends|ended|off)")  # the label "CPR end"
# A label is often an imperative, and still records what was done. These say that it was not.
_NOT_DONE: dict[Status, str] = {
    "negated": r"omit\w*|omission|fail\w*|refus\w*|declin\w*|abort\w*|cancel\w*|unsuccessful\w*|"
    r"missed|withh[eo]ld\w*|held|skip\w*|forg[oe]t\w*|disarm\w*|dump\w*|abandon\w*|unable|"
    r"contraindicated|defer\w*|unavailable|wasted|not|never",
    "mentioned": r"consider\w*|due|overdue|discuss\w*|suggest\w*|mention\w*|remind\w*|offer\w*|"
    r"propos\w*|quer(?:y|ied|ies)|plan\w*|pending|indicated|needed|required",
    "prepare": r"prepar\w*|prep|ready|readied|dr[ae]w\w* up",
    "ordered": r"order\w*|request\w*|ask\w*|call\w* for|prescri\w*|advis\w*|recommend\w*|"
    r"instruct\w*|attempt\w*|tr(?:y|ies|ied|ying)",
}
_QUALIFIERS = {status: re.compile(rf"\b(?:{words})\b") for status, words in _NOT_DONE.items()}


def read_label(scenario: Scenario, event: ActionReported) -> InputUnderstood:
    """A label that names no concept is kept as it is."""
    named = _named(interpreter_for(scenario), event.concept) or (
        (Mention(concept=event.concept, status="done")),
    )
    mentions = tuple(
        each.model_copy(
            update={
                "status": event.status if each.status == "done" else each.status,
                "dose": each.dose if at else event.dose or each.dose,
            }
        )
        for at, each in enumerate(named)
    )
    evidence = event.evidence or event.concept
    return InputUnderstood(time_s=event.time_s, evidence=evidence, mentions=mentions, spoken=False)


@lru_cache(maxsize=4096)
def _named(interpreter: Interpreter, written: str) -> tuple[Mention, ...]:
    label, by_label = _spaced(written), _by_label(interpreter)
    if label in by_label:
        return (Mention(concept=by_label[label], status="done"),)
    if ended := _ENDING.fullmatch(label):
        label = f"stop {ended[1]}"
    line = interpreter.parse(label)
    spelled = {
        at
        for spot in line.spots
        for at in range(spot.start, spot.end)
        if _does_it(spot.concept.kind, spot.form, spot.name)
    }
    free = " ".join(word.text for at, word in enumerate(line.words) if at not in spelled)
    qualified = next((status for status, words in _QUALIFIERS.items() if words.search(free)), None)
    mentions = [
        each.model_copy(update={"status": _status(interpreter, each, qualified)})
        for each in line.mentions
    ]
    if not mentions and qualified:  # "fluid_bolus_omitted", of a concept with no such phrase
        bare = _spaced(_QUALIFIERS[qualified].sub("", re.sub(r"[^\w ]", " ", label)))
        return (Mention(concept=by_label[bare], status=qualified),) if bare in by_label else ()
    mentions.sort(key=lambda each: interpreter.concepts[each.concept].kind == "finding")
    return detailed(mentions, line, interpreter)


def _does_it(kind: str, form: str, name: str) -> bool:
    """Whether a word such as "call" or "ask" is part of what is done, as in "call for help"."""
    return kind != "finding" and form != "ordered" and name not in ("shock", "intubation")


def _status(interpreter: Interpreter, mention: Mention, qualified: Status | None) -> Status:
    concept = interpreter.concepts[mention.concept]
    by_asking = concept.by_saying or mention.concept in ("call_help", "expert_advice")
    if qualified and concept.kind != "finding" and not (by_asking and qualified == "ordered"):
        return "negated" if mention.status == "negated" else qualified
    return mention.status if mention.status in ("prepare", "negated", "mentioned") else "done"


@lru_cache(maxsize=64)
def _by_label(interpreter: Interpreter) -> dict[str, str]:
    concepts = interpreter.concepts
    return {_spaced(each.label): name for name, each in concepts.items()} | {
        _spaced(name): name for name in concepts
    }


def _spaced(label: str) -> str:
    return re.sub(r"[\s_-]+", " ", label).strip().lower()
