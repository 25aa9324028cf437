"""``forecue cohorts``: many sessions together, their export, and the grades of one."""

import sys
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from forecue.api.store import open_log
from forecue.cli.options import DatabaseOption, grouped
from forecue.cli.output import JsonFlag, clock, console, plain, print_json, table, tell
from forecue.errors import FileError

if TYPE_CHECKING:
    from forecue.debrief.agreement import Agreement
    from forecue.debrief.cohorts import LearnerCohort
    from forecue.store.log import EventLog

app = typer.Typer(help="Results and grades over many sessions.", no_args_is_help=True)

_ITEMS_SHOWN = 15


def _day(text: str) -> Any:
    return typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=text)


@dataclass(frozen=True)
class CohortFilters:
    scenario: Annotated[str | None, typer.Option("--scenario", "-s", help="A pack's id.")] = None
    learner: Annotated[str | None, typer.Option(help="A learner's name.")] = None
    since: Annotated[datetime | None, _day("The first day.")] = None
    until: Annotated[datetime | None, _day("The last day.")] = None

    def cohort(self, log: "EventLog") -> "LearnerCohort":
        from forecue.debrief.cohorts import chosen, cohort_of
        from forecue.debrief.results import catch_up

        days = (day.date() if day else None for day in (self.since, self.until))
        search = chosen(self.scenario and self.scenario.lower(), self.learner, *days)
        with console(stderr=True).status("Analysing new sessions"):
            catch_up(log, search)
        cohort = cohort_of(log, search)
        if cohort.unreadable:
            tell(f"Left out, since their logs cannot be read: {cohort.unreadable} sessions.")
        return cohort


@app.command()
@grouped
def show(
    filters: CohortFilters, database: DatabaseOption = None, as_json: JsonFlag = False
) -> None:
    """Sum up the ended sessions: key times, critical errors, missed items, grades, agreement."""
    from forecue.debrief.cohorts import figures

    with open_log(database) as log:
        cohort = filters.cohort(log)
    if as_json:
        period, trend = cohort.trend()
        learners = cohort.by_learner().items()
        print_json(
            asdict(cohort.figures)
            | {
                "trend": [{period: str(day), **asdict(each)} for day, each in trend.items()],
                "learners": {name: asdict(figures(own)) for name, own in learners},
                "key_times": [asdict(each) for each in cohort.key_times()],
                "items": [asdict(item) for item in cohort.items()],
                "agreement": asdict(cohort.agreement()),
            }
        )
        return
    out, total = console(), cohort.figures
    if not total.sessions:
        out.print("No ended session matches. `forecue sessions list` shows those that are stored.")
        return
    out.print(f"Sessions: {total.sessions:,}, of which {total.graded:,} graded", style="bold")
    if total.heard is not None:
        out.print(f"Heard: {total.heard:.0%} of the items that the cases called for")
    if total.overall is not None:
        out.print(f"Mean signed grade: {total.overall:.1f} of 5")
    out.print(f"Critical errors: {total.critical_errors:,}")
    out.print(_worded(cohort.agreement()), end="\n\n")
    times = table("Key times", "Scenario", "Time", "Median", "Heard", "Heard late")
    for each in cohort.key_times():
        middle = "" if each.median_s is None else clock(each.median_s)
        counts = (f"{count} of {each.sessions}" for count in (each.heard, each.late))
        times.add_row(each.scenario, plain(each.title), middle, *counts)
    if times.rows:
        out.print(times, "")
    items = table("Most often missed", "Scenario", "Item", "Not heard", "Signed 0")
    for item in cohort.items()[:_ITEMS_SHOWN]:
        signed = f"{item.signed_0} of {item.graded}" if item.graded else "not graded"
        items.add_row(
            item.scenario, plain(item.text), f"{item.not_heard} of {item.called_for}", signed
        )
    out.print(items)


@app.command()
@grouped
def export(
    output: Annotated[Path, typer.Argument(help="A .csv or .xlsx file, or - for CSV on stdout.")],
    filters: CohortFilters,
    table: Annotated[
        Literal["sessions", "times", "items", "checklists", "grades", "ratings"],
        typer.Option(help="The table of a CSV file. A workbook holds them all."),
    ] = "sessions",
    pseudonymise: Annotated[
        bool, typer.Option("--pseudonymise", help="Replace names and ids, and drop titles.")
    ] = False,
    database: DatabaseOption = None,
) -> None:
    """Write the ended sessions to CSV or Excel."""
    from forecue.debrief.cohort_exports import tables_of, workbook
    from forecue.private_files import whole_file
    from forecue.tables.writing import write_table

    suffix = ".csv" if str(output) == "-" else output.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise FileError(output, "name a file that ends in .csv or .xlsx.")
    with open_log(database) as log:
        tables = tables_of(log, filters.cohort(log), pseudonymise=pseudonymise)
    if suffix == ".xlsx":
        with whole_file(output) as draft:
            draft.write_bytes(workbook(tables))
    else:
        rows = tables.rows(table)
        write_table(sys.stdout if str(output) == "-" else output, [*map(str, next(rows))], rows)
    tell(f"Sessions exported: {len(tables.sessions_in_full):,}")


@app.command()
def grades(
    session: Annotated[str | None, typer.Argument(help="By default, the newest.")] = None,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show one session's proposed and signed grades. Raters sign in the console."""
    from forecue.debrief.analysis import analyse
    from forecue.debrief.wording import BADGES

    with open_log(database) as log:
        found = log.find(session)
        debrief = analyse(found, log.read(found).events)
    signed, agreement = debrief.summary.grades, debrief.agreement
    if as_json:
        keys = "outcome", "proposed", "reason", "time_s", "evidence"
        print_json(
            {
                "session": found,
                "items": [
                    {"text": review.item.text, **{key: getattr(review, key) for key in keys}}
                    for review in debrief.checklist
                ],
                "overall": asdict(debrief.overall),
                "grades": [grade.model_dump(mode="json") for grade in signed],
                "agreement": asdict(agreement) if agreement else None,
            }
        )
        return
    raters = (plain(grade.rater) for grade in signed)
    sheet = table(f"Session {plain(found)}", "Item", "Evidence", "Proposed", *raters)
    for place, review in enumerate(debrief.checklist):
        scores = (str(grade.marks[place].score) for grade in signed)
        sheet.add_row(
            plain(review.item.text), BADGES[review.outcome][0], str(review.proposed), *scores
        )
    overall = (str(grade.overall) for grade in signed)
    sheet.add_row(
        "Overall, 1 to 5", "", str(debrief.overall.proposed or ""), *overall, style="bold"
    )
    console().print(sheet)
    console().print(_worded(agreement) if agreement else "No second rater has graded blind.")


def _worded(agreement: "Agreement") -> str:
    from forecue.reports.agreement import icc_cell

    cell = icc_cell(agreement.icc)
    if agreement.icc.value is None:
        return f"Agreement cannot be computed: {cell.detail}."
    return f"Agreement, {agreement.form}: {cell.text} ({cell.detail})"
