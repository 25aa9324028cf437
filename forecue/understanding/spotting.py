"""Finds the concepts that an utterance names."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from forecue.procedure.concepts import Concept
from forecue.procedure.formulary import Formulary
from forecue.procedure.phrases import FILLERS, PhraseIndex, longest
from forecue.procedure.words import Word
from forecue.understanding.markers import markers
from forecue.understanding.sounds import Sounds

Form = Literal["absent", "ordered", "stated", "phrases", "decoys"]
_FORMS: tuple[Form, ...] = get_args(Form)  # the first that fits is used
_LEAST_DRUG_LETTERS = 8


class Spot(NamedTuple):
    start: int
    end: int
    name: str
    concept: Concept
    form: Form


class Spotter:
    def __init__(self, concepts: Mapping[str, Concept], formulary: Formulary) -> None:
        self._concepts = concepts
        self._index = PhraseIndex(
            (phrase, (name, form))
            for name, concept in concepts.items()
            for form in _FORMS
            for phrase in getattr(concept, form)
        )
        known = self._index.words | markers().words | FILLERS
        stems = tuple(self._index.stems | markers().stems)
        # Every drug is heard as itself, so that none is taken for another that it resembles.
        others = concepts["other_drug"].phrases if "other_drug" in concepts else ()
        drugs = (*map(formulary.label, formulary.drugs), *"|".join(others).split("|"))
        self.sounds = Sounds(
            (sound for concept in concepts.values() for sound in concept.sounds),
            (name for name in drugs if name.isalpha() and len(name) >= _LEAST_DRUG_LETTERS),
            is_known=lambda word: word in known or word.startswith(stems),
        )

    def spot(self, said: Sequence[Word]) -> tuple[list[Spot], frozenset[str]]:
        """Return the concepts that the words name, and those that they only seem to."""
        matches = list(self._index.find(said))
        decoyed = {
            (name, at)
            for start, end, (name, form) in matches
            if form == "decoys"
            for at in range(start, end)
        }
        real = [
            match
            for match in matches
            if decoyed.isdisjoint((match.meaning[0], at) for at in range(match.start, match.end))
        ]
        spots: dict[tuple[int, int, str], Spot] = {}
        # A finding never hides an action, nor the reverse: "bilateral wheeze" is both.
        for findings in (False, True):
            layer = [m for m in real if self._stands_apart(m.meaning[0]) == findings]
            for start, end, (name, form) in longest(layer):
                spots.setdefault(
                    (start, end, name), Spot(start, end, name, self._concepts[name], form)
                )
        seeming = frozenset(name for name, _ in decoyed) - {spot.name for spot in spots.values()}
        return sorted(spots.values(), key=lambda spot: (spot.start, -spot.end)), seeming

    def _stands_apart(self, name: str) -> bool:
        concept = self._concepts[name]
        return concept.by_saying or (concept.kind == "finding" and not concept.implies)
