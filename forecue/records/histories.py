"""What a risk model may see: each patient's events before a cut-off."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Literal, NamedTuple, Self

TimeUnit = Literal["days", "visits"]


def least_before(hold_off: float) -> int:
    """Return how near its index a history may reach. The index day or visit is never in it."""
    return max(ceil(hold_off), 1)


class Triple(NamedTuple):
    """An edge of a knowledge graph."""

    head: str
    relation: str
    tail: str


@dataclass(frozen=True, slots=True)
class History:
    """Oldest first. Events of one time are in the order of their codes, whatever a file's was."""

    patient: str
    codes: tuple[str, ...]
    before: tuple[float, ...]  # how long before the index each came; the last visit is 1 before

    def __len__(self) -> int:
        return len(self.codes)

    @classmethod
    def of(cls, patient: str, events: Iterable[tuple[str, float]]) -> Self:
        """Order pairs of a code and how long before the index it came."""
        ordered = sorted(events, key=lambda event: (-event[1], event[0]))
        return cls(patient, tuple(e[0] for e in ordered), tuple(e[1] for e in ordered))


@dataclass(frozen=True, slots=True)
class Member:
    history: History
    case: bool
    group: str  # a case and its matched controls, which no split may part
    fold: int | None = None


@dataclass(frozen=True, slots=True)
class Cohort:
    members: tuple[Member, ...]
    outcome: str = "heart failure"
    unit: TimeUnit = "days"
    hold_off: float = 0  # no event is nearer than this to its index
    outcome_codes: tuple[str, ...] = ()  # the prefixes that define a case, where they are known
    names: Mapping[str, str] = field(default_factory=dict)  # of codes, where the source has them
    synthetic: bool = False

    def __len__(self) -> int:
        return len(self.members)

    @property
    def histories(self) -> list[History]:
        return [member.history for member in self.members]

    @property
    def labels(self) -> list[bool]:
        return [member.case for member in self.members]

    @property
    def groups(self) -> list[str]:
        return [member.group for member in self.members]

    def subset(self, rows: Iterable[int]) -> Self:
        return replace(self, members=tuple(self.members[row] for row in rows))
