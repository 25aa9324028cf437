"""Draws the patients that a risk model is trained and tested on."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from forecue.api.reporting import Reporter
from forecue.api.store import open_log
from forecue.ehr import RecordOptions, read_records
from forecue.ehr.cohorts import CohortFile, read_cohort
from forecue.ehr.graphs import read_names, read_triples
from forecue.errors import ForecueError
from forecue.records.cohorts import USUAL_HOLD_OFF, Design, Roll
from forecue.records.events import HealthEvent, Person
from forecue.records.histories import Cohort, Triple
from forecue.records.icd import ancestors, counterparts
from forecue.records.matching import UNMATCHED, match
from forecue.records.outcomes import Outcome, namesakes
from forecue.records.supplied_cohort import enrol
from forecue.records.timelines import Timelines, timelines
from forecue.store.patients import everyone
from forecue.tables.dates import DateOrder

_Read = tuple[list[Person], list[HealthEvent], list[str]]  # the last are notes


@dataclass(frozen=True, slots=True)
class Study:
    roll: Roll
    cohort: Cohort
    notes: list[str]

    @property
    def left_out(self) -> list[str]:
        return [f"Left out {count:,}: {reason}." for reason, count in self.roll.left_out.items()]


@dataclass(frozen=True)
class CohortSource:
    """The files and the design of a cohort. Without ``events``, it is of the imported records."""

    events: Path | None = None
    cohort: Path | None = None
    graph: list[Path] | None = None
    names: Path | None = None
    outcome: str | None = None
    hold_off: int | None = None
    controls: int = 3
    years_apart: int = 0
    min_events: int | None = None
    max_events: int | None = None
    by_visit: bool = False
    date_order: DateOrder | None = None
    code_system: str | None = None
    sheet: str | None = None
    database: str | None = None

    @property
    def files(self) -> list[Path]:
        return [
            path for path in (self.events, self.cohort, self.names, *(self.graph or ())) if path
        ]

    def read(self, seed: int, reporter: Reporter) -> tuple[Cohort, list[Triple]]:
        """Return the cohort and the graph, and warn of what is doubtful or was left out."""
        triples, study = self.triples(), self.study(seed)
        for note in (*study.notes, *study.left_out):
            reporter.warn(note)
        return study.cohort, triples

    def triples(self) -> list[Triple]:
        return sorted({triple for graph in self._graphs.values() for triple in graph})

    def study(self, seed: int = 0, hold_off: int | None = None) -> Study:
        """Draw the cohort. The records are read once, however many windows are tried."""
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

    def _idle_graphs(self, cohort: Cohort) -> list[str]:
        used = {code for history in cohort.histories for code in history.codes}
        near = used.union(*map(ancestors, used), *map(counterparts, used))
        return [
            f"No node of {path.name} is a code of these histories. Spell codes as in ICD9:428.0."
            for path, graph in self._graphs.items()
            if not any(head in near or tail in near for head, _, tail in graph)
        ]

    def _match(self, design: Design) -> Roll:
        people, records, _ = self._records
        roll = match(people, records, design)
        if not roll.enrolled:
            reasons = "; ".join(f"{count:,} {reason}" for reason, count in roll.left_out.items())
            advice = "Check --outcome, --hold-off and the length bounds."
            if UNMATCHED in roll.left_out:
                advice = "Try --controls 1, --years-apart 10 or, for shifted dates, --by-visit."
            raise ForecueError(f"No case of {design.outcome.name} is left ({reasons}). {advice}")
        return roll

    def _design(self, seed: int, hold_off: int | None) -> Design:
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

    def _outcome(self) -> Outcome:
        if not (name := self.outcome or (self._given and self._given.outcome)):
            return Outcome()
        try:
            return Outcome.of(name)
        except ForecueError:
            if self._given and ":" not in name:  # the labels say who has it, so any name will do
                return Outcome(name, ())
            raise

    @cached_property
    def _graphs(self) -> dict[Path, list[Triple]]:
        return {path: read_triples(path) for path in self.graph or ()}

    @cached_property
    def _given(self) -> CohortFile | None:
        return read_cohort(self.cohort, self.date_order) if self.cohort else None

    @cached_property
    def _records(self) -> tuple[list[Person], Timelines, list[str]]:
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

    def _from_file(self, path: Path) -> _Read:
        options = RecordOptions(None, self.code_system, self.date_order, sheet=self.sheet)
        records = read_records(path, options)
        people, events = records.collected()
        return people, events, [*records.skip_notes, *records.notes]

    def _imported(self) -> _Read:
        with open_log(self.database) as log:
            stored = dict(everyone(log.database))
        if not any(stored.values()):
            raise ForecueError(
                "No records are imported. Run `forecue ehr import PATH`, or give --events."
            )
        return list(stored), [event for own in stored.values() for event in own], []
