"""What every command shares on its way out: the ``--json`` flag, printing and progress."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.api.reporting import Reporter
from forecue.debrief.wording import clock as clock
from forecue.progress import Progress

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


@cache
def console(*, stderr: bool = False) -> "Console":
    """Return a console that prints users' text as text, never as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_json(document: object) -> None:
    sys.stdout.write(json.dumps(document, indent=2, allow_nan=False) + "\n")


def plain(text: str) -> str:
    """Return users' text without the control characters that would drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def tell(text: str) -> None:
    """Say something that is not the result, and so must stay out of a pipe."""
    console(stderr=True).print(plain(text), soft_wrap=True)


def table(title: str | None, *headings: str) -> "Table":
    from rich.box import SIMPLE_HEAD
    from rich.table import Column, Table

    return Table(
        *(Column(heading, overflow="fold") for heading in headings),
        title=title,
        title_justify="left",
        title_style="bold",
        min_width=len(title or ""),
        box=SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )


@contextmanager
def progress(title: str) -> Iterator[Progress]:
    """Yield ``report(done, total)``, which draws a bar on stderr once it is first called."""
    from rich.progress import BarColumn, TextColumn, TimeRemainingColumn
    from rich.progress import Progress as Bar

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeRemainingColumn()
    bar = Bar(*columns, console=console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(title, total=None)
    tenths = 0

    def report(done: float, total: float | None) -> None:
        nonlocal tenths
        if bar.console.is_terminal:
            bar.start()
            bar.update(task, completed=done, total=total)
        elif total and int(10 * done / total) > tenths:
            tenths = int(10 * done / total)
            bar.console.print(f"{title}: {min(done / total, 1):.0%}")

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


class Terminal(Reporter):
    progress = staticmethod(progress)
    inform = warn = staticmethod(tell)
