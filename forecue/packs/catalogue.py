"""The shared concepts as an author looks them up: by name, with wordings in place of patterns."""

from collections.abc import Iterator
from dataclasses import dataclass

from forecue.packs.medicine import shared_concepts
from forecue.procedure.concepts import Kind
from forecue.procedure.phrases import examples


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
