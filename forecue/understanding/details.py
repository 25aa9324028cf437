"""Fills a mention in from its line: which drug, how much, what was read, and what that shows."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from forecue.procedure.circulation import SHOCKS
from forecue.procedure.concepts import Concept
from forecue.procedure.events import Mention
from forecue.procedure.formulary import Formulary
from forecue.procedure.values import Dose, Unit
from forecue.procedure.words import Word
from forecue.understanding import doses
from forecue.understanding.interpreter import Interpreter, Parsed
from forecue.understanding.status import Verdict
from forecue.understanding.waiting import BARE_WORDS

_ENERGISED = *SHOCKS, "defib_charge"
_JOULES = 10, 400  # a bare number in this range, beside a shock, is its energy
_ONE_MORE = frozenset("another again more repeat repeating repeated next".split())
_MOST_COUNTED = 5  # "That's two" and "Three's in" count doses, and are no amounts
_OF_A_DRUG: tuple[Unit, ...] = "mg", "micrograms", "g", "mL", "units", "mmol"


def detailed(
    mentions: Sequence[Mention], line: Parsed, interpreter: Interpreter, *, child: bool = False
) -> tuple[Mention, ...]:
    """Return each mention with its details, and the findings that their values show."""
    found: dict[str, Mention] = {}
    shown: list[Mention] = []
    for mention in mentions:
        concept = interpreter.concepts[mention.concept]
        alike = [m for m in mentions if interpreter.concepts[m.concept].kind == concept.kind]
        said, at = _own_words(mention, line, {m.concept for m in alike})
        if concept.kind == "drug":
            mention = _with_dose(mention, said, at, interpreter)
            if mention.dose and mention.dose.amount and mention.dose.unit is None:
                named = any(spot.name == mention.concept for spot in line.spots)
                bare = line.length <= BARE_WORDS and mention.dose.amount > _MOST_COUNTED
                guessed = "unit" if named or bare else "drug"
                mention = mention.model_copy(update={"guessed": guessed})
        elif mention.concept in _ENERGISED:
            mention = _with_energy(mention, said, at)
        elif mention.concept in ("child", "weight") and mention.status == "done":
            spot = next((each for each in line.spots if each.name == mention.concept), None)
            years = doses.read_years(line.words[spot.start : spot.end + 1]) if spot else None
            mention = mention.model_copy(update={"value": years})
        elif concept.kind == "measurement" and mention.status == "done":
            value = doses.read_value(said[at:]) or _value_before(said, at)
            mention = mention.model_copy(update={"value": value[0] if value else None})
            shown += _shown(mention, concept, value, child=child) if value else ()
        found[mention.concept] = mention
    # A number outranks a word for it, as in "his pressure's low, one ten over sixty".
    return tuple((found | {each.concept: each for each in shown}).values())


def _shown(
    mention: Mention, concept: Concept, value: tuple[float, str], *, child: bool
) -> Iterator[Mention]:
    for reading in concept.readings if mention.note != "recap" else ():
        status = reading.status(*value, child=child)
        # A normal value denies the first finding, and the rarer ones only leave a line if present.
        yield Mention(
            concept=reading.finding,
            status=status,
            note=None if reading is concept.reading or status == "done" else "recap",
            confidence=mention.confidence,
        )


def _value_before(said: Sequence[Word], at: int) -> tuple[float, str] | None:
    """Read "eighty systolic" and "ninety-two percent on the sats"."""
    return doses.read_value(said[max(0, at - 4) : at + 1]) if at else None


def _with_dose(mention: Mention, said: list[Word], at: int, interpreter: Interpreter) -> Mention:
    formulary, concept = interpreter.formulary, interpreter.concepts[mention.concept]
    named = _member(formulary, mention.concept, said, at)
    details: dict[str, object] = {"drug": named if named != mention.concept else None}
    if mention.status != "mentioned" or mention.note == "earlier":
        drug = formulary.drugs.get(named or concept.drug or "")
        units = ("mL", "L") if drug and drug.unit == "mL" else _OF_A_DRUG
        details |= {
            "dose": doses.read_dose(said, at, units),
            "mg_per_ml": doses.read_strength(said),
        }
    if mention.note == "earlier":
        details["ago_s"] = doses.read_ago(said)
    return _counted(mention.model_copy(update=details), said, at)


def _member(formulary: Formulary, concept: str, said: Sequence[Word], at: int) -> str | None:
    own = [
        match for match in formulary.spot(said) if formulary.concept_of(match.meaning) == concept
    ]
    return min(own, key=lambda match: abs(match.start - at)).meaning if own else None


def _with_energy(mention: Mention, said: list[Word], at: int) -> Mention:
    spoken = [Word("") if word.text in ("at", "shock") else word for word in said]
    dose = doses.read_dose(spoken, at, ("J",))
    low, high = _JOULES
    if dose and dose.amount and (dose.unit or dose.per or low <= dose.amount <= high):
        energy = Dose(amount=dose.amount, unit="J", per=dose.per)
        mention = mention.model_copy(update={"dose": energy})
    return _counted(mention, said, at) if mention.concept != "defib_charge" else mention


def _counted(mention: Mention, said: Sequence[Word], at: int) -> Mention:
    if mention.status not in ("done", "ordered"):
        return mention
    nth = doses.read_nth(said, at) if mention.status == "done" else None
    another = mention.note is None and any(word.text in _ONE_MORE for word in said)
    return mention.model_copy(update={"nth": nth, "note": "another" if another else mention.note})


def _own_words(mention: Mention, line: Parsed, rivals: Collection[str]) -> tuple[list[Word], int]:
    """Return the words that can hold a concept's numbers, and its place among them."""
    own = [verdict for verdict in line.verdicts if verdict.spot.name == mention.concept]
    if not own:
        # It goes unnamed, so it has the words that no other concept has a claim on.
        others = [v for v in line.verdicts if v.spot.concept.kind in ("drug", "measurement")]
        taken = {at for v in others for at in range(v.clause.start, v.clause.end)}
        unnamed = [name for name in rivals if all(spot.name != name for spot in line.spots)]
        free = [word for at, word in enumerate(line.words) if at not in taken]
        return (free if len(unnamed) == 1 else []), 0
    around = [_around(verdict) for verdict in own if verdict.status == mention.status]
    around += (_around(verdict) for verdict in own if verdict.status != mention.status)
    numbered = (each for each in around if any(word.value is not None for word in each[0]))
    if found := next(numbered, None):
        return found
    # "Adrenaline, please. Five hundred micrograms." A number elsewhere is its own if it is alone.
    alone = all(
        v.spot.name == mention.concept
        for v in line.verdicts
        if v.spot.concept.kind in ("drug", "measurement")
    )
    return (
        (line.words, own[0].spot.start)
        if alone and own[0].spot.concept.kind == "drug"
        else around[0]
    )


def _around(verdict: Verdict) -> tuple[list[Word], int]:
    spot, clause = verdict.spot, verdict.clause
    texts = [word.text for word in clause.words]
    at, first, last = spot.start - clause.start, 0, len(texts)
    others = [
        s for s in clause.spots if s.name != spot.name and s.concept.kind == spot.concept.kind
    ]
    if others:
        # "Ten units of insulin in fifty mils of dextrose": each has its side of the word between.
        lists = [i for i, text in enumerate(texts) if text in ("and", "or", "plus", "in", "with")]
        if any(other.start < spot.start for other in others):
            first = max((i for i in lists if i < at), default=first)
        if any(other.start > spot.start for other in others):
            last = min((i for i in lists if i >= spot.end - clause.start), default=last)
    said = clause.words[first:last]
    if last == len(texts):
        for later in takewhile(lambda each: each.link == ",", verdict.tail):
            said += later.words
    return said, at - first
