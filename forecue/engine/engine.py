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
from forecue.store.rows import DamagedError, Head, Record

MAX_CONFLICTS = 50
MAX_OPEN_SESSIONS = 1000  # beyond this, the longest idle are loaded again when next needed
MAX_ENDED_SESSIONS = 32  # for late inputs and corrections
LOADED_AT_ONCE = 1000  # events, so that reading a long session need not hold up the others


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
        self._ended: OrderedDict[str, tuple[Session, Head]] = OrderedDict()
        self._partly_loaded: dict[str, Session] = {}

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
        others = [id_ for id_ in sessions if id_ not in taken]
        for id_, head in (self.log.heads(others) if others else {}).items():
            session, known = self._ended.pop(id_, (Session(id_, self._models), Head()))
            if head == known:
                taken[id_] = session, head
        return Draft(self.log, self._models, self.charts, taken, self._partly_loaded)

    def commit(self, draft: "Draft", also: Writes | None = None) -> list[Record]:
        """Commit a draft, and put its sessions back."""
        heads = self.log.append(draft.records, draft.heads, also)
        for id_, session in draft.sessions.items():
            kept = self._ended if session.state and session.state.ended else self._open
            kept[id_] = session, heads[id_]
        for kept, most in (self._open, MAX_OPEN_SESSIONS), (self._ended, MAX_ENDED_SESSIONS):
            while len(kept) > most:
                kept.popitem(last=False)
        return draft.records

    def refresh(self) -> None:
        """Forget the sessions to which another process has written."""
        self._partly_loaded.clear()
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
        partly_loaded: dict[str, Session],
    ) -> None:
        self.records: list[Record] = []
        self.sessions = {id_: session for id_, (session, _) in taken.items()}
        self.heads = {id_: head for id_, (_, head) in taken.items()}
        self._log = log
        self._charts = charts
        self._partly_loaded = partly_loaded  # the engine's, so that the next draft goes on
        self._models = models

    def session(self, id_: str) -> Session:
        """Return a session as its log and this draft leave it."""
        while not self.load(id_):
            pass
        return self.sessions[id_]

    def load(self, id_: str) -> bool:
        """Read some more of a session's log, if there is more. Returns whether it is all read."""
        if id_ in self.sessions:
            return True
        session = self._partly_loaded.pop(id_, None) or Session(id_, self._models)
        stream = self._log.read(id_, after=session.length - 1, limit=LOADED_AT_ONCE)
        session.restore(stream.records)
        if len(stream.records) == LOADED_AT_ONCE:
            self._partly_loaded[id_] = session
            return False
        if session.length != stream.head.length:
            raise DamagedError(
                f"Session {id_} has lost events. `forecue sessions verify` says where."
            )
        if self.heads.setdefault(id_, stream.head) != stream.head:
            raise ConflictError
        session.restore(record for record in self.records if record.session == id_)
        self.sessions[id_] = session
        return True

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
