"""A procedure reduced to what was done and when: the anticipator's view of a session."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    start_s: float
    end_s: float | None = None  # kept for exports; not known live, so no model may read it


@dataclass(frozen=True, slots=True)
class Trace:
    """The steps of one session, in the order in which they started."""

    session: str
    steps: tuple[Step, ...]
    participant: str | None = None
    scenario: str | None = None
