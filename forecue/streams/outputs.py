"""The messages that workers publish."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field

from forecue.modes import shows_advice
from forecue.procedure.charts import Risk
from forecue.procedure.events import (
    ActionRecorded,
    ActionRetracted,
    AdvisoryAnswered,
    AdvisoryClosed,
    AdvisoryIssued,
    Attendance,
    Decided,
    Event,
    FromRecord,
    MicrophoneChanged,
    Options,
    RiskScored,
    SessionEnded,
    SessionStarted,
)
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import Guideline, Mode, Value
from forecue.streams.cluster import Topic
from forecue.streams.inputs import WORKER, Code

STALE_AFTER = timedelta(minutes=3)


class SessionOpened(Event):
    """A session's start, with its scenario named rather than spelled out."""

    type: Literal["session_opened"] = "session_opened"
    scenario: str
    guideline: Guideline
    digest: str = Field(description="Of the scenario that the session pinned.")
    options: Options
    engine: int
    model: str
    started_at: AwareDatetime
    title: str
    attendance: Attendance = Attendance()

    @classmethod
    def of(cls, started: SessionStarted) -> Self:
        pack = started.scenario
        kept = started.model_dump(include=set(cls.model_fields) - {"type", "scenario"})
        return cls(**kept, scenario=pack.id, guideline=pack.guideline, digest=pack.digest)

    def started(self, scenario: Scenario) -> SessionStarted:
        """Return the logged event, given the scenario that it pinned."""
        kept = self.model_dump(exclude={"type", "scenario", "guideline", "digest"})
        return SessionStarted(**kept, scenario=scenario)


AsLogged = Decided | AdvisoryAnswered | FromRecord | MicrophoneChanged | SessionEnded
Published = SessionOpened | AsLogged


class Output(Value):
    """One event of a session. It can arrive more than once, always with the same id."""

    version: Literal[1] = 1
    origin: str = WORKER
    id: str
    session: str
    number: int = Field(description="Counts the session's outputs from 0, across both topics.")
    mode: Mode = Field(description="Show advice to the team only if this is 'coach'.")
    at: AwareDatetime = Field(description="When Kafka received the input that led to it.")
    stale: bool = Field(False, description="Advice that is history: never show it as current.")
    unknown: bool = Field(
        False, description="An action that the pack lacks: it counts for nothing."
    )
    event: Annotated[Published, Field(discriminator="type")]

    @property
    def topic(self) -> Topic:
        on_timeline = isinstance(self.event, ActionRecorded | ActionRetracted)
        return "actions" if on_timeline else "advisories"

    def advises(self, *, instructor: bool = False) -> bool:
        """Whether the session's mode lets the team, or the instructor, see advice as it comes."""
        return shows_advice(self.mode, instructor=instructor)

    def advice(self, *, instructor: bool = False) -> AdvisoryIssued | None:
        """Return the advisory, if this is one that they may be shown as current."""
        shown = self.advises(instructor=instructor) and not self.stale
        return self.event if shown and isinstance(self.event, AdvisoryIssued) else None

    def risk(self, *, instructor: bool = False) -> Risk | None:
        """Return the patient's risk, if this is a score that they may be shown."""
        shown = self.advises(instructor=instructor)
        return self.event.risk if shown and isinstance(self.event, RiskScored) else None


class Rejected(Value):
    """A message that no session took, and why."""

    version: Literal[1] = 1
    origin: str = WORKER
    code: Code
    reason: str
    session: str | None = Field(description="The session, or else the key, where there is one.")
    topic: str
    partition: int
    offset: int
    size: int = Field(description="Of the whole value, in bytes.")
    excerpt: str = Field(description="The start of the value.")
    input_id: str | None = Field(None, description="The message's own id, if it had one.")
    input_origin: str | None = Field(None, description="And its origin.")


def mark_stale(outputs: Sequence[Output], now: datetime) -> list[Output]:
    """Flag each advisory that is old, or that a later output here closes or ends."""
    ended: set[str] = set()
    closed: set[tuple[str, str, str]] = set()
    marked = []
    for output in reversed(outputs):
        event, session = output.event, output.session
        if isinstance(event, SessionEnded):
            ended.add(session)
        elif isinstance(event, AdvisoryClosed):
            closed.add((session, event.concept, event.kind))
        elif isinstance(event, AdvisoryIssued) and (
            session in ended
            or (session, event.concept, event.kind) in closed
            or now - output.at > STALE_AFTER
        ):
            output = output.model_copy(update={"stale": True})
        marked.append(output)
    return marked[::-1]
