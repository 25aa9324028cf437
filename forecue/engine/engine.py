"""The session engine. Replay, the microphone and Kafka all feed this one."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

from forecue.engine.charts import Charts, Score
from forecue.engine.session import Message, Models, Session, SessionFullError
from forecue.procedure.events import StartRequested
from forecue.store.database import ConflictError
from forecue.store.log import EventLog, Writes
from forecue.store.rows import Head, Record

MAX_CONFLICTS = 50
MAX_OPEN_SESSIONS = 1000  # beyond this, the longest idle are loaded again when next needed


@dataclass(frozen=True, slots=True)
class Submission:
    """A message for a session. Sent again with the same id, it has no effect."""

    session: str
    message: Message
    id: str | None = None
    sent_at: datetime | None = None


def new_session_id() -> str:
    return uuid4().hex[:16]


class Engine:
    def __init__(self, log: EventLog, models: Models, score: Score | None = None) -> None:
        self.log = log
        self.charts = Charts(log.database, score)
        self._models = models
        self._open: OrderedDict[str, tuple[Session, Head]] = OrderedDict()

    def prepare(self, start: StartRequested) -> None:
        """Find the patient and fit the pack's model, so that the start waits for neither."""
        if start.patient:
            self.charts.read(start.patient)
        self._models(start.scenario)

    def submit(self, submissions: Iterable[Submission]) -> list[Record]:
        """Commit the messages and all that follows from them in one transaction, or nothing."""
        submissions = list(submissions)
        draft = self.draft({each.session for each in submissions})
        for each in submissions:
            draft.add(each)
        return self.commit(draft)

    def submit_until_stored(self, submissions: Sequence[Submission]) -> list[Record]:
        """Like ``submit``, but decide again whenever another process has written first."""
        for _ in range(MAX_CONFLICTS):
            with suppress(ConflictError):
                return self.submit(submissions)
        return self.submit(submissions)

    def follow_record(self, session: str) -> None:
        """Log what has changed in the record of a session's patient, or in their risk."""
        with suppress(ConflictError):  # the next call sees what the other process wrote
            draft = self.draft([session])
            for event in self.charts.news([draft.session(session)]).get(session, ()):
                draft.add(Submission(session, event))
            self.commit(draft)

    def draft(self, sessions: Collection[str]) -> "Draft":
        """Take sessions out of memory, so that a failure cannot leave one ahead of its log."""
        taken = {id_: self._open.pop(id_) for id_ in sessions if id_ in self._open}
        if others := [id_ for id_ in sessions if id_ not in taken]:
            new = (id_ for id_, head in self.log.heads(others).items() if not head.length)
            taken |= {id_: (Session(id_, self._models), Head()) for id_ in new}
        return Draft(self.log, self._models, self.charts, taken)

    def commit(self, draft: "Draft", also: Writes | None = None) -> list[Record]:
        """Commit a draft, and put back the sessions that will hear more."""
        heads = self.log.append(draft.records, draft.heads, also)
        for id_, session in draft.sessions.items():
            if not (session.state and session.state.ended):
                self._open[id_] = session, heads[id_]
        while len(self._open) > MAX_OPEN_SESSIONS:
            self._open.popitem(last=False)
        return draft.records

    def refresh(self) -> None:
        """Forget the sessions to which another process has written."""
        for id_, head in self.log.heads(list(self._open)).items():
            if self._open[id_][1] != head:
                del self._open[id_]


class Draft:
    """What has been decided for some sessions, and is not yet committed."""

    def __init__(
        self,
        log: EventLog,
        models: Models,
        charts: Charts,
        taken: Mapping[str, tuple[Session, Head]],
    ) -> None:
        self.records: list[Record] = []
        self.sessions = {id_: session for id_, (session, _) in taken.items()}
        self.heads = {id_: head for id_, (_, head) in taken.items()}
        self._log = log
        self._charts = charts
        self._models = models

    def session(self, id_: str) -> Session:
        """Return a session as its log and this draft leave it."""
        if id_ not in self.sessions:
            stream = self._log.read(id_)
            if self.heads.setdefault(id_, stream.head) != stream.head:
                raise ConflictError
            drafted = (record for record in self.records if record.session == id_)
            self.sessions[id_] = Session(id_, self._models, [*stream.records, *drafted])
        return self.sessions[id_]

    def add(self, submission: Submission) -> list[Record]:
        """Decide on one message. If that raises, the draft is as it was before."""
        session = self.session(submission.session)
        try:
            records = session.handle(
                submission.message, submission.id, submission.sent_at, self._charts.read
            )
        except SessionFullError:
            raise  # it changed nothing, and is too long to read again for each message
        except BaseException:
            del self.sessions[session.id]
            raise
        self.records += records
        return records
