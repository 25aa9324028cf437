"""The drugs that forecue knows: their names, classes, strengths and plausible doses."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from pydantic import Field

from forecue.procedure.concepts import Phrase, Tag
from forecue.procedure.phrases import Match, PhraseIndex, longest
from forecue.procedure.values import Name, Route, Unit, Value, omissible, same_route
from forecue.procedure.words import Word, words


class Stock(Value):
    per_ml: float = Field(gt=0, description="In the drug's unit.")
    routes: tuple[Route, ...] = Field((), description="What this strength is kept for.")


class Drug(Value):
    label: Name | None = Field(None, description="By default, its id.")
    concept: Tag | None = Field(None, description="What a dose is recorded as. By default, its id.")
    names: tuple[Phrase, ...] = Field((), description="Brands and spellings, beside its label.")
    within: tuple[Phrase, ...] = Field((), description="Products that contain it, for allergies.")
    codes: tuple[Name, ...] = Field((), description="Such as RXNORM:703.")
    classes: tuple[Tag, ...] = ()
    ingredients: tuple[Tag, ...] = Field((), description="The formulary's drugs that it contains.")
    essential: bool = Field(False, description="It saves a life, and has no substitute.")
    diluent: bool = Field(False, description="Other drugs come dissolved in it.")
    unit: Unit = "mg"
    plausible: dict[Route, tuple[float, float]] = Field({}, description="An adult's, by route.")
    stock: tuple[Stock, ...] = ()

    def range_for(self, route: Route | None) -> tuple[float, float] | None:
        """Return the least and most that an adult is given at once, if that is known."""
        if route in self.plausible:
            return self.plausible[route]
        listed = self.plausible.items()
        ranges = [each for own, each in listed if route and same_route(own, route)]
        ranges = ranges or [each for own, each in listed if own != "infusion"]
        return (min(low for low, _ in ranges), max(high for _, high in ranges)) if ranges else None


class DrugClass(Value):
    names: tuple[Phrase, ...] = ()
    stems: tuple[Name, ...] = omissible((), "Of members' names: `cef-` begins, `-olol` ends one.")
    shared: bool = Field(False, description="An allergy to one member rules out the others.")
    cross: tuple[Tag, ...] = Field((), description="Classes that may cross-react.")


class Formulary(Value):
    classes: dict[Tag, DrugClass] = Field({})
    drugs: dict[Tag, Drug] = Field({})

    def label(self, drug: str) -> str:
        return self.drugs[drug].label or drug.replace("_", " ")

    def concept_of(self, drug: str) -> str:
        return self.drugs[drug].concept or drug

    def members(self, concept: str) -> list[str]:
        return [drug for drug in self.drugs if self.concept_of(drug) == concept]

    def phrases(self, drug: str) -> tuple[str, ...]:
        return self.label(drug).lower(), *self.drugs[drug].names

    def tags(self, drug: str) -> frozenset[str]:
        """Return every name under which a rule or an allergy can mean this drug."""
        parts = [drug, *(each for each in self.drugs[drug].ingredients if each in self.drugs)]
        return frozenset(
            tag
            for part in parts
            for tag in (part, self.concept_of(part), *self.drugs[part].classes)
        )

    def spot(self, said: Sequence[Word]) -> list[Match[str]]:
        """Find the drugs that these words name."""
        return longest(self._names.find(said))

    def named_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(match.meaning for match in self.spot(words(text))))

    def classes_in(self, said: Sequence[Word]) -> Iterator[str]:
        return (match.meaning for match in self._class_names.find(said))

    def classes_by_stem(self, word: str) -> Iterator[str]:
        """Yield the classes of a drug that the formulary lacks, by its generic name."""
        for name, each in self.classes.items():
            if any(fnmatchcase(word, stem.replace("-", "*")) for stem in each.stems):
                yield name

    def contained_in(self, said: Sequence[Word]) -> Iterator[str]:
        return (match.meaning for match in self._products.find(said))

    @cached_property
    def _names(self) -> PhraseIndex[str]:
        return PhraseIndex((phrase, drug) for drug in self.drugs for phrase in self.phrases(drug))

    @cached_property
    def _class_names(self) -> PhraseIndex[str]:
        return PhraseIndex((p, name) for name, each in self.classes.items() for p in each.names)

    @cached_property
    def _products(self) -> PhraseIndex[str]:
        return PhraseIndex((p, name) for name, each in self.drugs.items() for p in each.within)
