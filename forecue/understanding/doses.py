"""Reads the dose, or the measured value, that is spoken with a concept."""

from collections.abc import Sequence
from itertools import pairwise

from forecue.procedure.numbers import UNITS
from forecue.procedure.values import MAX_SESSION_S, Dose, Route
from forecue.procedure.words import NUMBER, Word

_SPELLINGS: dict[Route, str] = {
    "IV": "iv intravenous intravenously",
    "IO": "io intraosseous",
    "IM": "im intramuscular intramuscularly thigh deltoid",
    "nasal": "nasal nasally intranasal intranasally nostril",
    "nebulised": "neb nebs nebulised nebulized nebuliser nebulizer nebulise nebulize",
    "oral": "oral orally po mouth",
    "SC": "subcut subcutaneous subcutaneously",
    "buccal": "buccal buccally",
    "sublingual": "sublingual sublingually",
    "rectal": "rectal rectally",
}
ROUTES: dict[str, Route] = {w: route for route, forms in _SPELLINGS.items() for w in forms.split()}
_COUNTED = frozenset(
    "percent minute minutes second seconds hours times in gauge puffs amp amps dose doses "
    "more shock shocks".split()
)
_NOT_AMOUNTS_AFTER = frozenset(("at", "number", "in", "d", "dee", "over", "bed", "round"))
_TIMES = frozenset("o oclock am pm minute minutes hour hours".split())
_ORDINALS = "first second third fourth fifth sixth seventh eighth".split()
_TALK_OF_DOSES = frozenset(
    "of dose doses amp amps ampoule bolus push same again percent via by per kilo half and or "
    "left right now ok okay yes yeah full whole other".split()
)


def is_dose_word(word: str) -> bool:
    return word == NUMBER or word in UNITS or word in ROUTES or word in _TALK_OF_DOSES


def read_dose(said: Sequence[Word], near: int) -> Dose | None:
    """Read the amount nearest to a position, preferring one with a unit, and any route."""
    texts = ["", *(word.text for word in said), ""]
    amounts = [
        (texts[at + 2] not in UNITS, abs(at - near), word.value, UNITS.get(texts[at + 2]))
        for at, word in enumerate(said)
        if word.value and texts[at + 2] not in _COUNTED and texts[at] not in _NOT_AMOUNTS_AFTER
    ]
    *_, amount, unit = min(amounts, key=lambda found: found[:2], default=(None, None))
    route = next((ROUTES[text] for text in texts if text in ROUTES), None)
    return Dose(amount=amount, unit=unit, route=route) if amount or route else None


def read_nth(said: Sequence[Word], at: int) -> int | None:
    """Read which one it is, from "the second dose of…", "epi number two" or "shock three"."""
    for before, word in pairwise(said[at : at + 4]):
        if before.text in ("number", "shock") and word.value in range(1, len(_ORDINALS) + 1):
            return int(word.value or 0)
    earlier = (word.text for word in said[max(0, at - 3) : at])
    return next((_ORDINALS.index(text) + 1 for text in earlier if text in _ORDINALS), None)


def read_value(said: Sequence[Word]) -> tuple[float, str] | None:
    """Read a measured value with the word after it: the 7 of "up from 2 to 7", and no time."""
    texts = ["", *(word.text for word in said), ""]
    for at, word in enumerate(said):
        before, after = texts[at], texts[at + 2]
        if word.value is not None and before != "from" and after not in _TIMES:
            # A mean pressure is normal at values where a systolic is low.
            return None if "map" in texts[: at + 1] else (word.value, after)
    return None


def read_ago(said: Sequence[Word]) -> float:
    """Read "two minutes ago" as seconds. A time that is not given may be as little as none."""
    pairs = pairwise(said)
    minutes = (word.value for word, unit in pairs if unit.text in ("minute", "minutes"))
    return min(60 * (next(minutes, None) or 0), MAX_SESSION_S)
