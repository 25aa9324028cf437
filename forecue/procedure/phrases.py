"""The phrase patterns of packs, and an index that finds many of them at once.

``him|her``  either word        ``intubat*``  any ending      ``(now)``  optional
``<n>``      any number         ``<1-15>``    one in a range  ``^ $``    a clause's start, end
``~``        "the", "his"…      ``...``       up to three words
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product
from math import inf
from typing import Generic, NamedTuple, TypeVar

from forecue.procedure.words import MARKS, NUMBER, Word, words

Meaning = TypeVar("Meaning")

FILLERS = frozenset(
    "the a an his her him their them that this those these some another more our your my me "
    "us patient first second third next new".split()
)
# A gap stops at these, so that it can neither swallow a negation nor join two clauses.
_BARRIERS = MARKS | {"not", "no", "never", "and", "but", "or", "so", "then", "if"}
_MAX_GAP = 3
_MOST_EXAMPLES = 16  # of one phrase
_KEY = 3  # patterns are indexed by this many letters of their first word
_RANGE = re.compile(r"<(?:n|(\d+\.?\d*)-(\d+\.?\d*))>")
_SYMBOLS = ("~", "...", "^", "$")


@dataclass(frozen=True, slots=True)
class _Element:
    symbol: str = ""
    exact: frozenset[str] = frozenset()
    stems: tuple[str, ...] = ()
    ranges: tuple[tuple[float, float], ...] = ()
    optional: bool = False

    def accepts(self, word: Word) -> bool:
        if word.value is not None:
            return any(low <= word.value <= high for low, high in self.ranges)
        return word.text in self.exact or word.text.startswith(self.stems)

    def ends(self, said: Sequence[Word], at: int) -> Iterator[int]:
        """Yield each position at which the element can end if it starts here."""
        if self.symbol == "^":
            yield from [at] if at == 0 or said[at - 1].text in MARKS else []
        elif self.symbol == "$":
            yield from [at] if at == len(said) or said[at].text in MARKS else []
        elif self.symbol:
            yield at
            for end, word in enumerate(said[at : at + _MAX_GAP], at + 1):
                if word.text not in FILLERS if self.symbol == "~" else word.text in _BARRIERS:
                    break
                yield end
        else:
            if self.optional:
                yield at
            if at < len(said) and self.accepts(said[at]):
                yield at + 1


class Match(NamedTuple, Generic[Meaning]):
    start: int
    end: int
    meaning: Meaning


class _Entry(NamedTuple, Generic[Meaning]):
    needs: frozenset[str]  # the keys of a later word that it cannot match without
    pattern: tuple[_Element, ...]
    meaning: Meaning


class PhraseIndex(Generic[Meaning]):
    """Finds phrases in words, in time that grows with the words and hardly with the phrases."""

    def __init__(self, phrases: Iterable[tuple[str, Meaning]]) -> None:
        self._by_key: dict[str, list[_Entry[Meaning]]] = defaultdict(list)
        self.words: set[str] = set()  # those that a phrase spells out
        self.stems: set[str] = set()
        for phrase, meaning in phrases:
            pattern = _compile(phrase)
            for element in pattern:
                self.words |= element.exact
                self.stems.update(element.stems)
            required = [i for i, each in enumerate(pattern) if not (each.optional or each.symbol)]
            entry = _Entry(_keys(pattern[required[-1] : required[-1] + 1]), pattern, meaning)
            for key in _keys(pattern[: required[0] + 1]):
                self._by_key[key].append(entry)

    def find(self, said: Sequence[Word]) -> Iterator[Match[Meaning]]:
        """Yield every match, overlapping ones too, each as short as its gaps allow."""
        keys = [word.text[:_KEY] for word in said]
        present = frozenset(keys)
        for start, key in enumerate(keys):
            for needs, pattern, meaning in self._by_key.get(key, ()):
                if not needs.isdisjoint(present) and (end := _end(pattern, said, start)):
                    yield Match(start, end, meaning)


def _end(pattern: Sequence[_Element], said: Sequence[Word], start: int) -> int | None:
    ends = {start}
    for element in pattern:
        ends = {end for at in ends for end in element.ends(said, at)}
        if not ends:
            return None
    return max(ends) if pattern[-1].optional else min(ends)


def longest(matches: Iterable[Match[Meaning]]) -> list[Match[Meaning]]:
    """Drop each match that lies inside a longer one, and put the rest in order."""
    kept: list[Match[Meaning]] = []
    for match in sorted(matches, key=lambda m: (m.start, -m.end)):
        if not kept or match.end > kept[-1].end or match[:2] == kept[-1][:2]:
            kept.append(match)
    return kept


def checked(phrase: str) -> str:
    _compile(phrase)
    return phrase


@lru_cache(maxsize=16384)
def _compile(phrase: str) -> tuple[_Element, ...]:
    pattern = tuple(element for part in phrase.lower().split() for element in _elements(part))
    if all(element.symbol or element.optional for element in pattern):
        raise ValueError(f"the phrase {phrase!r} needs a word that is not optional")
    if next(element.symbol for element in pattern if element.symbol != "^"):
        raise ValueError(f"the phrase {phrase!r} must begin with a word")
    return pattern


@lru_cache(maxsize=16384)
def _elements(part: str) -> tuple[_Element, ...]:
    if part in _SYMBOLS:
        return (_Element(symbol=part),)
    if not any(sign in part for sign in "|*()<>"):
        return tuple(_choice([word]) for word in _spoken(part))
    optional = part.startswith("(") and part.endswith(")")
    listed = (part[1:-1] if optional else part).split("|")
    return (_choice([choice for each in listed for choice in _single(each)], optional=optional),)


def _single(choice: str) -> list[str]:
    if _RANGE.fullmatch(choice) or (choice.endswith("*") and len(choice) > _KEY):
        return [choice]
    spoken = _spoken(choice)
    if len(spoken) != 1 or any(sign in choice for sign in "*()<>"):
        raise ValueError(
            f"{choice!r} must be one word, a number, or at least {_KEY} letters before a *"
        )
    return spoken


@lru_cache(maxsize=16384)
def _spoken(text: str) -> list[str]:
    return [w.text if w.value is None else f"<{w.value:f}-{w.value:f}>" for w in words(text)]


def _choice(choices: Sequence[str], *, optional: bool = False) -> _Element:
    ranges = [match.groups() for choice in choices if (match := _RANGE.fullmatch(choice))]
    return _Element(
        exact=frozenset(choices),
        stems=tuple(choice[:-1] for choice in choices if choice.endswith("*")),
        ranges=tuple((float(low or 0), float(high or inf)) for low, high in ranges),
        optional=optional,
    )


def _keys(elements: Iterable[_Element]) -> frozenset[str]:
    listed = (word for element in elements for word in element.exact)
    return frozenset(NUMBER if word[0] == "<" else word[:_KEY] for word in listed)


def examples(phrase: str) -> Iterator[str]:
    """Yield wordings that a phrase pattern matches, without its optional words."""
    parts = [p for p in phrase.split() if p not in ("~", "...", "^", "$") and p[0] != "("]
    for chosen in islice(product(*(part.split("|") for part in parts)), _MOST_EXAMPLES):
        said = " ".join(chosen).replace("*", "").replace("<n>", "5")
        yield re.sub(r"<([\d.]+)-[\d.]+>", r"\1", said)
