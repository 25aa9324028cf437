"""``forecue evaluate``: the paper's tables, for your own data."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from forecue.cli import (
    evaluate_anticipation,
    evaluate_recognition,
    evaluate_risk,
    evaluate_sessions,
)
from forecue.cli.options import grouped
from forecue.cli.results import ResultOptions
from forecue.tables.numerals import DecimalMark

app = typer.Typer(help="Measure prediction, advice and agreement.", no_args_is_help=True)
app.add_typer(evaluate_anticipation.app)
app.add_typer(evaluate_sessions.app)
app.add_typer(evaluate_recognition.app)
app.add_typer(evaluate_risk.app)


@app.command()
@grouped
def icc(
    file: Annotated[Path, typer.Argument(help="A row per subject and a column per rater.")],
    results: ResultOptions,
    id_column: Annotated[
        str | None, typer.Option(help="Names the subjects: a name, a number from 1, or none.")
    ] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="The first row names the raters.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="The decimal mark.")] = None,
) -> None:
    """Intraclass correlation: the six forms of Shrout and Fleiss, with 95% intervals."""
    from forecue.formats.ratings import read_ratings
    from forecue.reports.agreement import icc_report
    from forecue.stats import icc

    results.check()
    ratings = read_ratings(file, header=header, id_column=id_column, sheet=sheet, decimal=decimal)
    forms = icc.icc(ratings)
    document = {name: asdict(form) for name, form in forms.items()}
    results.deliver(icc_report(file.name, ratings, forms), document)
