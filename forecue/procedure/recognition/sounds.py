"""Mends mis-hearings such as "a tropine" and "deck strose", by their sound and their letters."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from jellyfish import metaphone
from rapidfuzz import fuzz, process

from forecue.procedure.recognition.words import MARKS, NUMBER, Word

MAX_PIECES = 5
LEAST_LETTERS = 5
LEAST_SCORE = 80
_NEVER_JOINED = MARKS | {NUMBER, "no", "not"}


class Sounds:
    def __init__(self, targets: Iterable[str], is_known: Callable[[str], bool]) -> None:
        self._targets = list(dict.fromkeys(target.lower() for target in targets))
        self._keys = [_key(target) for target in self._targets]
        self._is_known = lru_cache(maxsize=8192)(is_known)
        self._nearest = lru_cache(maxsize=8192)(self._search)

    def mend(self, said: Sequence[Word]) -> list[Word]:
        """Replace each run of words that sounds like a target, the best likenesses first."""
        mended: list[Word | None] = list(said)
        taken: set[int] = set()
        for _, start, end, target in sorted(self._candidates(said), key=lambda c: -c[0]):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                mended[start:end] = [Word(target), *[None] * (end - start - 1)]
        return [word for word in mended if word]

    def _candidates(self, said: Sequence[Word]) -> Iterator[tuple[float, int, int, str]]:
        for start in range(len(said)):
            joined, all_known = "", True
            for end, word in enumerate(said[start : start + MAX_PIECES], start + 1):
                if word.text in _NEVER_JOINED or word.text in self._targets:
                    break
                joined += word.text
                all_known &= self._is_known(word.text)
                if len(joined) < LEAST_LETTERS or (all_known and end == start + 1):
                    continue
                score, target = self._nearest(joined)
                # Words that make sense as they are must spell the target almost exactly.
                if score >= (93 if all_known else LEAST_SCORE):
                    yield score, start, end, target

    def _search(self, heard: str) -> tuple[float, str]:
        best = 0.0, ""
        for key, by_sound, i in process.extract(
            _key(heard), self._keys, scorer=fuzz.ratio, score_cutoff=70
        ):
            # Many words share a short key, so there the letters must count for more.
            weight = 0.6 if len(key) >= 5 else 0.35
            by_letters = fuzz.ratio(heard, self._targets[i])
            best = max(best, (weight * by_sound + (1 - weight) * by_letters, self._targets[i]))
        return best


def _key(text: str) -> str:
    key = metaphone(text.replace("x", "ks"))
    return "A" + key[1:] if key[:1] in "EIOU" else key
