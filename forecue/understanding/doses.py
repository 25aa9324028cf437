"""Reads the numbers that are spoken with a concept: a dose, a strength, a value or a count."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Literal

from forecue.procedure.numbers import UNITS
from forecue.procedure.phrases import PhraseIndex
from forecue.procedure.values import MAX_SESSION_S, Dose, Route, Unit
from forecue.procedure.words import MARKS, NUMBER, Word

_SPELLINGS: dict[Route, str] = {
    "IV": "iv intravenous intravenously",
    "IO": "io intraosseous",
    "IM": "im intramuscular intramuscularly thigh deltoid",
    "nasal": "nasal nasally intranasal intranasally nostril nostrils nare nares",
    "nebulised": "neb nebs nebulised nebulized nebuliser nebulizer nebulise nebulize duoneb",
    "oral": "oral orally po mouth",
    "SC": "subcut subq subcutaneous subcutaneously",
    "buccal": "buccal buccally",
    "sublingual": "sublingual sublingually",
    "rectal": "rectal rectally",
}
ROUTES: dict[str, Route] = {w: route for route, forms in _SPELLINGS.items() for w in forms.split()}
# These tell the route only where none is named outright.
_WAYS_IN: dict[Route, list[str]] = {
    "IV": [
        "through|via|down|into|in|up ~ (big|other|left|right) cannula|line|venflon|drip|vein|port",
        "flushed|flushing",
    ],
    "IM": [
        "in|into ~ (left|right|other) leg|muscle|quad|vastus",
        "epipen*|jext|autoinjector",
        "auto injector",
    ],
    "nasal": ["up|in|into ~ nose"],
    "oral": ["chew*|swallow*|drink*|drank|sip|sips|sipping|juice|lucozade|tablets|tabs"],
    "buccal": ["gel|glucogel|hypostop|cheek|gums"],
    "sublingual": ["under ~ tongue"],
}
_COUNTED = frozenset(
    "percent minute minutes second seconds hours times in gauge puffs amp amps dose doses "
    "shock shocks kilo kilos kg kilograms year years month months sprays spray tablets bags bag "
    "rounds round over am pm past".split()
)
_NOT_AMOUNTS_AFTER = frozenset(
    "at number in d dee over bed round that this the next first second third last other which "
    "one sats shock".split()
)
_TIMES = frozenset("o oclock am pm minute minutes hour hours".split())
_ORDINALS = "first second third fourth fifth sixth seventh eighth".split()
_TALK_OF_DOSES = frozenset(
    "of dose doses amp amps ampoule bolus push same again percent via by per kilo half and or "
    "left right now ok okay yes yeah full whole other".split()
)
_PER: dict[str, Literal["kg", "min"]] = {
    **dict.fromkeys(("kg", "kilo", "kilogram", "kig"), "kg"),
    **dict.fromkeys(("min", "minute"), "min"),
}
_IN_ALL = frozenset("altogether total ampoules ampules vials cumulative".split())
_INFUSED = frozenset("infusion infusing".split())
_BAGS_ML = 250, 500, 1000
_AMP_ML = 50  # of D50
_MONTHS = {"month": 12, "months": 12, "week": 52, "weeks": 52}  # and weeks, in a year


def is_dose_word(word: str) -> bool:
    return word == NUMBER or word in UNITS or word in ROUTES or word in _TALK_OF_DOSES


def read_dose(said: Sequence[Word], near: int, units: Sequence[Unit] = ()) -> Dose | None:
    """Read the amount nearest to a position, preferring one with a unit, and any route.

    With ``units``, an amount in any other is about something else.
    """
    said, near = _with_the_one_unsaid(said, near)
    texts = ["", *(word.text for word in said), "", "", "", "", ""]
    found = []
    for at, word in enumerate(said):
        before, after, unit = texts[at], texts[at + 2], UNITS.get(texts[at + 2])
        if word.text == "half" and after == "of":
            word = Word(NUMBER, 0.5)
        beside = {*texts[max(0, at - 1) : at + 1], *texts[at + 2 : at + 5]}
        if not word.value or (unit and units and unit not in units):
            continue
        if not _IN_ALL.isdisjoint(beside) or (unit in (None, "mL") and _is_a_flush(texts, at)):
            continue
        if unit is None:
            # "Three hundred in", and not "one in a thousand" or "one in the leg".
            counted = after in _COUNTED and (after != "in" or word.value == 1)
            a_pronoun = word.value == 1 and after != "of" and at != near + 1
            if (
                counted
                or a_pronoun
                or (before in _NOT_AMOUNTS_AFTER and not (before == "the" and word.value != 1))
            ):
                continue
            if after == "of" and NUMBER in texts[at + 3 : at + 5] and read_strength(said[at + 1 :]):
                unit = "mL"  # "a hundred of ten percent"
        per = _per(texts[at + 2 + (after in UNITS) :])
        found.append(
            (per is not None, unit is None, unit == "mL", abs(at - near), word.value, unit, per)
        )
    *_, amount, unit, per = min(found, key=lambda each: each[:4], default=(None, None, None))
    if amount is None and "amp" in texts and read_strength(said) == 500:
        amount, unit = _AMP_ML / (2 if "half" in texts else 1), "mL"
    route = next((ROUTES[text] for text in texts if text in ROUTES), None)
    # A drug that is hung in a bag, or runs over hours, is no bolus.
    diluted = unit not in (None, "mL", "L") and any(_is_a_bag(said, at) for at in range(len(said)))
    if (
        "mL" not in units[:1]
        and route in (None, "IV")
        and (diluted or _INFUSED.intersection(texts))
    ):
        route = "infusion"
    hinted = {match.meaning for match in _ways_in().find(said)}  # "in the leg, flushed" is no IM
    route = route or next((each for each in _WAYS_IN if each in hinted), None)
    return Dose(amount=amount, unit=unit, route=route, per=per) if amount or route else None


def _with_the_one_unsaid(said: Sequence[Word], near: int) -> tuple[Sequence[Word], int]:
    """Read "another milligram" and "milligram's in" as one milligram."""
    for at, word in enumerate(said):
        opens = at == 0 or said[at - 1].text in ("another", "second", "third", "full", *MARKS)
        if opens and word.text in ("milligram", "gram", "litre", "liter"):
            return [*said[:at], Word(NUMBER, 1), *said[at:]], near + (near >= at)
    return said, near


def _is_a_bag(said: Sequence[Word], at: int) -> bool:
    unit = UNITS.get(said[at + 1].text) if at + 1 < len(said) else None
    return bool(
        at
        and said[at - 1].text == "in"
        and said[at - 2].value != 1
        and (unit == "L" or said[at].value in _BAGS_ML)
    )


def _is_a_flush(texts: Sequence[str], at: int) -> bool:
    """Whether the number is that of "chased with twenty" or "ten mil flush"."""
    after = [text for text in texts[at + 2 : at + 5] if text != "of" and text not in UNITS]
    return after[:1] == ["flush"] or (
        texts[at] == "with" and texts[at - 1].startswith(("flush", "chas"))
    )


def _per(texts: Sequence[str]) -> Literal["kg", "min", "kg/min"] | None:
    """Read "per kilo", "a minute", "mg/kg" or "per kilo per minute" at the start of these words."""
    found = []
    for text in texts[:4]:
        if text in _PER:
            found.append(_PER[text])
        elif text not in ("per", "a"):
            break
    return "kg/min" if len(found) > 1 else next(iter(found), None)


def read_strength(said: Sequence[Word]) -> float | None:
    """Read "one in ten thousand", "twenty percent", "D50" or "50 mg per mL" as mg in each mL."""
    texts = ["", *(word.text for word in said), "", "", ""]
    for at, word in enumerate(said):
        before, after = texts[at], texts[at + 2 : at + 5]
        if word.value in (1000, 10_000) and before in ("in", "to") and said[at - 2].value == 1:
            return 1000 / (word.value or 1)
        if word.value and (after[0] == "percent" or before in ("d", "dee")) and word.value <= 50:
            return 10 * word.value
        if (
            word.value
            and UNITS.get(after[0]) == "mg"
            and after[1] == "per"
            and UNITS.get(after[2]) == "mL"
        ):
            return word.value
    return None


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
        a_pronoun = word.value == 1 and before in ("that", "this", "last", "next", "another", "new")
        if word.value is not None and before != "from" and after not in _TIMES and not a_pronoun:
            # A mean pressure is normal at values where a systolic is low.
            return None if "map" in texts[: at + 1] else (word.value, after)
    return None


def read_years(said: Sequence[Word]) -> float | None:
    """Read an age such as "four-year-old" or "eight months old"."""
    for word, unit in pairwise((*said, Word(""))):
        if word.value is not None:
            return round(word.value / _MONTHS.get(unit.text, 1), 2)
    return None


def read_ago(said: Sequence[Word]) -> float:
    """Read "two minutes ago" as seconds. A time that is not given may be as little as none."""
    pairs = pairwise(said)
    minutes = (word.value for word, unit in pairs if unit.text in ("minute", "minutes"))
    return min(60 * (next(minutes, None) or 0), MAX_SESSION_S)


@cache
def _ways_in() -> PhraseIndex[Route]:
    return PhraseIndex((phrase, route) for route, phrases in _WAYS_IN.items() for phrase in phrases)
