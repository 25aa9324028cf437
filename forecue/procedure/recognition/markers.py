"""The English words that mark what is said of a concept: asked for, done, denied, supposed."""

from enum import StrEnum, auto
from functools import cache

from pydantic import RootModel

from forecue.procedure.concepts import Phrase
from forecue.procedure.documents import CONTENT, Document
from forecue.procedure.recognition.phrases import PhraseIndex


class Marker(StrEnum):
    """``content/markers.yaml`` says what each one means, and lists its phrases."""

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
    document = Document(CONTENT / "markers.yaml")
    listed = dict(document.read(RootModel[dict[Marker, tuple[Phrase, ...]]]).root)
    verbs = [verb.split() if " " in verb else _regular(verb) for verb in listed.pop(Marker.VERBS)]
    listed[Marker.COMMAND] += tuple(base for base, *_ in verbs)
    listed[Marker.DONE] += tuple(form for _, *inflected in verbs for form in inflected)
    return PhraseIndex((phrase, marker) for marker in listed for phrase in listed[marker])


def _regular(verb: str) -> list[str]:
    stem = verb.removesuffix("e")
    return [verb, f"{stem}ing", f"{stem}ed"]
