"""From an allergy, as a record or a team names it, to the drugs that it rules out."""

import re
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import OSA

from forecue.procedure.charts import Chart
from forecue.procedure.formulary import Formulary
from forecue.procedure.words import words


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_BREAK = re.compile(r"[;,:()]|\.\s|\s-\s|\b(?:but|although|however)\b", re.IGNORECASE)
_CLEARED = re.compile(
    r"\s*(?:tolerate[sd]|can (?:have|take)|not allergic|no (?:known )?(?:allergy|reaction)|"
    r"denies (?:an |any )?allergy)\b|\s*[\w-]+ (?:is |was )?(?:well )?(?:tolerated|ok)\W*$",
    re.IGNORECASE,
)
# In these, having or being given a drug is what brought the reaction on.
_CAUSED = _words(
    r"(?:when|after|while|whilst|if|once|since)\W+(?:\w+\W+){0,2}(?:given|prescribed|received)\b|"
    r"(?:given|prescribed|received|treated with)\b(?=.+\b(?:and|then) (?:got|developed|had|came))|"
    r"has an? (?=(?:[\w-]+ ){1,3}(?:allerg|intoleran|\w*sensitiv))"
)
_BLAMED = _words(
    r"(?:allerg|reaction|intoleran|\w*sensitiv|anaphyla)\w* to (?:(?!\w+ to )\w+ ){0,2}(?:\w+)\s*$"
)
# What follows these, or stands before the last few, treated the reaction.
_TREATED = _words(
    r"carr[iy]\w*|has an?\b|uses\b|need\w*|requir\w*|treated|given|gave|respond\w*|relieved|"
    r"resolved|reversed|settled|prescribed|received"
)
_INJECTOR = _words(r"epi ?-?pen|auto-? ?injector|jext|emerade|auvi")
_DISSOLVED = re.compile(r"\w in (?!\d{4})", re.IGNORECASE)
_LEAST_MISSPELT = 6  # letters: a shorter word is one slip from too many others
_LEAST_MISSPELT_BRAND = 8


def allergens(formulary: Formulary, entry: str, codes: Iterable[str] = ()) -> set[str]:
    """Return the drugs and classes that one entry of a record blames."""
    coded = {code.upper() for code in (entry, *codes)}
    found = {name for name, drug in formulary.drugs.items() if coded.intersection(drug.codes)}
    for at, part in enumerate(_BREAK.split(entry)):
        if _CLEARED.match(part):
            still = _BLAMED.search(_CLEARED.sub("", part, count=1))
            part = still[0] if still else ""
        part = _CAUSED.sub(" ", part)
        cause, treated = _BLAMED.search(part), _TREATED.search(part)
        if cause and not _TREATED.search(cause[0]):
            part = cause[0] if treated else part
        elif treated and treated.start() and not at:
            part = part[: treated.start()]  # "Penicillin needing steroids"
        elif at and (treated or _INJECTOR.search(part)):
            continue
        named = set(_named(formulary, part))
        if _DISSOLVED.search(part) and len(named) > 1:
            named -= {name for name, drug in formulary.drugs.items() if drug.diluent}
        found |= named
    return found


def _named(formulary: Formulary, text: str) -> Iterator[str]:
    said = words(text.replace("\N{GREEK SMALL LETTER BETA}", "beta "))
    spotted = formulary.spot(said)
    yield from (match.meaning for match in spotted)
    yield from formulary.contained_in(said)
    yield from formulary.classes_in(said)
    known = {at for match in spotted for at in range(match.start, match.end)}
    for at, word in enumerate(said):
        if len(word.text) >= _LEAST_MISSPELT and at not in known:
            yield from _misspelt(formulary, word.text)
            yield from formulary.classes_by_stem(word.text)


def _misspelt(formulary: Formulary, word: str) -> Iterator[str]:
    for drug in formulary.drugs:
        # Short brands are too like plain words: "versed" and "verses".
        names = formulary.phrases(drug)[: None if len(word) >= _LEAST_MISSPELT_BRAND else 1]
        if any(OSA.distance(word, name) <= 1 for name in names):
            yield drug


def ruled_out(formulary: Formulary, blamed: Iterable[str], *, cross: bool = True) -> set[str]:
    """Return the drugs that these allergens rule out. ``cross`` adds those that may cross-react."""
    tags = set(blamed)
    for drug in tags & formulary.drugs.keys():
        own = formulary.drugs[drug]
        tags.update(own.ingredients)
        tags.update(
            c for c in own.classes if c in formulary.classes and formulary.classes[c].shared
        )
    if cross:
        tags.update(*(formulary.classes[name].cross for name in tags & formulary.classes.keys()))
    # A drug that gives its concept its name, as salbutamol does, blames no other member.
    return {
        name
        for name, drug in formulary.drugs.items()
        if tags.intersection((name, *drug.classes, *drug.ingredients))
        or (drug.concept in tags and drug.concept not in formulary.drugs)
    }


def charted(formulary: Formulary, chart: Chart) -> dict[str, set[str]]:
    """Return the allergens of each entry in a patient's record."""
    return {
        entry: allergens(formulary, entry, chart.allergy_codes.get(entry, ()))
        for entry in chart.allergies
    }
