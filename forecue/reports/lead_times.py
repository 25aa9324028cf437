"""The table of lead times that two reports share."""

from forecue.reports.document import Cell, duration, estimate
from forecue.stats.intervals import Estimate
from forecue.stats.lead_times import Foresight

HEADINGS = "Foreseen", "Lead time", "Capped", "False prompts per session"
UPPER_BOUND = (
    "Lead time is an upper bound on time saved: no more can be saved than the action takes to "
    "prepare, so it is also given capped at that time."
)


def lead(foresight: Foresight) -> Estimate:
    return Estimate(value=foresight.mean_s, low=foresight.low_s, high=foresight.high_s)


def cells(foresight: Foresight) -> tuple[Cell, Cell, Cell, Cell]:
    share = estimate(foresight.foreseen, "{:.0%}".format)
    return (
        Cell(f"{foresight.n} of {foresight.done}", share.detail),
        estimate(lead(foresight), duration),
        Cell(duration(foresight.capped_mean_s)),
        estimate(foresight.false_per_session, "{:.2f}".format),
    )
