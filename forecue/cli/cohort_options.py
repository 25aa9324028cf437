"""The options that say which patients a risk model is trained and tested on."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from forecue.cli.options import DatabaseOption
from forecue.cli.results import tell
from forecue.errors import ForecueError
from forecue.tables.dates import DateOrder

if TYPE_CHECKING:
    from forecue.ehr.cohorts import CohortFile
    from forecue.records.cohorts import Design, Roll
    from forecue.records.events import HealthEvent, Person
    from forecue.records.histories import Cohort, Triple
    from forecue.records.outcomes import Outcome
    from forecue.records.timelines import Timelines

    _Read = tuple[list[Person], list[HealthEvent], list[str]]  # the last are notes


def _option(text: str, **settings: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Cohort", **settings)


@dataclass(frozen=True, slots=True)
class Study:
    roll: "Roll"
    cohort: "Cohort"
    notes: list[str]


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

    @property
    def files(self) -> list[Path]:
        return [
            path for path in (self.events, self.cohort, self.names, *(self.graph or ())) if path
        ]

    def read(self, seed: int = 0) -> tuple["Cohort", list["Triple"]]:
        """Return the cohort and the graph, and say on stderr what was left out or is doubtful."""
        triples, study = self.triples(), self.study(seed)
        for note in study.notes:
            tell(note)
        for reason, count in study.roll.left_out.items():
            tell(f"Left out {count:,}: {reason}.")
        return study.cohort, triples

    def triples(self) -> list["Triple"]:
        return sorted({triple for graph in self._graphs.values() for triple in graph})

    def study(self, seed: int = 0, hold_off: int | None = None) -> Study:
        """Draw the cohort. The records are read once, however many windows are tried."""
        from forecue.ehr.graphs import read_names
        from forecue.records.outcomes import namesakes
        from forecue.records.supplied_cohort import enrol

        names = read_names(self.names) if self.names else {}
        design = self._design(seed, self.hold_off if hold_off is None else hold_off)
        _, records, skipped = self._records
        if records.unit == "visits" and (hold_off or self.hold_off):
            raise ForecueError("A hold-off window needs dates, and these records go by visit.")
        if given := self._given:
            stated = bool(self.outcome or given.outcome)
            roll, notes = enrol(given.enrolled, records, design, outcome_stated=stated)
        else:
            roll, notes = self._match(design), []
        cohort = roll.cohort()
        if len(set(cohort.labels)) < 2:
            raise ForecueError("The cohort needs cases and controls. Check its labels and bounds.")
        synthetic = bool(given and given.synthetic)
        cohort = replace(cohort, names={**cohort.names, **names}, synthetic=synthetic)
        return Study(
            roll, cohort, [*skipped, *notes, *namesakes(cohort), *self._idle_graphs(cohort)]
        )

    def _idle_graphs(self, cohort: "Cohort") -> list[str]:
        from forecue.records.icd import ancestors, counterparts

        used = {code for history in cohort.histories for code in history.codes}
        near = used.union(*map(ancestors, used), *map(counterparts, used))
        return [
            f"No node of {path.name} is a code of these histories. Spell codes as in ICD9:428.0."
            for path, graph in self._graphs.items()
            if not any(head in near or tail in near for head, _, tail in graph)
        ]

    def _match(self, design: "Design") -> "Roll":
        from forecue.records.matching import UNMATCHED, match

        people, records, _ = self._records
        roll = match(people, records, design)
        if not roll.enrolled:
            reasons = "; ".join(f"{count:,} {reason}" for reason, count in roll.left_out.items())
            advice = "Check --outcome, --hold-off and the length bounds."
            if UNMATCHED in roll.left_out:
                advice = "Try --controls 1, --years-apart 10 or, for shifted dates, --by-visit."
            raise ForecueError(f"No case of {design.outcome.name} is left ({reasons}). {advice}")
        return roll

    def _design(self, seed: int, hold_off: int | None) -> "Design":
        from forecue.records.cohorts import USUAL_HOLD_OFF, Design

        if self.min_events and self.max_events and self.min_events > self.max_events:
            raise ForecueError("--min-events is above --max-events. Change one.")
        if given := self._given:  # whose events may be cut already, at the window that it states
            if hold_off is not None and hold_off < given.hold_off:
                raise ForecueError(
                    f"This cohort was cut {given.hold_off} days before each index. For a shorter "
                    "window, leave out --cohort and match again from the whole records."
                )
            hold_off = hold_off or given.hold_off
        return Design(
            self._outcome(),
            USUAL_HOLD_OFF if hold_off is None else hold_off,
            self.controls,
            self.years_apart,
            self.min_events or (0 if given else 1),
            self.max_events,
            seed,
        )

    def _outcome(self) -> "Outcome":
        from forecue.records.outcomes import Outcome

        if not (name := self.outcome or (self._given and self._given.outcome)):
            return Outcome()
        try:
            return Outcome.of(name)
        except ForecueError:
            if self._given and ":" not in name:  # the labels say who has it, so any name will do
                return Outcome(name, ())
            raise

    @cached_property
    def _graphs(self) -> dict[Path, list["Triple"]]:
        from forecue.ehr.graphs import read_triples

        return {path: read_triples(path) for path in self.graph or ()}

    @cached_property
    def _given(self) -> "CohortFile | None":
        from forecue.ehr.cohorts import read_cohort

        return read_cohort(self.cohort, self.date_order) if self.cohort else None

    @cached_property
    def _records(self) -> tuple[list["Person"], "Timelines", list[str]]:
        from forecue.records.timelines import timelines

        # Index dates can only cut a record that goes by date.
        if self.by_visit and self._indexed:
            raise ForecueError("--by-visit would ignore the cohort's index dates. Leave it out.")
        people, events, notes = self._from_file(self.events) if self.events else self._imported()
        if self._given:  # others, from another source, must not decide between days and visits
            listed = {each.patient for each in self._given.enrolled}
            events = [event for event in events if event.patient in listed]
        return people, timelines(events, by_visit=self.by_visit), notes

    @property
    def _indexed(self) -> bool:
        return bool(self._given and any(each.index for each in self._given.enrolled))

    def _from_file(self, path: Path) -> "_Read":
        from forecue.ehr import RecordOptions, read_records

        options = RecordOptions(None, self.code_system, self.date_order, sheet=self.sheet)
        records = read_records(path, options)
        people, events = records.collected()
        if self._indexed:  # east of Greenwich, the index day's morning is the day before in UTC
            events = records.at_local_time(events)
        return people, events, [*records.skip_notes, *records.notes]

    def _imported(self) -> "_Read":
        from forecue.cli.wiring import open_log
        from forecue.store.patients import everyone

        with open_log(self.database) as log:
            stored = dict(everyone(log.database))
        if not any(stored.values()):
            raise ForecueError(
                "No records are imported. Run `forecue ehr import PATH`, or give --events."
            )
        return list(stored), [event for own in stored.values() for event in own], []
