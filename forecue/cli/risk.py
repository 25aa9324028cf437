"""``forecue risk``."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.api.store import open_log
from forecue.cli.options import DatabaseOption, RecordFileOptions, grouped
from forecue.cli.output import tell
from forecue.cli.results import ResultOptions
from forecue.errors import ForecueError

if TYPE_CHECKING:
    from datetime import datetime

    from forecue.models.risk.assessment import Assessment
    from forecue.records.events import HealthEvent

Records = dict[str, list["HealthEvent"]]

app = typer.Typer()


@app.command()
@grouped
def risk(
    reading: RecordFileOptions,
    results: ResultOptions,
    patients: Annotated[
        list[str] | None,
        typer.Argument(help="Ids from `forecue ehr list`, or demo.", show_default="everyone"),
    ] = None,
    patient: Annotated[list[str] | None, typer.Option(hidden=True)] = None,
    events: Annotated[
        Path | None, typer.Option(help="Score these health records, without importing them.")
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option("--risk-model", "--model", help="A model from `forecue train risk`."),
    ] = None,
    prevalence: Annotated[
        float | None, typer.Option(help="The outcome's share of the population, such as 0.02.")
    ] = None,
    on: Annotated[
        str | None,
        typer.Option(
            help="Score as of this day, or of each record's `last`.", metavar="YYYY-MM-DD"
        ),
    ] = None,
    database: DatabaseOption = None,
) -> None:
    """Score patients' risk from their health records, and say which events drove it."""
    from forecue.models.risk.demo import DEMO_PATIENT
    from forecue.models.risk.scoring import RiskModels
    from forecue.settings import Settings

    results.check()
    now, named = _moment(on), list(dict.fromkeys([*(patients or ()), *(patient or ())]))
    models = RiskModels(Settings().home, model, prevalence)
    records = _from_file(events, reading, named) if events else _stored(database, named, now)
    scorer = models.model_for(DEMO_PATIENT if named == [DEMO_PATIENT] and not events else None)

    from forecue.models.risk.assessment import assess
    from forecue.training.risk.patient_report import LISTED, patient_report, ranking_report

    shown = None if results.as_json else LISTED
    found = list(assess(scorer, list(records.items()), now, prevalence, reasons_for=shown))
    if len(named) == 1:
        results.deliver(patient_report(found[0], scorer), _document(found[0], detailed=True))
    else:
        results.deliver(ranking_report(found, scorer), [_document(each) for each in found])


def _moment(day: str | None) -> "datetime | None":
    from datetime import UTC, date, datetime, time

    if day == "last":
        return None
    try:
        return (
            datetime.combine(date.fromisoformat(day), time.max, UTC) if day else datetime.now(UTC)
        )
    except ValueError:
        raise ForecueError("Give --on a day as YYYY-MM-DD, or `last`.") from None


def _stored(database: str | None, named: Sequence[str], now: "datetime | None") -> Records:
    from forecue.models.risk.demo import DEMO_PATIENT
    from forecue.models.risk.scoring import record_of
    from forecue.store import patients

    with open_log(database) as log:
        for id_ in named:
            if id_ != DEMO_PATIENT and patients.person(log.database, id_) is None:
                raise ForecueError(f"There is no patient {id_!r}. `forecue ehr list` shows them.")
        if named:
            return {
                id_: record_of(id_, patients.events_of(log.database, id_), now) for id_ in named
            }
        everyone = {person.patient: own for person, own in patients.everyone(log.database)}
    if not everyone:
        raise ForecueError("No records are imported. Try `forecue risk demo`, or give --events.")
    return everyone


def _from_file(path: Path, reading: RecordFileOptions, named: Sequence[str]) -> Records:
    from forecue.ehr import read_records

    read = read_records(path, reading.options())
    people, events = read.collected()
    found: Records = {person.patient: [] for person in people}
    for event in events:
        found.setdefault(event.patient, []).append(event)
    for note in (*read.notes, *read.skip_notes):
        tell(note)
    if missing := [id_ for id_ in named if id_ not in found]:
        raise ForecueError(f"{path} has no patient {missing[0]!r}.")
    return {id_: found[id_] for id_ in named} or found


def _document(found: "Assessment", *, detailed: bool = False) -> dict[str, object]:
    terms, history = found.explanation, found.history
    document = found.risk.model_dump() | {"text": found.risk.text, "logit": terms and terms.logit}
    if terms and detailed:
        columns = terms.record, terms.graph, terms.rates, terms.so_far
        keys = "before", "record", "graph", "rate", "logit_so_far"
        rows = zip(history.codes, history.before, *(c.tolist() for c in columns), strict=True)
        document["bias"], document["graph_share"] = terms.bias, terms.graph_share
        document["events"] = [
            {"code": code, "name": found.names[code], **dict(zip(keys, rest, strict=True))}
            for code, *rest in rows
        ]
    return document
