"""The session engine. Replay, the microphone and Kafka all feed this one."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import uuid4

from forecue.agents.session import Models, Session
from forecue.procedure.events import Input, StartRequested
from forecue.store.log import EventLog
from forecue.store.rows import Head, Record

MAX_OPEN_SESSIONS = 1000  # beyond this, the longest idle are loaded again when next needed


@dataclass(frozen=True, slots=True)
class Submission:
    """A message for a session. Sent again with the same id, it has no effect."""

    session: str
    message: StartRequested | Input
    id: str | None = None


def new_session_id() -> str:
    return uuid4().hex[:16]


class Engine:
    def __init__(self, log: EventLog, models: Models) -> None:
        self.log = log
        self._models = models
        self._open: OrderedDict[str, tuple[Session, Head]] = OrderedDict()

    def submit(self, submissions: Iterable[Submission]) -> list[Record]:
        """Commit the messages and all that follows from them in one transaction, or nothing."""
        sessions: dict[str, Session] = {}
        heads: dict[str, Head] = {}
        records: list[Record] = []
        # 1. Take each session out of memory, so that a failure cannot leave one ahead of its log.
        # 2. Decide.
        for submission in submissions:
            id_ = submission.session
            if id_ not in sessions:
                sessions[id_], heads[id_] = self._take(id_)
            records += sessions[id_].handle(submission.message, submission.id)
        # 3. Commit.
        heads = self.log.append(records, heads)
        # 4. Put back those that will hear more.
        for id_, session in sessions.items():
            if not (session.state and session.state.ended):
                self._open[id_] = session, heads[id_]
        while len(self._open) > MAX_OPEN_SESSIONS:
            self._open.popitem(last=False)
        return records

    def _take(self, session: str) -> tuple[Session, Head]:
        if session in self._open:
            return self._open.pop(session)
        stream = self.log.read(session)
        return Session(session, self._models, stream.records), stream.head
