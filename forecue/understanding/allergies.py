"""From the allergies in a health record to the drugs that a scenario must not advise."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from forecue.procedure.charts import Chart
from forecue.procedure.scenario import Scenario
from forecue.understanding.interpreter import interpreter_for


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_BREAK = re.compile(r"[;,:()]|\.\s|\s-\s|\b(?:but|although|however)\b", re.IGNORECASE)
_CLEARED = re.compile(
    r"\s*(?:tolerate[sd]|can (?:have|take)|not allergic|no (?:known )?(?:allergy|reaction))\b",
    re.IGNORECASE,
)
_BLAMED = _words(
    r"(?:allerg|reaction|intoleran|\w*sensitiv|anaphyla)\w* to (?:\w+ ){0,2}(?:\w+)\s*$"
)
_TREATED = _words(
    r"carr[iy]|has an?\b|uses\b|need|requir|treated|given|gave|respond|relieved|resolved|prescribed"
)
# Only these are ever excused, since withholding them wrongly does harm: "peanuts (given
# adrenaline)" must not withhold adrenaline, nor "lidocaine in saline" fluids.
_RESCUE, _DILUENTS = {"adrenaline", "salbutamol"}, {"fluids", "glucose"}
_INJECTOR = _words(r"epi ?-?pen|auto-? ?injector|jext|emerade|auvi")
_DISSOLVED = re.compile(r"\w in (?!\d{4})", re.IGNORECASE)
_CLASSES = {"lidocaine": _words(r"amide|local ana?esthetic|xylocaine")}


def concepts_for(scenario: Scenario, chart: Chart) -> tuple[str, ...]:
    """Return the drugs that the chart names as allergens, in every form that the scenario has."""
    drugs = {name for name, concept in scenario.concepts.items() if concept.kind == "drug"}
    blamed = {name for entry in chart.allergies for name in _allergens(scenario, drugs, entry)}
    return tuple(sorted(name for name in drugs if _substance(name) in blamed))


def _allergens(scenario: Scenario, drugs: set[str], entry: str) -> Iterator[str]:
    for at, part in enumerate(_BREAK.split(entry)):
        if _CLEARED.match(part) and not _BLAMED.search(_CLEARED.sub("", part, count=1)):
            continue
        named = _named(scenario, drugs, part)
        if _TREATED.search(part) or (at and _INJECTOR.search(part)):
            cause = _BLAMED.search(part)
            is_blamed = cause and not _TREATED.search(cause[0])
            named -= _RESCUE - (_named(scenario, drugs, cause[0]) if cause and is_blamed else set())
        yield from named - _DILUENTS if _DISSOLVED.search(part) else named


def _named(scenario: Scenario, drugs: set[str], text: str) -> set[str]:
    named = {
        spot.name for clause in interpreter_for(scenario).clauses(text) for spot in clause.spots
    }
    named |= {name for name, pattern in _CLASSES.items() if pattern.search(text)}
    typed = re.findall(r"[a-z]{8,}", text.lower())
    named |= {name for name in drugs if any(OSA.distance(name, word) <= 1 for word in typed)}
    return set(map(_substance, named & drugs))


def _substance(concept: str) -> str:
    return concept.removesuffix("_infusion")
