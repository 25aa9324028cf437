"""Where an evaluation goes: the terminal, JSON and an HTML file."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.output import JsonFlag, console, plain, print_json, table, tell
from forecue.errors import FileError

if TYPE_CHECKING:
    from forecue.reports.document import Report, Table

HTML = (".html", ".htm")
_LONGEST_UNBROKEN = 20


@dataclass(frozen=True)
class ResultOptions:
    report: Annotated[
        Path | None, typer.Option(help="Also write one HTML file with plots.", metavar="OUT.html")
    ] = None
    as_json: JsonFlag = False

    def check(self) -> None:
        check_output(self.report, HTML)

    def deliver(self, report: "Report", document: object) -> None:
        try:
            if self.as_json:
                print_json(document)
            else:
                print_report(report)
        finally:  # a reader that has had enough, such as `head`, must not cost the file
            if self.report:
                from forecue.reports.page import write_report

                write_report(report, self.report)
                tell(f"Wrote {self.report}")


def check_output(path: Path | None, endings: Collection[str], inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that cannot be written, before the work that it is to hold."""
    if path is None:
        return
    if path.is_dir():
        raise FileError(path, "this is a folder. Name a file in it.")
    if not path.name.lower().endswith(tuple(endings)):
        raise FileError(path, f"its name must end in {' or '.join(endings)}.")
    if not path.parent.is_dir():
        raise FileError(path, f"there is no folder {path.parent}. Make it, or name another.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise FileError(path, "it cannot be written. Choose another place for it.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise FileError(path, "this is the file being read. Name another.")


def print_report(report: "Report") -> None:
    out = console()
    out.print(plain(report.title), style="bold")
    out.print(plain(" · ".join(report.facts)))
    for section in report.sections:
        if section.in_terminal:
            out.print()
            out.print(section.title, style="bold")
            if section.note:
                out.print(plain(section.note), style="dim")
            for each in section.tables:
                if each.rows:
                    _print_table(each)


def _print_table(source: "Table") -> None:
    from rich.text import Text

    shown = table(None, *map(plain, source.headings))
    shown.collapse_padding = True
    for column, cells in zip(shown.columns, zip(*source.cells, strict=True), strict=True):
        longest = max(len(line) for cell in cells for line in (cell.text, cell.detail))
        if longest <= _LONGEST_UNBROKEN:  # headings and sentences wrap; names and figures do not
            column.width = max(longest, *map(len, str(column.header).split()))
    for column in shown.columns[source.words :]:
        column.justify = "right"
    for at, row in enumerate(source.cells):
        texts = [Text(plain(cell.text), "bold" if at in source.stressed else "") for cell in row]
        for text, cell in zip(texts, row, strict=True):
            text.append(f"\n{plain(cell.detail)}" if cell.detail else "", "not bold dim")
        shown.add_row(*texts)
    console().print(shown)
