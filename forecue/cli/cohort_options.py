"""The options that say which patients a risk model is trained and tested on."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from forecue.cli.options import DatabaseOption
from forecue.tables.dates import DateOrder

if TYPE_CHECKING:
    from forecue.api.cohorts import CohortSource


def _option(text: str, **settings: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Cohort", **settings)


@dataclass(frozen=True)
class CohortOptions:
    events: Annotated[
        Path | None, _option("Health records, in any format.", show_default="the imported ones")
    ] = None
    cohort: Annotated[
        Path | None,
        _option("patient,label and optionally match_group,fold,index_date.", show_default="match"),
    ] = None
    graph: Annotated[list[Path] | None, _option("head,relation,tail; repeatable.")] = None
    names: Annotated[Path | None, _option("id,name: what to call each code.")] = None
    outcome: Annotated[
        str | None,
        _option("A name, or codes such as ICD10:I50,ICD9:428.", show_default="heart failure"),
    ] = None
    hold_off: Annotated[
        int | None,
        _option("Days hidden before the index.", min=0, show_default="30; with --cohort, 0"),
    ] = None
    controls: Annotated[int, _option("Matched to each case.", min=1, max=100)] = 3
    years_apart: Annotated[int, _option("Between matched birth years.", min=0, max=150)] = 0
    min_events: Annotated[int | None, _option("The shortest history to keep.", min=1)] = None
    max_events: Annotated[int | None, _option("The longest history to keep.", min=1)] = None
    by_visit: Annotated[
        bool, typer.Option("--by-visit", help="Count visits, not days.", rich_help_panel="Cohort")
    ] = False
    date_order: Annotated[DateOrder | None, _option("How the files write dates.")] = None
    code_system: Annotated[str | None, _option("The system of bare codes in --events.")] = None
    sheet: Annotated[str | None, _option("The sheet of the workbook of --events.")] = None
    database: DatabaseOption = None

    def source(self) -> "CohortSource":
        from forecue.api.cohorts import CohortSource

        return CohortSource(**asdict(self))
