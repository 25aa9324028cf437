"""Ratings in long form: a row for each rating, which names its subject and its rater."""

from collections.abc import Sequence
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.rating_columns import ID_WORDS, RATERS, Column
from forecue.tables.files import listing, quote
from forecue.tables.headings import words_of

_SCORES = {"score", "rating", "grade", "mark", "value", "points", "result", "total"}
_SUBJECTS = {*ID_WORDS, "team", "group", "learner", "candidate", "station"}
_LEAST_GRID_ROWS = 6  # fewer rows of two raters' scores cross by chance


def is_long_header(row: Sequence[str]) -> bool:
    return len(row) > 2 and sum(map(_names_the_rater, row)) == 1


def long_form(
    path: Path, lines: list[int], columns: list[Column], chosen: list[Column]
) -> tuple[Column, list[list[int]]] | None:
    """Return the column of scores, and for each subject the row of each rater's score.

    ``chosen`` holds the column that the user named for the subjects, if any.
    """
    named = [column for column in columns if _names_the_rater(column.name)]
    rater = named[0] if len(named) == 1 else _crossed_with(path, lines, columns, chosen)
    if rater is None:
        return None
    rest = [column for column in columns if column is not rater and column not in chosen]
    ids = chosen or [c for c in rest if _SUBJECTS & set(c.words) and not _SCORES & set(c.words)]
    ids = ids or rest[:1]
    subjects = list(zip(*(column.cells for column in ids), strict=True))
    numeric = [c for c in rest if c not in ids and c.has_numbers]
    scores = [c for c in numeric if _SCORES & set(c.words)]
    # "expert,team,system" may as well head three raters.
    surely_long = scores or not rater.has_numbers or _is_grid(subjects, rater.cells)
    if len(set(subjects)) == len(subjects) or not surely_long:
        return None
    scores = scores or [c for c in numeric if c.could_rate]
    if len(scores) != 1:
        cause = (
            f"each row is one rater's, so one column must hold the scores, not {len(scores)} of "
            f"{listing(column.name for column in rest)}. Keep one, and name it score."
        )
        raise FileError(path, cause, line=lines[0])
    return scores[0], _rows_by_subject(path, lines, subjects, rater.cells)


def _names_the_rater(name: str) -> bool:
    words = words_of(name[:100])
    return bool(words) and words[0] in RATERS and set(words[1:]) <= {"id", "name", "no", "number"}


def _crossed_with(
    path: Path, lines: list[int], columns: list[Column], chosen: list[Column]
) -> Column | None:
    """Find the raters where no heading names them: each meets each subject once."""
    if len(columns) != 3 or len(lines) < _LEAST_GRID_ROWS or columns[0].is_named_as_rater:
        return None
    first, second = columns[:2]
    if not _is_grid(first.cells, second.cells):
        return None
    if chosen in ([first], [second]):
        return second if chosen == [first] else first
    cause = (
        f"{first} and {second} look like subjects and raters, with a row for each rating. "
        "Say which holds the subjects with --id-column 1 or 2. If both rate, give --id-column none."
    )
    raise FileError(path, cause, line=lines[0])


def _is_grid(subjects: Sequence[object], raters: Sequence[str]) -> bool:
    counts = len(set(subjects)), len(set(raters))
    pairs = set(zip(subjects, raters, strict=True))
    return min(counts) > 1 and len(pairs) == len(raters) == counts[0] * counts[1]


def _rows_by_subject(
    path: Path, lines: list[int], subjects: list[tuple[str, ...]], raters: list[str]
) -> list[list[int]]:
    rows: dict[tuple[str, ...], dict[str, int]] = {}
    for at, (subject, rater) in enumerate(zip(subjects, raters, strict=True)):
        if (earlier := rows.setdefault(subject, {}).setdefault(rater, at)) != at:
            cause = (
                f"rater {quote(rater)} already rated {listing(subject)} on line {lines[earlier]}. "
                "Keep one rating, or give each subject an id of its own."
            )
            raise FileError(path, cause, line=lines[at])
    everyone = list(dict.fromkeys(raters))
    for subject, rated in rows.items():
        if missing := [rater for rater in everyone if rater not in rated]:
            cause = (
                f"{listing(subject)} has no rating from {listing(missing)}. "
                "ICC needs them all: add the row, or delete the subject's or the rater's rows."
            )
            raise FileError(path, cause, line=lines[min(rated.values())])
    return [[rated[rater] for rater in everyone] for rated in rows.values()]
