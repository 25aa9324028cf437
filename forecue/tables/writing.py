"""Writing a table as CSV. Users' text is only ever text."""

import csv
from collections.abc import Iterable, Sequence
from datetime import datetime

from forecue.private_files import Target, writing
from forecue.tables.reading import FORMULA

Cell = str | float | datetime | None


def write_table(target: Target, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write CSV in which no text can run as a formula. Numbers, negative ones too, stay numbers."""
    with writing(target) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(map(_guarded, header))
        writer.writerows(map(_guarded, row) for row in rows)


def _guarded(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    text = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    return "'" + text if FORMULA.match(text) else text
