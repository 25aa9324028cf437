"""Keep out of a transcript what Whisper makes up: echoes of its prompt, and loops."""

import re
from collections.abc import Set
from difflib import SequenceMatcher

from jellyfish import metaphone
from rapidfuzz import fuzz

_NEGATIONS = frozenset({"no", "not", "dont", "cant", "isnt", "hasnt", "havent", "never"})
_LEAST_LETTERS_HEARD = 0.6
_LEAST_LIKENESS = 30
_SHORTEST_LOOP = 3


def letters(word: str) -> str:
    return re.sub(r"[\W_]", "", word.lower())


def reconcile(prompted: str, plain: str, terms: Set[str]) -> str:
    """Merge two transcripts of one sound, made with and without a prompt that lists ``terms``.

    The prompt may respell what was heard ("extra pine" as "atropine"). It may not supply a term
    where much less, or nothing like it, was heard, nor take a negation away.
    """
    ours, theirs = prompted.split(), plain.split()
    our_keys, their_keys = [letters(word) for word in ours], [letters(word) for word in theirs]
    merged: list[str] = []
    for _, a, b, c, d in SequenceMatcher(None, our_keys, their_keys, autojunk=False).get_opcodes():
        written, heard = our_keys[a:b], their_keys[c:d]
        named = "".join(word for word in written if word in terms)
        too_little = len("".join(heard)) < _LEAST_LETTERS_HEARD * len(named)
        supplied = too_little or (named and _likeness(written, heard) < _LEAST_LIKENESS)
        lost_negation = _NEGATIONS.isdisjoint(written) and not _NEGATIONS.isdisjoint(heard)
        merged += theirs[c:d] if supplied or (lost_negation and not named) else ours[a:b]
    return " ".join(merged)


def _likeness(written: list[str], heard: list[str]) -> float:
    one, other = "".join(written), "".join(heard)
    return max(fuzz.ratio(one, other), fuzz.ratio(metaphone(one), metaphone(other)))


def without_loops(text: str) -> str:
    """Keep one copy of any run of three or more words that is repeated back to back."""
    kept: list[str] = []
    keys: list[str] = []
    for word in text.split():
        kept.append(word)
        keys.append(letters(word))
        for length in range(_SHORTEST_LOOP, len(keys) // 2 + 1):
            if keys[-length:] == keys[-2 * length : -length]:
                del kept[-length:], keys[-length:]
                break
    return " ".join(kept)
