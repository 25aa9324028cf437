"""Mends mis-hearings such as "a tropine" and "deck strose", by their sound and their letters."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache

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
RARE = 100  # the dictionary counts a word less often than this: as good as nonsense

# Heard as themselves, so that they are never taken for the drug that they resemble.
OTHER_DRUGS = """
    adenosine aminophylline amlodipine ampicillin aspirin atracurium atrovent bicarbonate calcium
    ceftriaxone chlorhexidine chlorpromazine dexmedetomidine digoxin dobutamine dopamine dronedarone
    ephedrine etomidate fentanyl flumazenil furosemide glucagon glycopyrrolate heparin hydralazine
    hydrocodone hydromorphone ipratropium isoprenaline ketamine labetalol lidocaine magnesium
    marcaine metaraminol methadone metoprolol midazolam morphine naltrexone naproxen noradrenaline
    norepinephrine ondansetron oxycodone oxytocin paracetamol phenylephrine potassium propofol
    rocuronium salmeterol suboxone suxamethonium troponin vasopressin
""".split()
_NEVER_JOINED = MARKS | {NUMBER, "no", "not", "is"}


class Sounds:
    def __init__(self, targets: Iterable[str], is_known: Callable[[str], bool]) -> None:
        self._targets = list(dict.fromkeys([*(each.lower() for each in targets), *OTHER_DRUGS]))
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

    def _candidates(self, said: Sequence[Word]) -> Iterator[tuple[float, int, int, str]]:
        for start in range(len(said)):
            pieces: list[str] = []
            for word in said[start : start + MAX_PIECES]:
                if word.text in self._unjoined:
                    break
                pieces.append(word.text)
                joined = "".join(pieces)
                for score, target in self.alike(joined)[:1] if len(joined) >= LEAST_LETTERS else ():
                    if score >= LEAST_FOR_NONSENSE and score >= self._least(pieces):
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
        alike = process.extract(_key(heard), self._keys, scorer=fuzz.ratio, score_cutoff=50)
        for key, by_sound, i in alike:
            # Many words share a short key, so there the letters must count for more.
            weight = 0.6 if len(key) >= 5 else 0.4
            by_letters = fuzz.ratio(heard, self._targets[i])
            found.append((weight * by_sound + (1 - weight) * by_letters, self._targets[i]))
        return sorted(found, reverse=True)


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker()


def _key(text: str) -> str:
    key = metaphone(text.replace("x", "ks"))
    return "A" + key[1:] if key[:1] in "EIOU" else key
