"""From the allergies in a health record to the drugs that a scenario must not advise."""

import re

from rapidfuzz.distance import OSA

from forecue.procedure.charts import Chart
from forecue.procedure.recognition.interpreter import interpreter_for
from forecue.procedure.scenario import Scenario

# "Peanuts (carries an EpiPen)" must not withhold adrenaline, nor "lidocaine in saline" fluids.
_NOT_THE_ALLERGEN = re.compile(
    r"\b(?:carr(?:ies|ying)|has an?|uses|need(?:s|ed|ing)|requir\w+|treat\w+|respond\w+|relieved"
    r"|resolved|prescribed|tolerat\w+|not allergic|no (?:known )?(?:allergy|reaction))\b[^;.()]*"
    r"|(?<=\w) in \b[^;.,()]*",
    re.IGNORECASE,
)
_CLASSES = {"lidocaine": re.compile(r"\b(?:amide|local an(?:a)?esthetic|xylocaine)", re.IGNORECASE)}


def concepts_for(scenario: Scenario, chart: Chart) -> tuple[str, ...]:
    """Return the drugs that the chart names as allergens, in every form that the scenario has."""
    allergens = [_NOT_THE_ALLERGEN.sub(" ", text) for text in chart.allergies]
    read = interpreter_for(scenario).clauses
    named = {spot.name for text in allergens for clause in read(text) for spot in clause.spots}
    named |= {name for name, pattern in _CLASSES.items() if any(map(pattern.search, allergens))}
    drugs = {name for name, concept in scenario.concepts.items() if concept.kind == "drug"}
    typed = {word for text in allergens for word in re.findall(r"[a-z]{8,}", text.lower())}
    named |= {name for name in drugs if any(OSA.distance(name, word) <= 1 for word in typed)}
    substances = {_substance(name) for name in named & drugs}
    return tuple(sorted(name for name in drugs if _substance(name) in substances))


def _substance(concept: str) -> str:
    return concept.removesuffix("_infusion")
