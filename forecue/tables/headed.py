"""Small tables whose columns are found by their headings."""

from collections.abc import Sequence
from pathlib import Path

from forecue.tables.headings import keyword
from forecue.tables.reading import cell_text, read_table


class Roles:
    """Each role's headings as ``keyword`` spells them, the most telling first."""

    def __init__(self, **headings: str) -> None:
        self._headings = {role: names.split() for role, names in headings.items()}

    def places(self, row: Sequence[str]) -> dict[str, int]:
        names = [keyword(cell[:100]) for cell in row]
        found = {role: [n for n in known if n in names] for role, known in self._headings.items()}
        return {role: names.index(present[0]) for role, present in found.items() if present}

    def read(self, path: Path, *needed: str) -> tuple[list[int], dict[str, list[str]]]:
        """Return each row's line, and the cells of each role that has a column."""

        def score(row: list[str]) -> int:
            return len(places) if (places := self.places(row)).keys() >= set(needed) else 0

        table = read_table(
            path, score, f"a header such as {','.join(needed)!r} is needed. Add one."
        )
        lines, cells = table.read_columns(self.places(table.header))
        return lines, {role: list(map(cell_text, column)) for role, column in cells.items()}
