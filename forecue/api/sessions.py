"""Running sessions in this process, and reading stored ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from forecue.api.device_logs import DeviceFile
from forecue.api.replaying import replay_recording
from forecue.api.reporting import Reporter
from forecue.api.runtime import Runtime
from forecue.api.starting import request_start
from forecue.api.store import open_log
from forecue.debrief.analysis import debriefed
from forecue.engine.board import standing
from forecue.engine.feeds import Feed
from forecue.engine.opening import open_engine, open_feed
from forecue.engine.stored import stored
from forecue.errors import ForecueError
from forecue.formats.columns import DEFAULT_COLUMNS, Columns
from forecue.packs.loading import refreshed
from forecue.privacy.erasure import RERUN_OF
from forecue.procedure.events import (
    ActionReported,
    Advice,
    ClockTicked,
    Input,
    SessionEnded,
    SpeechHeard,
    StartRequested,
)
from forecue.procedure.summary import Advisory, Summary, summarise
from forecue.procedure.values import Dose, Guideline
from forecue.replay import reading
from forecue.replay.sessions import rerun
from forecue.store.listings import Listing, Search


def replay_file(
    file: Path | str,
    scenario: Path | str,
    *,
    guideline: Guideline | None = None,
    patient: str | None = None,
    age: float | None = None,
    weight: float | None = None,
    learners: Sequence[str] = (),
    columns: Columns = DEFAULT_COLUMNS,
    device_log: Path | str | None = None,
    shift: float | None = None,
    model: Path | str | None = None,
    database: str | None = None,
) -> Summary:
    """Run a transcript, an action log or a recording as a new session, and store it."""
    if shift is not None and device_log is None:
        raise ForecueError("shift moves a device's log. Name one with device_log.")
    device = None if device_log is None else DeviceFile.read(Path(device_log), columns, shift)
    path, runtime = Path(file), Runtime(database=database, kafka="", model=model)
    start = request_start(
        scenario,
        path.name,
        guideline=guideline,
        learners=learners,
        patient=patient,
        age=age,
        weight=weight,
    )
    return debriefed(*replay_recording(runtime, start, path, columns, device))


def rerun_session(
    runtime: Runtime,
    session: str | None,
    scenario: str | None,
    guideline: Guideline | None,
    **options: Any,
) -> Summary:
    """Make a new session from a stored one's inputs. What is not given stays as it was."""
    with open_engine(runtime.settings, runtime.choices) as engine:
        original = engine.log.find(session)
        started, events = stored(engine.log, original)
        guideline = guideline or started.scenario.guideline
        pack, title = scenario or refreshed(started.scenario, guideline), f"{RERUN_OF}{original}"
        start = request_start(pack, title, guideline=guideline, usual=started.options, **options)
        return debriefed(*rerun(engine, start, events))


class OpenSession:
    """A session that is fed one input at a time. Each call stores its input before it returns.

    ``at`` is the session's own clock, in seconds. Each call returns the advice that now stands.
    """

    def __init__(self, feed: Feed) -> None:
        self.id = feed.session
        self._feed = feed
        self._clock_s = 0.0
        self._advice: list[Advisory] = []
        self._ended = False

    def hear(self, text: str, *, at: float, speaker: str | None = None) -> list[Advisory]:
        """Take one utterance."""
        return self._send(SpeechHeard, time_s=at, text=text, speaker=speaker)

    def report(self, action: str, *, at: float, dose: Dose | None = None) -> list[Advisory]:
        """Take an action that is known to have been done, as from a manikin."""
        return self._send(ActionReported, time_s=at, concept=action, dose=dose)

    def tick(self, *, at: float) -> list[Advisory]:
        """Move the clock through silence, so that timers fire."""
        return self._send(ClockTicked, time_s=at)

    def summary(self) -> Summary:
        """Return the session so far or, after the ``with`` block, all of it."""
        return debriefed(self.id, self._feed.events)

    def _send(self, kind: type[Input], **fields: object) -> list[Advisory]:
        if self._ended:
            raise ForecueError(f"Session {self.id} has ended. Open another.")
        try:
            message = kind.model_validate(fields)
        except ValidationError as error:
            fault = error.errors()[0]
            raise ForecueError(f"{fault['loc'][0]}: {fault['msg']}.") from None
        if warning := reading.unknown_actions(self._feed.scenario, [message]):
            Reporter().warn(warning)
        self._clock_s = max(self._clock_s, message.time_s)
        self._exchange(message)
        return list(self._advice)

    def _exchange(self, message: StartRequested | Input) -> None:
        if any(isinstance(event, Advice) for event in self._feed.exchange([message])):
            self._advice = standing(summarise(self.id, self._feed.events))
        if self._feed.trouble:  # the advice here is older than what was heard
            raise ForecueError(self._feed.trouble)

    def _end(self) -> None:
        self._ended = True
        self._feed.exchange([SessionEnded(time_s=self._clock_s)])
        self._feed.finish()


@contextmanager
def open_session(
    scenario: Path | str,
    *,
    guideline: Guideline | None = None,
    patient: str | None = None,
    age: float | None = None,
    weight: float | None = None,
    learners: Sequence[str] = (),
    title: str = "",
    model: Path | str | None = None,
    database: str | None = None,
) -> Iterator[OpenSession]:
    """Start a session. Leaving the ``with`` block ends it, at the latest time that it was given."""
    start = request_start(
        scenario,
        title,
        guideline=guideline,
        learners=learners,
        patient=patient,
        age=age,
        weight=weight,
    )
    runtime = Runtime(database=database, kafka="", model=model)
    with open_feed(runtime.settings, start, runtime.choices) as feed:
        session = OpenSession(feed)
        session._exchange(start)
        try:
            yield session
        finally:
            session._end()


def list_sessions(
    *, scenario: str | None = None, learner: str | None = None, database: str | None = None
) -> list[Listing]:
    """Return the stored sessions, newest first."""
    with open_log(database) as log:
        return log.search(Search(scenario, learner)).listings


def read_session(
    session: str | None = None, *, as_heard: bool = False, database: str | None = None
) -> Summary:
    """Return a stored session by the first characters of its id, or else the newest."""
    with open_log(database) as log:
        id_ = log.find(session)
        return debriefed(id_, stored(log, id_)[1], as_heard=as_heard)
