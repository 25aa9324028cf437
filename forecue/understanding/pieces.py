"""Cuts a long utterance, such as a paragraph of a transcript, into lines that can be read."""

import re

MOST_WORDS = 60  # the reader was trained on lines up to about this long
_BREAKS = re.compile(r"(?<=[.?!])\s+"), re.compile(r"(?<=[,;])\s+"), re.compile(r"\s+")


def pieces(text: str, finer: int = 0) -> list[str]:
    """Cut at sentences where that will do, else at commas, else anywhere."""
    if finer == len(_BREAKS) or len(text.split()) <= MOST_WORDS:
        return [text]
    found: list[str] = []
    length = 0
    for part in (piece for each in _BREAKS[finer].split(text) for piece in pieces(each, finer + 1)):
        words = len(part.split())
        if not found or length + words > MOST_WORDS:
            found.append(part)
            length = words
        else:
            found[-1] += f" {part}"
            length += words
    return list(dict.fromkeys(found))  # a recogniser that loops says nothing new
