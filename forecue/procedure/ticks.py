"""Which line of the timeline ticks each item of a checklist."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from forecue.procedure.events import ActionRecorded
from forecue.procedure.scenario import Item
from forecue.procedure.speakers import is_outsider

if TYPE_CHECKING:
    from forecue.procedure.summary import Action

Line = TypeVar("Line", ActionRecorded, "Action")


def ticking(checklist: Sequence[Item], lines: Iterable[Line]) -> list[Line | None]:
    """Return a line or ``None`` for each item. The lines come in time order."""
    done: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        # An outsider's word counts only where it answers the team's own request.
        unasked = is_outsider(line.speaker) and line.ordered_s is None
        if line.status == "done" and not unasked:
            done[line.concept].append(line)
    return [_nth(checklist, item, done[item.concept]) for item in checklist]


def _nth(checklist: Sequence[Item], item: Item, done: Sequence[Line]) -> Line | None:
    """A step that was ticked by hand as the third is the third, whatever went unheard before."""
    count = 0
    for line in done:
        if item.accepts(line.dose):
            nth = count + 1 if line.item is None else checklist[line.item].nth
            if nth == item.nth:
                return line
            count = max(count, nth)
    return None
