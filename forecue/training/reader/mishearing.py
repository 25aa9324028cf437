"""A transcript as a speech recogniser might write it, for the reader to learn from."""

import re
from collections import defaultdict
from functools import cache
from random import Random

from jellyfish import metaphone
from spellchecker import SpellChecker

_COMMON = 300  # the dictionary counts a word this often, or a recogniser would not choose it
_WORD = re.compile(r"[A-Za-z]{2,}")
_DROPPED = 0.25  # of the words that go wrong
_LONG = 8


def misheard(text: str, rate: float, random: Random) -> str:
    """Replace a share of the words by others that sound alike. Long, rare words go wrong most."""

    def heard(match: re.Match[str]) -> str:
        word = match[0].lower()
        if random.random() >= rate * (3 if len(word) >= _LONG else 1):
            return match[0]
        if len(word) < _LONG:
            return "" if random.random() < _DROPPED else _alike(word, random)
        cut = random.randrange(3, len(word) - 2)
        return random.choice(("", " ")).join(_alike(w, random) for w in (word[:cut], word[cut:]))

    return _WORD.sub(heard, text)


def unpunctuated(text: str) -> str:
    return re.sub(r"[,?!]|\.(?!\d)", "", text).lower()


def _alike(word: str, random: Random) -> str:
    choices = [each for each in _by_sound()[metaphone(word)] if abs(len(each) - len(word)) <= 1]
    return random.choice(choices or [word])


@cache
def _by_sound() -> defaultdict[str, list[str]]:
    sounds = defaultdict(list)
    for word, count in sorted(SpellChecker().word_frequency.items()):
        if count >= _COMMON and word.isalpha():
            sounds[metaphone(word)].append(word)
    return sounds
