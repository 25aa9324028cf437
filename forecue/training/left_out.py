"""The section of a report that names the sessions that were left out."""

from collections.abc import Sequence

from forecue.reports.document import Section, Table
from forecue.training.collection import Skipped, by_reason


def left_out(skipped: Sequence[Skipped]) -> list[Section]:
    rows = [(names, reason) for reason, names in by_reason(skipped)]
    table = Table(("File or session", "Reason"), rows, words=2)
    return [Section("Left out", "", [table])] if skipped else []
