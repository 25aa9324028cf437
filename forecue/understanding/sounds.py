"""Mends mis-hearings such as "a tropine" and "deck strose", by their sound and their letters."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Protocol

from jellyfish import metaphone
from rapidfuzz import fuzz, process
from spellchecker import SpellChecker

from forecue.procedure.words import MARKS, NUMBER, Word

MAX_PIECES = 5
LEAST_LETTERS = 5
# The likeness, out of 100, that a run of words needs. The more sense it makes as it is, the more.
LEAST_FOR_NONSENSE = 74
LEAST_FOR_ENGLISH = 85
LEAST_FOR_ONE_ENGLISH_WORD = 91
LEAST_FOR_KNOWN = 93
LEAST_FOR_OTHERS = 88
LEAST_IN_LETTERS = 72
RARE = 100  # the dictionary counts a word less often than this: as good as nonsense

_NEVER_JOINED = MARKS | {NUMBER, "no", "not", "is"}
_BEFORE_A_DRUG = frozenset("of give giving given gave push pushing pushed the some".split())
_AFTER_A_DRUG = frozenset((NUMBER, *"is has in given going running pushed please".split()))


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Sounds:
    def __init__(
        self, expected: Iterable[str], others: Iterable[str], is_known: Callable[[str], bool]
    ) -> None:
        """``others`` are heard as themselves, and are only mended from a close likeness."""
        self._expected = dict.fromkeys(each.lower() for each in expected)
        self._targets = list(self._expected | dict.fromkeys(others))
        self._keys = [_key(target) for target in self._targets]
        self._unjoined = _NEVER_JOINED | set(self._targets)
        self._is_known = lru_cache(maxsize=8192)(is_known)
        self._dictionary = _dictionary()
        self.alike = lru_cache(maxsize=8192)(self._alike)

    def mend(self, said: Sequence[Word]) -> list[Word]:
        """Replace each run of words that sounds like a target, the best likenesses first."""
        mended: list[Word | None] = list(said)
        taken: set[int] = set()
        for _, start, end, target in sorted(self._candidates(said), key=lambda c: -c[0]):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                mended[start:end] = [Word(target), *[None] * (end - start - 1)]
        return [word for word in mended if word]

    def strange_subjects(self, said: Sequence[Word], named: Iterable[Span]) -> list[str]:
        """List each rare word that stands where a drug's name would, and names no concept."""
        taken = {at for span in named for at in range(span.start, span.end)}
        texts = ["", *(word.text for word in said), ""]
        strange = []
        for at, word in enumerate(said):
            placed = texts[at] in _BEFORE_A_DRUG or texts[at + 2] in _AFTER_A_DRUG
            free = placed and at not in taken and len(word.text) > LEAST_LETTERS
            if free and not self._is_known(word.text) and self._dictionary[word.text] < RARE:
                strange.append(word.text)
        return strange

    def _candidates(self, said: Sequence[Word]) -> Iterator[tuple[float, int, int, str]]:
        for start in range(len(said)):
            pieces: list[str] = []
            for word in said[start : start + MAX_PIECES]:
                if word.text in self._unjoined:
                    break
                pieces.append(word.text)
                joined = "".join(pieces)
                for score, target in self.alike(joined)[:1] if len(joined) >= LEAST_LETTERS else ():
                    least = LEAST_FOR_NONSENSE if target in self._expected else LEAST_FOR_OTHERS
                    if (
                        score >= least
                        and score >= self._least(pieces)
                        and _could_be(pieces, target)
                    ):
                        yield score, start, start + len(pieces), target

    def _least(self, pieces: Sequence[str]) -> float:
        unknown = [piece for piece in pieces if not self._is_known(piece)]
        if not unknown:
            return LEAST_FOR_KNOWN if len(pieces) > 1 else float("inf")
        nonsense = [piece for piece in unknown if self._dictionary[piece] < RARE]
        if 2 * sum(map(len, nonsense)) >= sum(map(len, pieces)):
            return LEAST_FOR_NONSENSE
        # A recogniser breaks a rare word into short common ones. A long one was probably meant.
        whole = len(pieces) == 1 or max(map(len, pieces)) > 6
        return LEAST_FOR_ONE_ENGLISH_WORD if whole else LEAST_FOR_ENGLISH

    def _alike(self, heard: str) -> list[tuple[float, str]]:
        """List the targets most like what was heard, each with its likeness, the best first."""
        found = []
        alike = process.extract(_key(heard), self._keys, scorer=fuzz.ratio, score_cutoff=55)
        for key, by_sound, i in alike:
            # Many words share a short key, so there the letters must count for more.
            weight = 0.6 if len(key) >= 5 else 0.4
            by_letters = fuzz.ratio(heard, self._targets[i])
            found.append((weight * by_sound + (1 - weight) * by_letters, self._targets[i]))
        return sorted(found, reverse=True)


def _could_be(pieces: Sequence[str], target: str) -> bool:
    """One long word that is spelled quite otherwise is another drug, as dextran is no dextrose."""
    close = (
        fuzz.ratio(pieces[0], target) >= LEAST_IN_LETTERS and abs(len(pieces[0]) - len(target)) <= 3
    )
    return len(pieces) > 1 or close


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker()


def _key(text: str) -> str:
    key = metaphone(text.replace("x", "ks"))
    return "A" + key[1:] if key[:1] in "EIOU" else key
