"""A column of a table of ratings, and what its name says that it holds."""

import re
from dataclasses import dataclass

from forecue.tables.files import quote
from forecue.tables.headings import words_of
from forecue.tables.numerals import readings
from forecue.tables.reading import SUMMARY_WORDS

RATERS = frozenset(
    "rater judge observer coder assessor examiner reviewer annotator reader expert instructor "
    "grader evaluator marker scorer".split()
)
ID_WORDS = frozenset(
    "id subject target session case patient participant student item video recording trial index "
    "row no nr name scenario unnamed".split()
)
_RATER_WORDS = {*RATERS, "system", "forecue", "model", "gold", "guideline", "rating", "score"}
_NOTE_WORDS = {"note", "notes", "comment", "comments", "date", "difference", *SUMMARY_WORDS}
_FACTS = frozenset(  # about a subject
    "year years yr age sex gender group cohort class site centre center hospital ward room level "
    "pgy semester term month week day time duration minutes seconds attempt round order arm "
    "condition experience size weight height count".split()
)


@dataclass(frozen=True, slots=True)
class Column:
    number: int  # from 1, as a user counts
    name: str
    cells: list[str]
    in_series: bool  # named like another but for a number, as T1 is like T2

    def __str__(self) -> str:
        return f"column {quote(self.name) if self.name else self.number}"

    @property
    def words(self) -> list[str]:
        return name_words(self.name)

    @property
    def has_numbers(self) -> bool:
        return any(map(readings, self.cells))

    @property
    def is_named_as_rater(self) -> bool:
        words = self.words
        if _RATER_WORDS.intersection(words):
            return not _NOTE_WORDS.intersection(words) and words[-1] not in ("id", "name")
        return self.in_series

    @property
    def could_rate(self) -> bool:
        """False for remarks, row totals and facts such as a learner's year."""
        if _NOTE_WORDS.intersection(self.words):
            return False
        return self.is_named_as_rater or _FACTS.isdisjoint(self.words)


def name_words(name: str) -> list[str]:
    return words_of(re.sub(r"\d+", " ", name))
