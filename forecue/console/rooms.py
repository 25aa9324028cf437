"""Starts, resumes, corrects and ends sessions: in this process, or through Kafka."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from forecue.console.following import POLL_S, Follower, SessionSnapshot, UnknownSessionError
from forecue.console.jobs import Job
from forecue.console.microphones import Microphones
from forecue.console.pages import segment
from forecue.console.room import Room
from forecue.console.scripted import Script
from forecue.engine.engine import Submission
from forecue.engine.feeds import Feed
from forecue.engine.listening import LiveSession, resumed_at
from forecue.engine.opening import Choices, open_engine, open_feed, resume_feed
from forecue.errors import ForecueError
from forecue.private_files import private_folder
from forecue.procedure.events import Input, SessionEnded, StartRequested
from forecue.procedure.scenario import Scenario
from forecue.settings import Settings
from forecue.speech.listener import Listener
from forecue.speech.recognizers import Recognizer, SpeechSettings, model_is_on_disk, open_recognizer
from forecue.store.listings import Search, folded
from forecue.store.log import EventLog

if TYPE_CHECKING:
    from forecue.streams.publisher import Publisher

WORKER_WAIT_S = 15
FITTING_WAIT_S = 300
LAST_WORDS_S = 10
_UNWATCHED_S = 60
_LATEST_SESSIONS = 200

Source = str | Script | None  # a microphone's name, a script, or neither


class Rooms:
    def __init__(
        self, settings: Settings, speech: SpeechSettings, log: EventLog, choices: Choices
    ) -> None:
        self.microphones, self.speech = Microphones(), speech
        self._settings, self._log, self._choices = settings, log, choices
        self._rooms: dict[str, Room] = {}
        self._followers: dict[str, Follower] = {}
        self._publisher: Publisher | None = None
        self._lock, self._resuming = Lock(), Lock()

    def glance(self, session: str, *, fresh: bool = False) -> SessionSnapshot:
        with self._lock:
            since = time.monotonic() - _UNWATCHED_S
            self._followers = {id_: f for id_, f in self._followers.items() if f.asked_at > since}
            follower = self._followers.setdefault(session, Follower(self._log, session))
        return follower.glance(fresh=fresh)

    def room(self, session: str) -> Room | None:
        """Return the room of a session that is running here, or that failed here."""
        room = self._rooms.get(session)
        return room if room and (room.running or room.failure) else None

    def open_in(self, room: str) -> str | None:
        """Return the newest session that is open in a room, wherever it runs."""
        found = self._log.search(Search(ended=False, text=room), _LATEST_SESSIONS).listings
        return next((e.session for e in found if folded(e.room or "") == folded(room)), None)

    def began_here(self, session: str) -> bool:
        """Whether a console on this computer ran it, even before a restart."""
        return self._mark(session).exists()

    @contextmanager
    def feed(self, start: StartRequested, job: Job) -> Iterator[Feed]:
        job.begin("Preparing the scenario")
        with open_feed(self._settings, start, self._choices) as feed:
            yield feed

    def recognizer(self, scenario: Scenario, job: Job) -> Recognizer:
        verb = "Loading" if model_is_on_disk(self.speech) else "Downloading"
        job.begin(f"{verb} the speech model")
        return open_recognizer(self.speech, device=self._settings.device, hints=scenario.hints)

    def start(self, start: StartRequested, source: Source, job: Job) -> str:
        with ExitStack() as parts:
            feed = parts.enter_context(self.feed(start, job))
            try:
                live = self._listen(parts, feed, source, start.attendance.consent, job)
                live.begin(start)
            except BaseException:  # no session will refer to its sound, so none could erase it
                self._settings.audio_path(feed.session).unlink(missing_ok=True)
                raise
            room = self._run(live, parts)
        try:
            self.await_start(feed, job)
        except ForecueError:
            room.stop("end")
            raise
        return feed.session

    def resume(self, session: str, microphone: str | None, job: Job) -> None:
        with self._resuming, ExitStack() as parts:
            if (room := self.room(session)) and room.running:
                return
            glance = self.glance(session, fresh=True)
            resumed = resume_feed(self._settings, session, glance.state.scenario, self._choices)
            feed = parts.enter_context(resumed)
            live = self._listen(parts, feed, microphone, glance.summary.attendance.consent, job)
            live.begin(None)
            self._run(live, parts)

    def await_start(self, feed: Feed, job: Job) -> None:
        """Wait until the database has the session. Through Kafka, a worker stores it."""
        job.begin("Waiting for a worker" if self._settings.kafka else "Storing the session")
        deadline = time.monotonic() + (WORKER_WAIT_S if feed.scenario.bundled else FITTING_WAIT_S)
        while time.monotonic() < deadline and not job.cancelled.is_set():
            with suppress(UnknownSessionError):
                self.glance(feed.session)
                return
            if (room := self.room(feed.session)) and room.failure:
                raise ForecueError(room.failure)
            time.sleep(POLL_S)
        elsewhere = "Start the console with the same FORECUE_DATABASE as the workers."
        raise ForecueError(feed.trouble or f"The session is not in this database. {elsewhere}")

    def send(self, session: str, message: Input, input_id: str) -> None:
        """Return once it cannot be lost, whoever runs the session. An id has its effect once."""
        if not self._settings.kafka:
            submission = Submission(session, message, input_id)
            with open_engine(self._settings, self._choices) as engine:
                engine.submit_until_stored([submission])
            return
        from forecue.streams.cluster import Cluster  # Kafka's client is slow to import
        from forecue.streams.publisher import Publisher

        # One that has lost a message refuses all later ones, so only a sound one is put back.
        with self._lock:
            publisher, self._publisher = self._publisher, None
        with ExitStack() as clients:
            publisher = clients.enter_context(publisher or Publisher(Cluster(self._settings.kafka)))
            publisher.send(session, message, id=input_id)
            publisher.flush()
            with self._lock:
                if self._publisher is None:
                    self._publisher = publisher
                    clients.pop_all()

    def end(self, session: str) -> bool:
        """End a session, and return whether the database has its end yet."""
        if (room := self.room(session)) and room.running:
            room.stop("end")
        else:
            self.send(session, SessionEnded(time_s=self.glance(session).state.clock_s), "end")
        self._unmark(session)
        deadline = time.monotonic() + LAST_WORDS_S
        while not (ended := self.glance(session).state.ended) and time.monotonic() < deadline:
            time.sleep(POLL_S)
        return ended

    def release(self, session: str) -> None:
        """Stop hearing a session, and drop what is remembered of it, ahead of its erasure."""
        if room := self._rooms.pop(session, None):
            room.stop("leave")
            room.wait(LAST_WORDS_S)
        self._unmark(session)
        with self._lock:
            self._followers.pop(session, None)

    def close(self) -> None:
        running = list(self._rooms.values())
        for room in running:
            room.stop("leave")
        for room in running:
            room.wait(LAST_WORDS_S)
        if self._publisher:
            self._publisher.__exit__(None)

    def _listen(
        self, parts: ExitStack, feed: Feed, source: Source, consent: bool, job: Job
    ) -> LiveSession:
        if not isinstance(source, str):
            return LiveSession(source or Script(start_s=resumed_at(feed.events)), feed)
        microphone = parts.enter_context(self.microphones.taken(source))
        # Loaded first, so that the clock starts when the instructor is told that it has.
        recognizer = self.recognizer(feed.scenario, job)
        audio = self._settings.audio_path(feed.session) if consent else None
        start_s = resumed_at(feed.events)
        listener = Listener(microphone, lambda: recognizer, start_s=start_s, save_to=audio)
        return LiveSession(parts.enter_context(listener), feed)

    def _run(self, live: LiveSession, parts: ExitStack) -> Room:
        session = live.feed.session
        private_folder(self._mark(session).parent)
        self._mark(session).touch(0o600)
        parts.callback(lambda: self._unmark(session) if live.ended else None)
        with self._lock:
            self._rooms = {id_: room for id_, room in self._rooms.items() if self.room(id_)}
            room = self._rooms[session] = Room(live, parts.pop_all())
        return room

    def _unmark(self, session: str) -> None:
        self._mark(session).unlink(missing_ok=True)

    def _mark(self, session: str) -> Path:
        return self._settings.home / "rooms" / f"{segment(session)[:200]}.open"
