"""The cohort page and its exports."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from io import StringIO
from itertools import islice
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from forecue.console.context import Console, Context
from forecue.console.downloads import download
from forecue.console.pages import page
from forecue.debrief import cohorts
from forecue.debrief.cohort_exports import TableName, tables_of, workbook
from forecue.debrief.cohorts import Figures, Period
from forecue.debrief.page import parts
from forecue.debrief.results import catch_up
from forecue.debrief.wording import clock
from forecue.store.listings import Search
from forecue.store.results import scenarios
from forecue.tables.writing import write_table

router = APIRouter()

ROWS = 25
ITEMS = 12
# The page waits for the few sessions that have just changed, and leaves more to the backlog.
_FEW, _PATIENCE_S = 10, 1
_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Day = Annotated[date | None, BeforeValidator(lambda text: text or None)]


class Choice(BaseModel):
    scenario: str = Field("", max_length=200)
    learner: str = Field("", max_length=200)
    since: Day = None
    until: Day = None
    page: int = Field(1, ge=1)
    table: TableName | Literal["excel"] = "excel"
    pseudonymise: bool = False

    @property
    def search(self) -> Search:
        return cohorts.chosen(self.scenario, self.learner, self.since, self.until)

    @property
    def filters(self) -> dict[str, object]:
        named = self.model_dump(include={"scenario", "learner", "since", "until"})
        return {name: value for name, value in named.items() if value}

    def link(self, **changes: object) -> str:
        return f"/cohorts?{urlencode(self.filters | changes)}"


@dataclass(frozen=True, slots=True)
class Point:
    """Placed in per cent of the chart."""

    x: float
    y: float
    day: str
    value: str
    sessions: int


@dataclass(frozen=True, slots=True)
class Trend:
    title: str
    top: str
    bottom: str
    points: list[Point]


@router.get("/cohorts")
def show(request: Request, console: Context, choice: Annotated[Choice, Query()]) -> Response:
    with console.backlog.paused():
        return _page(request, console, choice)


def _page(request: Request, console: Console, choice: Choice) -> Response:
    deadline = time.monotonic() + _PATIENCE_S
    waiting = catch_up(
        console.log, choice.search, lambda left: left > _FEW or time.monotonic() > deadline
    )
    if waiting:
        console.backlog.hasten()
    cohort = cohorts.cohort_of(console.log, choice.search)
    period, trend = cohort.trend()
    learners = cohort.by_learner()
    shown = cohort.members[(choice.page - 1) * ROWS : choice.page * ROWS]
    return page(
        request,
        "cohorts.html",
        choice=choice,
        parts=parts(),
        cohort=cohort,
        waiting=waiting,
        scenarios=scenarios(console.log.database),
        names=sorted(learners, key=str.casefold),
        period=period,
        trends=_trends(period, trend),
        key_times=cohort.key_times(),
        missed=[item for item in cohort.items() if item.not_heard or item.signed_0][:ITEMS],
        learner_count=len(learners),
        learners={name: cohorts.figures(own) for name, own in islice(learners.items(), ITEMS)},
        sessions=[
            (
                each,
                cohorts.started(each),
                cohorts.learners_of(each),
                cohorts.heard_of(each.outcomes),
            )
            for each in shown
        ],
        more=choice.page * ROWS < len(cohort.members),
    )


@router.get("/cohorts/export")
def export(console: Context, choice: Annotated[Choice, Query()]) -> Response:
    with console.backlog.paused():
        catch_up(console.log, choice.search)
        cohort = cohorts.cohort_of(console.log, choice.search)
    tables = tables_of(console.log, cohort, pseudonymise=choice.pseudonymise)
    if choice.table == "excel":
        return download(workbook(tables), "cohort.xlsx", _EXCEL)
    text, rows = StringIO(), tables.rows(choice.table)
    write_table(text, [*map(str, next(rows))], rows)
    # Without the byte-order mark, Excel garbles accented names.
    content = text.getvalue().encode("utf-8-sig", errors="replace")
    return download(content, f"cohort-{choice.table}.csv", "text/csv")


def _trends(period: Period, figures: Mapping[date, Figures]) -> list[Trend]:
    days = list(figures)
    if len(days) < 2:
        return []

    def trend(
        title: str, field: str, low: float, high: float, show: Callable[[float], str]
    ) -> Trend:
        points = [
            Point(
                x=round(100 * (day - days[0]) / (days[-1] - days[0]), 2),
                y=round(100 * (high - value) / (high - low), 2),
                day=f"{day:%b %Y}" if period == "month" else f"{day.day} {day:%b %Y}",
                value=show(value),
                sessions=each.sessions,
            )
            for day, each in figures.items()
            if (value := getattr(each, field)) is not None
        ]
        return Trend(title, show(high), show(low), points)

    slowest_s = 30 * (max(each.first_shock_s or 0 for each in figures.values()) // 30 + 1)
    trends = (
        trend("Items heard", "heard", 0, 1, "{:.0%}".format),
        trend("Mean signed grade", "overall", 1, 5, "{:.1f}".format),
        trend("Median time to first shock", "first_shock_s", 0, slowest_s, clock),
    )
    return [each for each in trends if len(each.points) > 1]
