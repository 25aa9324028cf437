"""A cohort as tables, in CSV or in an Excel workbook. Users' text is only ever text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from datetime import datetime
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import Literal, get_args

from forecue.debrief.checklist import PROPOSED
from forecue.debrief.cohorts import (
    ItemCounts,
    LearnerCohort,
    heard_of,
    key_times_of,
    learners_of,
    started,
)
from forecue.debrief.results import LETTERS, Detail
from forecue.errors import ForecueError
from forecue.privacy.pseudonyms import Pseudonyms
from forecue.store import results
from forecue.store.log import EventLog
from forecue.store.results import Member
from forecue.tables.writing import Cell

TableName = Literal["sessions", "times", "items", "checklists", "grades", "ratings"]
_OUTCOMES = {letter: outcome for outcome, letter in LETTERS.items()}
_EXCEL_ROWS = 1_048_576
_Rows = Iterator[Sequence[Cell]]


@dataclass(frozen=True)
class Tables:
    """Each method yields a header and then rows."""

    cohort: LearnerCohort
    sessions_in_full: Sequence[tuple[Member, Detail]]
    pseudonyms: Pseudonyms | None

    def rows(self, name: TableName) -> _Rows:
        table: Callable[[], _Rows] = getattr(self, name)
        return table()

    def sessions(self) -> _Rows:
        yield (
            *("session", "started", "title", "scenario", "guideline", "learners", "duration_s"),
            *("items_heard", "items_called_for", "first_shock_s", "first_adrenaline_s"),
            *("proposed_overall", "signed_overall", "critical_errors"),
        )
        for member, detail in self.sessions_in_full:
            # A title or an hour may tell who was there.
            when: Cell = started(member).replace(microsecond=0)
            title = member.title
            if self.pseudonyms:
                when, title = f"{started(member):%Y-%m}", ""
            yield (
                *(self._name("session", member.session), when, title),
                *(member.scenario, member.guideline, self._learners(member), detail.duration_s),
                *(*heard_of(member.outcomes), member.first_shock_s, detail.adrenaline_s),
                *(detail.proposed_overall, member.overall, member.critical),
            )

    def times(self) -> _Rows:
        yield "session", "scenario", "key_time", "seconds", "verdict", "learners"
        for member, _ in self.sessions_in_full:
            session = self._name("session", member.session)
            for each in key_times_of(member):
                yield session, member.scenario, *each, self._learners(member)

    def items(self) -> _Rows:
        yield [field.name for field in fields(ItemCounts)]
        yield from map(astuple, self.cohort.items())

    def checklists(self) -> _Rows:
        about = "session", "scenario", "number", "item"
        yield *about, "outcome", "time_s", "proposed", "signed", "learners"
        for member, detail in self.sessions_in_full:
            session, team = self._name("session", member.session), self._learners(member)
            for place, text in enumerate(self.cohort.texts[member.checklist or ""]):
                outcome, time_s = _OUTCOMES[member.outcomes[place]], detail.times_s[place]
                signed = int(member.marks[place]) if member.marks[place:] else None
                item = session, member.scenario, place + 1, text
                yield *item, outcome, time_s, PROPOSED[outcome], signed, team

    def grades(self) -> _Rows:
        most = max(map(len, self.cohort.texts.values()), default=0)
        items = (f"item_{number}" for number in range(1, most + 1))
        yield "session", "scenario", "rater", "blind", "overall", *items, "learners"
        for member, detail in self.sessions_in_full:
            for grade in detail.grades:
                who = self._name("rater", grade.rater), "yes" if grade.blind else "no"
                marks = [*map(int, grade.marks), *[None] * (most - len(grade.marks))]
                session = self._name("session", member.session)
                yield session, member.scenario, *who, grade.overall, *marks, self._learners(member)

    def ratings(self) -> _Rows:
        """As ``forecue evaluate icc`` reads them."""
        yield "session", "rater_1", "rater_2"
        for member, _ in self.sessions_in_full:
            if pair := self.cohort.pairs.get(member.session):
                yield self._name("session", member.session), *(each.overall for each in pair)

    def _learners(self, member: Member) -> str:
        return "; ".join(self._name("learner", each) for each in learners_of(member))

    def _name(self, kind: Literal["session", "learner", "rater"], text: str) -> str:
        return self.pseudonyms.name(kind, text) if self.pseudonyms else text


def tables_of(log: EventLog, cohort: LearnerCohort, *, pseudonymise: bool) -> Tables:
    details = results.details(log.database, [member.session for member in cohort.members])
    in_full = [
        (member, Detail.model_validate_json(details[member.session]))
        for member in reversed(cohort.members)
        if member.session in details  # unless it was erased just now
    ]
    if not pseudonymise:
        return Tables(cohort, in_full, None)
    names = Pseudonyms.of(log)
    in_full.sort(key=lambda each: names.name("session", each[0].session))  # dates would tell too
    return Tables(cohort, in_full, names)


def workbook(tables: Tables) -> bytes:
    """Return a workbook with a sheet for each table."""
    from xlsxwriter import Workbook

    content = BytesIO()
    # Rows wait in a private folder, since ten thousand checklists would fill the memory.
    with (
        TemporaryDirectory() as folder,
        Workbook(content, {"constant_memory": True, "tmpdir": folder}) as book,
    ):
        bold = book.add_format({"bold": True, "bottom": 1})
        dated = book.add_format({"num_format": "yyyy-mm-dd hh:mm", "align": "left"})
        for name in get_args(TableName):
            sheet = book.add_worksheet(name.capitalize())
            for row, cells in enumerate(tables.rows(name)):
                if row == _EXCEL_ROWS:
                    raise ForecueError("That is too many rows for Excel. Choose fewer, or CSV.")
                for column, cell in enumerate(cells):
                    if isinstance(cell, str):  # never write(), which looks for formulas and links
                        sheet.write_string(row, column, _plain(cell), None if row else bold)
                    elif isinstance(cell, datetime):  # Excel knows no time zones
                        sheet.write_datetime(row, column, cell.replace(tzinfo=None), dated)
                    elif cell is not None:
                        sheet.write_number(row, column, cell)
            sheet.freeze_panes(1, 0)
            for column, heading in enumerate(next(tables.rows(name))):
                wide = heading in ("title", "learners", "item", "text", "key_time")
                sheet.set_column(column, column, 44 if wide else max(len(str(heading)) + 2, 18))
    return content.getvalue()


def _plain(text: str) -> str:
    """The library copies text of the form ``<r>…</r>`` into the workbook as XML."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
