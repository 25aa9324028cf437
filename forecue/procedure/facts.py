"""Facts, and lists of them in time order that can be changed anywhere without reading them all."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from forecue.procedure.circulation import Circulation, Position
from forecue.procedure.events import ActionRecorded

Key = TypeVar("Key")

position_of = attrgetter("position")


class Fact(NamedTuple):
    """An action that was done, or a finding stated as present or absent."""

    position: Position
    action: ActionRecorded
    before: Circulation
    after: Circulation

    @property
    def time_s(self) -> float:
        return self.action.time_s

    @property
    def present(self) -> bool:
        return self.action.status == "done"

    @property
    def in_arrest(self) -> bool:
        """Whether the patient was, just before it."""
        return self.before.in_arrest


def index_from(facts: Sequence[Fact], position: Position) -> int:
    """Return the index of the first fact that is at a position or after it."""
    return bisect_left(facts, position, key=position_of)


def latest(facts: Iterable[Fact]) -> Fact | None:
    return max(facts, key=position_of, default=None)


def regrouped(
    groups: Mapping[Key, tuple[Fact, ...]],
    key_of: Callable[[Fact], Key | None],
    old: Sequence[Fact],
    new: Sequence[Fact],
) -> Mapping[Key, tuple[Fact, ...]]:
    """Return the groups with one unbroken run of all the facts replaced by another."""
    changes: dict[Key, tuple[list[Fact], list[Fact]]] = {}
    for side, run in enumerate((old, new)):
        for fact in run:
            if (key := key_of(fact)) is not None:
                changes.setdefault(key, ([], []))[side].append(fact)
    if not changes:
        return groups
    changed = dict(groups)
    for key, (removed, added) in changes.items():
        facts = changed.pop(key, ())
        first = index_from(facts, (removed or added)[0].position)
        if facts := facts[:first] + tuple(added) + facts[first + len(removed) :]:
            changed[key] = facts
    return changed
