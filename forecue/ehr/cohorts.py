"""Cohort files: ``patient,label[,match_group,fold,index_date]``, and the events beside them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from forecue.ehr.builder import RecordBuilder, RecordOptions, SkipError
from forecue.ehr.times import serial_date
from forecue.errors import FileError
from forecue.records.cohorts import Enrolment, Roll
from forecue.tables.dates import DateOrder
from forecue.tables.files import quote
from forecue.tables.headed import Roles
from forecue.tables.numerals import is_blank
from forecue.tables.writing import Cell, write_table

_ROLES = Roles(
    patient="patient patientid patid ptid pid subjectid personid mrn subject person id",
    label="label case iscase y target class booleanvalue outcome status",
    match_group="matchgroup matchgroupid matchid matchedset matchset groupid group stratum",
    fold="fold cvfold foldid",
    index_date="indexdate indextime criteriondate predictiontime cutoff cutoffdate",
    index="index",
    outcome="outcomename",
    hold_off="holdoffdays",
    synthetic="synthetic",
)
_LABELS = {
    **dict.fromkeys("1 true t yes y case positive pos".split(), True),
    **dict.fromkeys("0 false f no n control negative neg".split(), False),
}
_WHOLE = re.compile(r"(?:fold[ _-]?)?(\d{1,9})(?:[.,]0+)?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, slots=True)
class CohortFile:
    enrolled: list[Enrolment]
    outcome: str | None  # the last three are in the files that forecue writes
    hold_off: int
    synthetic: bool


def read_cohort(path: Path, date_order: DateOrder | None = None) -> CohortFile:
    """A patient without a match group is alone in one. One without an index takes its group's."""
    lines, cells = _ROLES.read(path, "patient", "label")
    # pandas saves its row numbers as "index".
    if not all(cell.isdigit() and len(cell) < 8 for cell in cells.get("index", ())):
        cells.setdefault("index_date", cells["index"])
    column = {role: [_plain(cell) for cell in of] for role, of in cells.items() if any(of)}
    blank = [""] * len(lines)
    builder = RecordBuilder(RecordOptions())
    indexes = _days(path, lines, column.get("index_date", blank), date_order, builder)
    labels, groups, folds = (column.get(role, blank) for role in ("label", "match_group", "fold"))
    rows: dict[str, tuple[int, Enrolment]] = {}
    for at, line in enumerate(lines):
        try:
            patient = builder.patient(cells["patient"][at])
        except SkipError as error:
            raise FileError(path, f"{error.reason}. Correct the row.", line=line) from None
        if (case := _LABELS.get(labels[at].lower())) is None:
            cause = f"{quote(labels[at])} is not a label. Write 1 for a case and 0 for a control."
            raise FileError(path, cause, line=line)
        if "fold" in column and not _WHOLE.fullmatch(folds[at]):
            cause = f"{quote(folds[at])} is not a fold. Number every row's, or delete the column."
            raise FileError(path, cause, line=line)
        fold = int(folds[at]) if folds[at] else None
        group = groups[at] or f"patient {patient}"
        row = Enrolment(patient, case, group, fold, indexes[at])
        if (first := rows.setdefault(patient, (line, row)))[1] != row:
            cause = f"this patient is also on line {first[0]}. Keep one row for each patient."
            raise FileError(path, cause, line=line)
    outcome, hold_off, synthetic = (
        column.get(role, blank)[0] for role in ("outcome", "hold_off", "synthetic")
    )
    return CohortFile(
        list(_whole_groups(path, list(rows.values()))),
        outcome or None,
        int(hold_off) if _WHOLE.fullmatch(hold_off) else 0,
        _LABELS.get(synthetic.lower(), False),
    )


def write_cohort(roll: Roll, events: Path, cohort: Path, *, synthetic: bool = False) -> None:
    """Write the events before each cut-off and no others, so that no other tool can leak either."""
    dated = roll.records.unit == "days"
    write_table(
        events,
        ("patient", "time" if dated else "visit", "code", "kind", "name"),
        (
            (e.patient, e.time.isoformat() if dated and e.time else at, e.code, e.kind, e.name)
            for at, e in roll.seen()
        ),
    )

    def row(each: Enrolment) -> tuple[Cell, ...]:
        index = date.fromordinal(each.index).isoformat() if dated and each.index else None
        shared = roll.design.outcome.name, int(roll.hold_off), int(synthetic)
        return each.patient, int(each.case), each.group, each.fold, index, *shared

    header = "patient label match_group fold index_date outcome_name hold_off_days synthetic"
    write_table(cohort, header.split(), map(row, roll.enrolled))


def _plain(cell: str) -> str:
    """Undo what a spreadsheet or pandas does to whole numbers and to gaps."""
    whole = _WHOLE.fullmatch(cell)
    return "" if is_blank(cell) else whole[1] if whole else cell


def _days(
    path: Path, lines: list[int], cells: list[str], chosen: DateOrder | None, builder: RecordBuilder
) -> list[int | None]:
    """Read dates in whichever order fits them all."""

    def day(cell: str, order: DateOrder) -> int | None:
        cell = serial_date(cell) or cell
        time = builder.time(cell, order) if len(cell) >= 6 else None  # a year is no index
        return time.toordinal() if time else None

    orders: list[DateOrder] = [chosen] if chosen else ["dmy", "mdy"]
    read = [[day(cell, order) for cell in cells] for order in orders]
    fewest = min(days.count(None) for days in read)
    best, *rivals = (days for days in read if days.count(None) == fewest)
    for at, cell in enumerate(cells):
        if cell and best[at] is None:
            cause = f"{quote(cell)} is not a date like the others. Write it as 2024-01-31."
            raise FileError(path, cause, line=lines[at])
    for at, cell in enumerate(cells):
        if any(rival[at] != best[at] for rival in rivals):
            cause = (
                f"{quote(cell)} could have the day or the month first. "
                "Say which with --date-order dmy or --date-order mdy."
            )
            raise FileError(path, cause, line=lines[at])
    return best


def _whole_groups(path: Path, rows: list[tuple[int, Enrolment]]) -> Iterator[Enrolment]:
    indexes = {each.group: each.index for _, each in rows if each.case and each.index}
    dated = any(each.index for _, each in rows)
    folds: dict[str, int | None] = {}
    for line, each in rows:
        if folds.setdefault(each.group, each.fold) != each.fold:
            cause = (
                f"match group {quote(each.group)} is in folds {folds[each.group]} and {each.fold}. "
                "Put it in one, or delete the fold column."
            )
            raise FileError(path, cause, line=line)
        index = each.index or indexes.get(each.group)
        if dated and index is None:
            cause = "the row has no index date, and no matched case to take one from. Fill it in."
            raise FileError(path, cause, line=line)
        yield replace(each, index=index)
