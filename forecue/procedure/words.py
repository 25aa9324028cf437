"""Splits text into words, so that written and spoken forms of one sentence come out the same."""

import re
import unicodedata
from typing import NamedTuple

from forecue.procedure.numbers import UNITS, read_number

NUMBER = "#"
PAUSE, STOP, QUESTION = ",", ".", "?"
MARKS = frozenset((PAUSE, STOP, QUESTION))


class Word(NamedTuple):
    text: str
    value: float | None = None  # of a number, whose text is NUMBER


_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[\u2018\u2019`]", "'"),
        (r"\[[^\[\]]*\]", " "),  # a transcriber's note, such as [alarm]
        (r"[\u03bc\u00b5]g", "mcg"),
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (r"(?<=\d),(?=\d(?!\d))", "."),
        (r"\b1 ?: ?(?=1000)", "1 in "),
        (r"(?<=\d) ?/ ?(?=\d)", " over "),
        (r"%", " percent "),
        (r"\b([a-z])\.(?=[a-z]\b)|(?<=\.[a-z])\.(?= [a-z0-9])", r"\1 "),  # "i.v." is "i v"
        (r"\b(dr|mr|mrs|ms)\.", r"\1"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\bain'?t\b", "is not"),
        (r"\blet'?s\b", "let us"),
        (
            r"\b(do|does|did|is|are|was|were|has|have|had|should|would|could|need|must)n'?t\b",
            r"\1 not",
        ),
        (r"(?:'s|(?<=\bhe)s|(?<=\bshe)s|(?<=\bit)s|(?<=\b[tw]hat)s|(?<=\b[tw]here)s)\b", " is"),
        (r"(?:'ve|(?<=\bi)ve|(?<=\bwe)ve)\b", " have"),
        (r"'re\b", " are"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"'m\b", " am"),
        (r"(^|[.,!?] )im\b(?= (?:\w+ing|on|back|in|not|just)\b)|\bim\b(?= \w+ing\b)", r"\1i am"),
        (r"(?<=\d) i am(?=[.,]|$)", " im"),  # "0.5 I am"
        (r"\bgonna\b", "going to"),
        (r"\bwanna\b", "want to"),
        (r"\bgimme\b", "give me"),
        (r"\bno[ -]?one\b", "nobody"),
        (r"\b(?:spo2|sp o2|sao2|o2 sat\w*|oxygen sat\w*)\b", "sats"),
        (r"\b(?:o2|o 2|oh? two)\b", "oxygen"),
        (r"\b(?:et ?co2|co2|c ?o two)\b", "capnography"),
        (
            r"\b(?:double (?:two|2) double (?:two|2)|two two two two|twenty two twenty two)\b",
            "2222",
        ),
        (r"\b(?:nine|9)[ -](?:one|1)[ -](?:one|1)\b", "911"),
        (r"\b(?:nine|9)[ -](?:nine|9)[ -](?:nine|9)\b", "999"),
        (r" [-\u2013\u2014]+ |\u2014|[;:](?!\d)|\.\.\.", ","),
        (r"!", "."),
    )
]
_TOKEN = re.compile(r"\d{0,9}\.\d{1,9}|\d{1,9}(?:st|nd|rd|th)?|[^\W\d_]+|[,.?]")
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth"}
_HESITATIONS = frozenset(("um", "uh", "er", "erm", "umm", "uhm", "hmm"))

# Abbreviations as a recogniser writes them when they are spelled aloud.
_LETTERS = {
    "ay": "a", "bee": "b", "see": "c", "sea": "c", "dee": "d", "ee": "e", "eff": "f", "gee": "g",
    "eye": "i", "em": "m", "pee": "p", "are": "r", "tee": "t", "vee": "v",
}  # fmt: skip
_ABBREVIATIONS = frozenset(
    "aed abg acf bgl bsl bm bp bvm cpr cbg ecg ekg ett gcs icu im io iv lma lr pea rosc rsi vf "
    "vt".split()
)


def words(text: str) -> list[Word]:
    """Lower the case, spell out contractions, join spelled letters and read numbers."""
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    tokens = [_ORDINALS.get(t, t) for t in _TOKEN.findall(text) if t not in _HESITATIONS]
    result: list[Word] = []
    at = 0
    while at < len(tokens):
        word, at = _next_word(tokens, at)
        result.append(word)
    return result


def _next_word(tokens: list[str], at: int) -> tuple[Word, int]:
    for length in (4, 3, 2) if len(_LETTERS.get(tokens[at], tokens[at])) == 1 else ():
        run = tokens[at : at + length]
        if len(run) == length and all(len(_LETTERS.get(token, token)) == 1 for token in run):
            spelled = "".join(_LETTERS.get(token, token) for token in run)
            if spelled in _ABBREVIATIONS:
                return Word(spelled), at + length
    if number := read_number(tokens, at):
        return Word(NUMBER, number[0]), number[1]
    if tokens[at] == "a" and at + 1 < len(tokens) and tokens[at + 1] in UNITS:
        return Word(NUMBER, 1), at + 1
    return Word(tokens[at]), at + 1
