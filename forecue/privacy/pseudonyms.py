"""Stand-ins for names and ids, for data that leaves the installation."""

import hmac
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from forecue.engine.stored import stored
from forecue.procedure.afterwords import amended
from forecue.procedure.events import SessionStarted
from forecue.procedure.summary import summarise
from forecue.procedure.traces import Trace
from forecue.store import installation
from forecue.store.listings import folded
from forecue.store.log import EventLog

Kind = Literal["learner", "rater", "room", "session", "patient", "action"]

_IDS = "session", "patient"  # unlike names, these differ if their case does


@dataclass(frozen=True, slots=True)
class Pseudonyms:
    """The same in every export of a database. Without its key, no guess can be checked."""

    key: bytes = field(repr=False)

    @classmethod
    def of(cls, log: EventLog) -> Self:
        with log.database.reading() as connection:
            return cls(installation.secret(connection))

    def name(self, kind: Kind, text: str) -> str:
        message = f"{kind}\0{text if kind in _IDS else folded(text)}".encode(errors="replace")
        return f"{kind}-{hmac.digest(self.key, message, 'sha256').hex()[:12]}"

    def trace(self, trace: Trace, start: SessionStarted) -> Trace:
        """Return a trace that names no one. A label that the pack does not know is free text."""
        known = start.scenario.concepts
        steps = tuple(
            step if step.action in known else replace(step, action=self.name("action", step.action))
            for step in trace.steps
        )
        team = _team({self.name("learner", each) for each in start.attendance.learners})
        return Trace(self.name("session", trace.session), steps, team, trace.scenario)


def exported_traces(log: EventLog, sessions: Iterable[str], *, pseudonymised: bool) -> list[Trace]:
    """Return what was done in each session, and by whom."""
    pseudonyms, traces = Pseudonyms.of(log), []
    for session in sessions:
        start, events = stored(log, session)
        start, trace = amended(start, events), summarise(session, events).trace()
        named = replace(trace, participant=_team(start.attendance.learners))
        traces.append(pseudonyms.trace(trace, start) if pseudonymised else named)
    # In the order of their dates, a timetable would tell whose they are.
    return sorted(traces, key=lambda trace: trace.session) if pseudonymised else traces


def _team(learners: Iterable[str]) -> str | None:
    return "; ".join(sorted(learners)) or None
