"""A table of ratings: a row per subject and a column per rater, or a row per rating."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.long_ratings import is_long_header, long_form
from forecue.formats.rating_columns import ID_WORDS, Column, name_words
from forecue.tables.files import listing, quote
from forecue.tables.headings import find_named, keyword
from forecue.tables.numerals import CellError, DecimalMark, Numerals, is_blank, readings
from forecue.tables.reading import Row, Table, read_table

_NO_RATINGS = (
    "no row has two numbers. Give each subject a row, with a number from each rater in a column."
)


def read_ratings(
    path: Path | str,
    *,
    header: bool | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
) -> list[list[float]]:
    """Return the ratings. ``id_column`` is a name, a number from 1, or ``none``."""
    path = Path(path)
    table = read_table(path, _score, _NO_RATINGS, sheet)
    names, rows = _split_header(table, header)
    if rows and not rows[0][1][0] and set("".join(rows[0][1])) == {"-"}:
        rows = rows[1:]  # a row of units, of which ratings have none
    if len(rows) < 2:
        raise FileError(path, "there are fewer than 2 subjects. Give each subject a row.")
    lines = [line for line, _ in rows]
    columns = _columns(table, names, rows)
    ids = _id_columns(path, columns, id_column)
    chosen = ids if id_column else []
    if (chosen or not id_column) and (long := long_form(path, lines, columns, chosen)):
        scores, subjects = long
        numerals = Numerals(scores.cells, table.separator, decimal)
        return [
            [_rating(path, lines[at], numerals, scores, scores.cells[at]) for at in places]
            for places in subjects
        ]
    _check_one_row_each(path, lines, ids)
    raters = _rater_columns([column for column in columns if column not in ids])
    if id_column is None and not ids:
        _check_no_hidden_ids(path, lines[0], raters)
    if id_column is None:
        _check_all_rate(path, lines[0], raters)
    if len(raters) < 2:
        cause = (
            "fewer than 2 columns hold ratings. Give each rater a column. "
            "If no column names the subjects, say so with --id-column none."
        )
        raise FileError(path, cause, line=lines[0])
    numerals = Numerals(
        (cell for rater in raters for cell in rater.cells), table.separator, decimal
    )
    return [
        [_rating(path, line, numerals, rater, rater.cells[at]) for rater in raters]
        for at, line in enumerate(lines)
    ]


def _score(row: list[str]) -> int:
    """A table starts at its first row of numbers, or where a heading says that it may have none."""
    return int(_count_numbers(row) >= 2 or (is_long_header(row) and sum(map(bool, row)) > 2))


def _count_numbers(row: list[str]) -> int:
    return sum(1 for cell in row if readings(cell))


def _split_header(table: Table, header: bool | None) -> tuple[list[str], list[Row]]:
    """The table starts at its first row of numbers, so names and incomplete rows are above it."""
    first, above = table.header, table.above
    if not _count_numbers(first):
        below = list(table.below)
        return first, below[1:] if below and _is_units(below[0][1]) else below
    rows = [(table.header_line, first), *table.below]
    width = max(at for at, cell in enumerate(first, 1) if cell)
    named = [
        at
        for at, (_, row) in enumerate(above)
        if sum(not is_blank(cell) for cell in row) >= max(2, width - 1) and not _count_numbers(row)
    ]
    if named:
        # Of several rows of words (groups, names, units), the names differ most from each other.
        at = max(named, key=lambda at: (len(set(above[at][1]) - {""}), at))
        return above[at][1], above[named[-1] + 1 :] + rows
    if header or (header is None and _numbers_the_raters(table)):
        return first, rows[1:]
    for line, row in reversed(above):
        if line != rows[0][0] - 1 or not (_count_numbers(row) or any(row[1:])):
            break
        rows.insert(0, (line, row))
    return [], rows


def _is_units(row: list[str]) -> bool:
    return not row[0] and not _count_numbers(row)


def _numbers_the_raters(table: Table) -> bool:
    """Tell a header such as ``subject,1,2,3`` from the ratings of a first subject."""
    corner, *rest = row = [cell for at, cell in enumerate(table.header) if cell or not at]
    if keyword(corner) in ID_WORDS or (not corner and _counts_up(rest)):
        return True
    if len(row) > 2 and _counts_up(row if readings(corner) else rest):
        cause = (
            f"the row {listing(row)} could number the raters or rate a subject. "
            "Say which with --header or --no-header."
        )
        raise FileError(table.path, cause, line=table.header_line)
    return False


def _counts_up(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(at + start) for at in range(len(cells))] for start in (0, 1))


def _columns(table: Table, names: list[str], rows: list[Row]) -> list[Column]:
    width = max(len(names), len(rows[0][1]))
    if names and table.separator and {len(row) for _, row in rows} == {len(names) + 1}:
        # R writes no name above its row names.
        names = ["", *names] if any(row[-1] for _, row in rows) else names
    for line, row in rows:
        if any(row[width:]) or (names and table.separator and any(row[len(names) :])):
            cause = "the row has more cells than the first. Give every row one cell per rater."
            raise FileError(table.path, cause, line=line)
    names = names + [""] * (width - len(names))
    stems = [" ".join(name_words(name)) for name in names]
    series = {stem for stem, count in Counter(stems).items() if stem and count > 1}
    columns = (
        Column(at + 1, name, ["".join(row[at : at + 1]) for _, row in rows], stems[at] in series)
        for at, name in enumerate(names)
    )
    return [column for column in columns if column.name or any(column.cells)]


def _id_columns(path: Path, columns: list[Column], chosen: str | None) -> list[Column]:
    if chosen is None:
        return [column for column in columns if _is_id(column, columns)]
    if (at := find_named([column.name for column in columns], chosen)) is not None:
        return [columns[at]]
    found = [column for column in columns if str(column.number) == chosen]
    if not found and chosen.lower() != "none":
        cause = f"there is no column {quote(chosen)}. Give --id-column a name, a number or none."
        raise FileError(path, cause)
    return found


def _is_id(column: Column, columns: list[Column]) -> bool:
    if column.is_named_as_rater:
        return False
    words = column.words
    if column.name == "#" or (words and (words[-1] in ID_WORDS or words == ["subject", "number"])):
        return True
    if column is not columns[0]:
        return False
    if words == ["team"] and len(columns) > 2:
        return True
    unnamed = not column.name and any(other.name for other in columns)
    labelled = not column.has_numbers and not all(map(is_blank, column.cells))
    return unnamed or labelled


def _rater_columns(columns: list[Column]) -> list[Column]:
    """A rater with no numbers stays, to be reported."""
    return [
        column
        for column in columns
        if column.could_rate
        and (column.has_numbers or column.is_named_as_rater or all(map(is_blank, column.cells)))
    ]


def _check_one_row_each(path: Path, lines: list[int], ids: list[Column]) -> None:
    seen: dict[tuple[str, ...], int] = {}
    for line, subject in zip(
        lines, zip(*(column.cells for column in ids), strict=True), strict=False
    ):
        if any(subject) and seen.setdefault(subject, line) != line:
            cause = (
                f"{ids[0]} repeats {quote(subject[0])} from line {seen[subject]}. "
                "Give each subject one row and each rater a column. "
                "If this column is a rater, pass --id-column none."
            )
            raise FileError(path, cause, line=line)


def _check_no_hidden_ids(path: Path, line: int, raters: list[Column]) -> None:
    for column in raters[:1] + raters[1:][-1:]:
        others = [other for other in raters if other is not column]
        if others and not column.is_named_as_rater and _looks_like_ids(column, others):
            cause = (
                f"{column} ({listing(column.cells)}) could number the subjects or be a rater. "
                f"Say which with --id-column {column.number} or --id-column none."
            )
            raise FileError(path, cause, line=line)


def _check_all_rate(path: Path, line: int, raters: list[Column]) -> None:
    """Ask about a column that stands beside a numbered series of raters, or is off the scale."""
    values = [[v for cell in rater.cells for v in readings(cell).values()] for rater in raters]
    tops = sorted(max(each, default=0) for each in values)
    in_series = sum(rater.in_series for rater in raters) > 1
    for rater, own in zip(raters, values, strict=True):
        off_scale = len(raters) > 2 and min(own, default=0) > 3 * tops[-2] > 0
        if (in_series or off_scale) and not rater.is_named_as_rater:
            cause = (
                f"{rater} is unlike the other raters' columns. If it holds ratings, put the "
                'word "rater" in its heading. Otherwise delete it.'
            )
            raise FileError(path, cause, line=line)


def _looks_like_ids(column: Column, others: list[Column]) -> bool:
    cells = column.cells
    if len(set(cells)) < len(cells) or any(other.cells == cells for other in others):
        return False
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    if _counts_up(cells) or any(cell.startswith("0") and len(cell) > 1 for cell in cells):
        return True
    if column.number > others[0].number or len(numbers) < 3:
        return False
    top = max(max(readings(cell).values(), default=0) for other in others for cell in other.cells)
    return (
        all(before < after for before, after in pairwise(numbers))
        or sorted(numbers) == list(range(1, len(numbers) + 1))
        or max(numbers) > 3 * top
    )


def _rating(path: Path, line: int, numerals: Numerals, rater: Column, cell: str) -> float:
    if is_blank(cell):
        cause = (
            f"{rater} has no rating. ICC needs them all: fill it in, or delete the row or column."
        )
        raise FileError(path, cause, line=line)
    try:
        return numerals.read(cell)
    except CellError as error:
        raise FileError(path, f"in {rater}, {error}", line=line) from None
