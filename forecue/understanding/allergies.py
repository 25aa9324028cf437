"""The allergies that a line tells of: outright, or as the answer to "any allergies?"."""

from collections.abc import Collection, Iterator

from forecue.procedure.allergies import allergens
from forecue.procedure.events import Mention
from forecue.understanding.interpreter import Interpreter, Parsed

_A_LIST = 8  # words at most. A longer line goes on to what else to give, or what the patient takes.


def told_allergies(line: Parsed, interpreter: Interpreter) -> dict[str, str]:
    """Return the concept of each drug or class that the grammar reads as an allergen."""
    named = interpreter.formulary.spot(line.words)
    return {
        drug: spot.name
        for spot in (verdict.spot for verdict in line.verdicts if verdict.note == "allergy")
        for drug in [m.meaning for m in named if m.start < spot.end and m.end > spot.start]
        or [spot.concept.drug or spot.name]
    }


def named_allergies(
    line: Parsed, interpreter: Interpreter, excepted: Collection[str]
) -> dict[str, str]:
    """Return the same for a line that is known to be about an allergy."""
    formulary = interpreter.formulary
    first = formulary.spot(line.words)[:1]
    said = line.words[: first[0].end] if first and line.length > _A_LIST else line.words
    blamed = sorted(allergens(formulary, " ".join(word.text for word in said)))
    concepts = {n: formulary.concept_of(n) if n in formulary.drugs else n for n in blamed}
    return {
        name: concept if concept in interpreter.concepts else "other_drug"
        for name, concept in concepts.items()
        if concept not in excepted
    }


def as_mentions(blamed: dict[str, str]) -> Iterator[Mention]:
    for drug, concept in blamed.items():
        member = None if drug == concept else drug
        yield Mention(concept=concept, status="mentioned", note="allergy", drug=member)
