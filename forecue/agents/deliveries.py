"""A message as Kafka gave it, and the rejection of one that cannot be used."""

import logging
import time
import traceback
from dataclasses import dataclass
from datetime import UTC, datetime

from forecue.engine.charts import UnknownPatientError
from forecue.engine.session import SessionFullError
from forecue.errors import ForecueError
from forecue.streams.inputs import Code, RefusedError
from forecue.streams.outputs import Rejected

EXCERPT_BYTES = 1000

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Delivery:
    topic: str
    partition: int
    offset: int
    sent_s: float  # since 1970
    key: bytes | None
    value: bytes | None

    @property
    def id(self) -> str:
        """For a message that has none. The time sets it apart from one in a deleted topic."""
        return f"{self.topic}/{self.partition}/{self.offset}@{self.sent_s:.3f}"

    @property
    def size(self) -> int:
        return len(self.value or b"")

    @property
    def sent_at(self) -> datetime:
        return datetime.fromtimestamp(min(max(self.sent_s, 0), time.time()), UTC)

    @property
    def named(self) -> str | None:
        """The session or patient that its key names, even if that is no valid id."""
        return (self.key or b"")[:800].decode(errors="replace") or None

    def rejected(self, error: Exception, session: str | None, *, quoted: bool = True) -> Rejected:
        code, reason = explanation(error)
        value = self.value or b""
        quoted &= code != "unknown_patient"  # the patient may be one who was erased
        return Rejected(
            code=code,
            reason=reason,
            session=session,
            topic=self.topic,
            partition=self.partition,
            offset=self.offset,
            size=self.size,
            excerpt=value[:EXCERPT_BYTES].decode(errors="replace") if quoted else "",
        )


Rejections = list[tuple[Delivery, Rejected]]


def explanation(error: Exception) -> tuple[Code, str]:
    if isinstance(error, RefusedError):
        return error.code, str(error)
    if isinstance(error, UnknownPatientError):
        advice = "Check the id, or send the record first with `forecue ehr publish`."
        return "unknown_patient", f"The worker has no record of this patient. {advice}"
    if isinstance(error, ForecueError):
        return "session_full" if isinstance(error, SessionFullError) else "failed", str(error)
    # Where it failed, but not the exception's text, which can quote what was said.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("The engine raised %s:\n%s", type(error).__name__, frames)
    return "failed", f"The engine raised {type(error).__name__}. The worker's log says where."
