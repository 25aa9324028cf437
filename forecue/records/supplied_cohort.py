"""A cohort whose members were chosen elsewhere, checked against their records."""

from collections.abc import Sequence
from dataclasses import replace

from forecue.errors import ForecueError
from forecue.records.cohorts import Design, Enrolment, Roll, find_leak
from forecue.records.histories import Cohort
from forecue.records.outcomes import Outcome
from forecue.records.timelines import Timelines

OUT_OF_BOUNDS = "history outside the length bounds"
UNNAMED = Outcome("the labelled outcome", ())


def enrol(
    enrolled: Sequence[Enrolment], records: Timelines, design: Design, *, outcome_stated: bool
) -> tuple[Roll, list[str]]:
    """Return the roll and what its user should know, or refuse one that would mislead."""
    notes = []
    absent = sum(each.patient not in records.of for each in enrolled)
    if absent > len(enrolled) / 2:
        raise ForecueError(
            f"{absent:,} of the cohort's {len(enrolled):,} patients have no events. "
            "Check that the ids are written the same way on both sides, leading zeros included."
        )
    indexed = any(each.index for each in enrolled)
    if indexed and records.unit == "visits":
        notes.append("The events have no dates, so the index dates cut nothing off.")
        enrolled = [replace(each, index=None) for each in enrolled]
    elif not indexed and records.unit == "days":
        if design.hold_off:
            raise ForecueError("A hold-off window needs an index_date column in the cohort file.")
        notes.append("With no index_date, all events are used, and timed from each patient's last.")

    roll = Roll(enrolled, records, design)
    fitting = {h.patient for h in roll.cohort().histories if design.allows(len(h))}
    if len(fitting) < len(enrolled):
        kept = [each for each in enrolled if each.patient in fitting]
        roll = Roll(kept, records, design, {OUT_OF_BOUNDS: len(enrolled) - len(kept)})
    cohort = roll.cohort()
    if empty := sum(not history for history in cohort.histories):
        notes.append(f"Patients with no events before their cut-off, who are kept: {empty:,}.")
    if leak := _leak(cohort, design.outcome, outcome_stated):
        notes.append(leak)
        roll = replace(roll, design=replace(design, outcome=UNNAMED))
    return roll, notes


def _leak(cohort: Cohort, outcome: Outcome, stated: bool) -> str | None:
    """Refuse a leak. Where controls have the codes too, the labels may mean something else."""
    if not (leak := find_leak(cohort, outcome)):
        return None
    found = (
        f"The histories of {leak.cases:,} cases and {leak.controls:,} controls hold "
        f"{outcome.name} ({', '.join(leak.codes[:5])})"
    )
    cases = sum(cohort.labels)
    # Up to a tenth as often in controls is what a few mislabelled ones would give.
    if stated or 10 * leak.controls * cases <= leak.cases * (len(cohort) - cases):
        raise ForecueError(
            f"{found}, which leaks the label. End each history before the first such code, or give "
            "an index_date column. If the labels mean something else, name it with --outcome."
        )
    return f"{found}. That is a leak if the labels mean {outcome.name}. Name them with --outcome."
