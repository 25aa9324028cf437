"""Utterances without times: lines to recognise, and lines labelled with what they mean."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import DEFAULT_COLUMNS, Columns, find_roles
from forecue.formats.elan_tables import is_elan_header, is_elan_row
from forecue.formats.entries import read_status
from forecue.formats.recordings import read_recording
from forecue.formats.sources import first_lines
from forecue.formats.speakers import split_names
from forecue.formats.subtitles import SUBTITLE_SUFFIXES, is_subtitles
from forecue.formats.transcripts import is_timed_text
from forecue.procedure.events import SpeechHeard
from forecue.procedure.values import MAX_TEXT, Status
from forecue.tables.files import read_text_lines, suffix_of, tidy
from forecue.tables.headings import keyword, words_of
from forecue.tables.reading import WORKBOOK_SUFFIXES, cell_text, read_table

_TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
_TIMED_SUFFIXES = (*SUBTITLE_SUFFIXES, ".eaf", ".json", ".docx")


@dataclass(frozen=True, slots=True)
class LabelledUtterance:
    text: str
    labels: tuple[tuple[str, Status], ...]  # concept and status; empty where it names nothing


def read_lines(path: Path | str, columns: Columns = DEFAULT_COLUMNS) -> list[str]:
    """Return the utterances of a plain text file, of subtitles or of a table's text column."""
    path = Path(path)
    suffix = suffix_of(path)
    if suffix in _TIMED_SUFFIXES or (suffix == ".txt" and _is_timed(path)):
        events = read_recording(path, columns)
        return [e.text if isinstance(e, SpeechHeard) else e.concept for e in events]
    if suffix not in _TABLE_SUFFIXES and not columns.text:
        lines = read_text_lines(path)
        if not _is_header(lines[0].split("\t"), columns):
            numbered = ((line, tidy(text)) for line, text in enumerate(lines, 1))
            texts = [_checked(path, line, text) for line, text in numbered if text]
            return [said for _, said in split_names(texts)]
    numbers, cells = _read_roles(path, columns, ("text",), "'utterance'")
    if not any(cells["text"]):
        raise FileError(path, "the text column is empty. Name another with --text-column.")
    # A table gives an utterance one row for each of its labels.
    runs = groupby(zip(numbers, map(cell_text, cells["text"]), strict=True), lambda row: row[1])
    return [_checked(path, next(rows)[0], text) for text, rows in runs if text]


def read_labelled_utterances(
    path: Path | str, columns: Columns = DEFAULT_COLUMNS
) -> list[LabelledUtterance]:
    """Read ``utterance, concept, status``. Consecutive rows with one text are one utterance."""
    path = Path(path)
    roles = "text", "action", "status"
    numbers, cells = _read_roles(path, columns, roles, "'utterance,concept,status'")
    rows = list(zip(numbers, *(map(cell_text, cells[role]) for role in roles), strict=True))
    for line, text, concept, status in rows:
        if not (text and concept and (status or keyword(concept) == "none")):
            cause = "the row has an empty cell. Fill it in, with none where there is no concept."
            raise FileError(path, cause, line=line)
        _checked(path, line, text)
    return [
        LabelledUtterance(
            text,
            tuple(
                ("_".join(words_of(concept.lower())), read_status(path, line, status))
                for line, _, concept, status in run
                if keyword(concept) != "none"
            ),
        )
        for text, run in groupby(rows, lambda row: row[1])
    ]


def _is_timed(path: Path) -> bool:
    top = first_lines(path)
    row = top[0].split("\t")
    return is_subtitles(top) or is_timed_text(top) or is_elan_row(row) or is_elan_header(row)


def _is_header(row: list[str], columns: Columns) -> bool:
    return len(row) > 1 and "text" in find_roles(row, columns)


def _read_roles(
    path: Path, columns: Columns, roles: tuple[str, ...], example: str
) -> tuple[list[int], dict[str, list[str]]]:
    def score(row: list[str]) -> int:
        places = find_roles(row, columns)
        return len(places) if places.keys() >= set(roles) else 0

    wanted = (
        f"a header such as {example} is needed. Add one, or name the column with --text-column. "
        "A file with one utterance per line and no header must end in .txt."
    )
    table = read_table(path, score, wanted, columns.sheet)
    places = find_roles(table.header, columns)
    return table.read_columns({role: places[role] for role in roles})


def _checked(path: Path, line: int, text: str) -> str:
    if len(text) > MAX_TEXT:
        cause = f"the utterance is over {MAX_TEXT:,} characters. Put each on a line of its own."
        raise FileError(path, cause, line=line)
    return text
