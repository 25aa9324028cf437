"""The English words that mark what is said of a concept: asked for, done, denied, supposed."""

from enum import StrEnum, auto
from functools import cache
from pathlib import Path

import yaml

from forecue.procedure.phrases import PhraseIndex


class Marker(StrEnum):
    """``markers.yaml`` says what each one means, and lists its phrases."""

    REQUEST = auto()
    COMMAND = auto()
    PLEASE = auto()
    URGE = auto()
    INTENT = auto()
    LATER = auto()
    PREPARE = auto()
    DONE = auto()
    IN_PLACE = auto()
    STATE = auto()
    JUST = auto()
    RECAP = auto()
    NOT = auto()
    REFUSE = auto()
    UNWANTED = auto()
    NOT_YET = auto()
    ASK = auto()
    IF = auto()
    WHEN = auto()
    SINCE = auto()
    MAYBE = auto()
    PAST = auto()
    HABIT = auto()
    ALLERGY = auto()
    TRIGGER = auto()
    BARRED = auto()
    NOTHING = auto()
    VERBS = auto()


@cache
def markers() -> PhraseIndex[Marker]:
    text = Path(__file__).with_name("markers.yaml").read_text(encoding="utf-8")
    listed = {Marker(name): each for name, each in yaml.load(text, yaml.CBaseLoader).items()}
    verbs = [verb.split() if " " in verb else _regular(verb) for verb in listed.pop(Marker.VERBS)]
    listed[Marker.COMMAND] += [base for base, *_ in verbs]
    listed[Marker.DONE] += [form for _, *inflected in verbs for form in inflected]
    return PhraseIndex((phrase, marker) for marker in listed for phrase in listed[marker])


def _regular(verb: str) -> list[str]:
    stem = verb.removesuffix("e")
    return [verb, f"{stem}ing", f"{stem}ed"]
