"""What a worker has decided for some sessions, and commits at once."""

from collections.abc import Collection
from datetime import datetime

import sqlalchemy as sa

from forecue.agents.announcements import announce
from forecue.agents.deliveries import Rejections
from forecue.engine.engine import Engine, Submission
from forecue.procedure.events import SessionEnded
from forecue.store import live_rooms, outbox, refusals
from forecue.store.database import ConflictError
from forecue.store.live_rooms import Room
from forecue.store.log import ERASED
from forecue.store.outbox import OutboxMessage
from forecue.store.refusals import Refusal
from forecue.streams.outputs import Output


class Transaction:
    def __init__(self, engine: Engine, sessions: Collection[str]) -> None:
        self.draft = engine.draft(sessions)
        self.inputs = 0
        self.outputs: list[tuple[int, Output]] = []  # each with its partition
        self.rejected: Rejections = []
        self.refusals: list[Refusal] = []
        self.rooms: dict[str, Room] = {}  # new or changed
        self.abandoned: list[str] = []
        self._engine = engine
        self._reopened: list[str] = []

    def submit(self, submission: Submission, partition: int, at: datetime) -> None:
        records = self.draft.add(submission)
        session = self.draft.session(submission.session)
        self.outputs += ((partition, output) for output in announce(session, records, at))

    def reopen(self, session: str) -> None:
        """Let a session's messages through again, now that it has started after all."""
        self._reopened.append(session)
        self.refusals = [
            each._replace(closes_key=False) if each.session == session else each
            for each in self.refusals
        ]

    def commit(self) -> None:
        self._check_rejections()
        changes = self.draft.records or self.refusals or self.rooms or self.abandoned
        self._engine.commit(self.draft, self._write if changes else None)

    def _check_rejections(self) -> None:
        named = {r.session for _, r in self.rejected if r.session and "\0" not in r.session}
        heads = self._engine.log.heads(named) if named else {}
        if any(self.draft.heads.get(id_, head) != head for id_, head in heads.items()):
            raise ConflictError  # what another process wrote may make the message right
        # A rejection quotes its message, which would publish an erased session anew.
        erased = {id_ for id_, head in heads.items() if head == ERASED}
        self.rejected = [each for each in self.rejected if each[1].session not in erased]
        self.refusals = [each for each in self.refusals if each.session not in erased]

    def _write(self, connection: sa.Connection) -> None:
        messages = (OutboxMessage(n, o.session, o.model_dump_json()) for n, o in self.outputs)
        outbox.add(connection, messages)
        refusals.reopen(connection, self._reopened)
        refusals.add(connection, self.refusals)
        live_rooms.save(connection, self.rooms)
        ended = [o.session for _, o in self.outputs if isinstance(o.event, SessionEnded)]
        live_rooms.remove(connection, [*ended, *self.abandoned])
