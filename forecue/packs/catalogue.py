"""The shared concepts as an author looks them up: by name, with wordings in place of patterns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from forecue.packs.loading import shared_concepts
from forecue.procedure.concepts import Kind

_MOST_EXAMPLES = 16  # of one phrase


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    label: str
    kind: Kind
    wordings: tuple[str, ...]


def catalogue(word: str = "") -> Iterator[Entry]:
    """Yield the concepts with the word in their name or phrases, and those of their wordings."""
    wanted = word.strip().lower()
    for name, concept in sorted(shared_concepts().items()):
        phrases = (*concept.phrases, *concept.stated) if wanted else ()
        said = dict.fromkeys(each for phrase in phrases for each in examples(phrase))
        wordings = tuple(each for each in said if wanted in each)
        if wordings or wanted in f"{name} {concept.label.lower()}":
            yield Entry(name, concept.label, concept.kind, wordings)


def examples(phrase: str) -> Iterator[str]:
    """Yield wordings that a phrase pattern matches, without its optional words."""
    parts = [p for p in phrase.split() if p not in ("~", "...", "^", "$") and p[0] != "("]
    for chosen in islice(product(*(part.split("|") for part in parts)), _MOST_EXAMPLES):
        said = " ".join(chosen).replace("*", "").replace("<n>", "5")
        yield re.sub(r"<([\d.]+)-[\d.]+>", r"\1", said)
