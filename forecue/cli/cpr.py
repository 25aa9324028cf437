"""Prints the quality of a session's CPR."""

from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from forecue.cli.output import clock, plain, table
from forecue.procedure.cpr_targets import cpr_figures, cpr_source, shock_figures
from forecue.procedure.summary import Summary

_STYLES = {True: "green", False: "yellow", None: ""}


def cpr_part(summary: Summary) -> Iterator[Table | str]:
    if (cpr := summary.cpr) is None:
        if any(action.concept == "compressions" for action in summary.done):
            yield "CPR quality: not measured"
        return
    shown = table(plain(f"CPR, from {cpr_source(cpr)}"), "Time", "Measure", "Value", "Target")
    for each in (*cpr_figures(cpr), *shock_figures(cpr, summary.guideline)):
        at = "" if each.time_s is None else clock(each.time_s)
        value = each.value + (" (off target)" if each.met is False else "")
        shown.add_row(at, each.title, Text(value, _STYLES[each.met]), each.target)
    yield shown
