"""Starts, resumes, corrects and ends sessions: in this process, or through Kafka."""

import time
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING
from urllib.parse import quote

from forecue.api.reporting import Reporter
from forecue.api.rooms.following import POLL_S, Follower, SessionSnapshot, UnknownSessionError
from forecue.api.rooms.microphones import Microphones
from forecue.api.rooms.opening import open_room
from forecue.api.rooms.room import Room
from forecue.api.rooms.scripted import Script
from forecue.api.runtime import Runtime
from forecue.engine.engine import Submission
from forecue.engine.feeds import Feed
from forecue.engine.listening import LiveSession, resumed_at
from forecue.engine.opening import open_engine, open_feed, resume_feed
from forecue.errors import ForecueError
from forecue.private_files import private_folder, writing
from forecue.procedure.events import Input, SessionEnded, StartRequested
from forecue.procedure.scenario import Scenario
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
    def __init__(self, runtime: Runtime, log: EventLog) -> None:
        self.microphones, self._runtime, self._log = Microphones(), runtime, log
        self._settings, self._choices = runtime.settings, runtime.choices
        self._rooms: dict[str, Room] = {}
        self._followers: dict[str, Follower] = {}
        self._publisher: Publisher | None = None
        self._lock, self._resuming = Lock(), Lock()

    def snapshot(self, session: str, *, fresh: bool = False) -> SessionSnapshot:
        with self._lock:
            since = time.monotonic() - _UNWATCHED_S
            self._followers = {id_: f for id_, f in self._followers.items() if f.asked_at > since}
            follower = self._followers.setdefault(session, Follower(self._log, session))
        return follower.snapshot(fresh=fresh)

    def room(self, session: str) -> Room | None:
        """Return the room of a session that is running here, or that failed here."""
        room = self._rooms.get(session)
        return room if room and (room.running or room.failure) else None

    def open_in(self, room: str) -> list[str]:
        """List the sessions that are open in a room, newest first, wherever they run."""
        found = self._log.search(Search(ended=False, text=room), _LATEST_SESSIONS).listings
        return [each.session for each in found if folded(each.room or "") == folded(room)]

    def began_here(self, session: str) -> bool:
        """Whether a console on this computer ran it, even before a restart."""
        return self._marker_file(session).exists()

    def last_microphone(self, session: str) -> str | None:
        """Return the one that was listening here when it stopped. A paused one was not."""
        with suppress(FileNotFoundError):
            return self._marker_file(session).read_text(encoding="utf-8") or None
        return None

    def pause(self, session: str, *, paused: bool) -> None:
        room = self.room(session)
        if not (room and room.microphone):
            raise ForecueError("This console does not have that room's microphone.")
        if paused:
            room.microphone.pause()
        else:
            room.microphone.resume()
        self._mark(session, None if paused else room.microphone_name)

    def start(self, start: StartRequested, source: Source, reporter: Reporter) -> str:
        reporter.begin("Preparing the scenario")
        runtime = self._runtime.reporting_to(reporter)
        with ExitStack() as parts:
            feed = parts.enter_context(open_feed(self._settings, start, runtime.choices))
            live = self._begin(parts, feed, start, source, start.attendance.consent, reporter)
            room = self._run(live, parts, source)
        try:
            self.await_start(feed.session, feed.scenario, reporter)
        except ForecueError:
            room.stop("end")
            raise
        return feed.session

    def resume(self, session: str, microphone: str | None, reporter: Reporter) -> None:
        with self._resuming, ExitStack() as parts:
            if (room := self.room(session)) and room.running:
                return
            snapshot = self.snapshot(session, fresh=True)
            resumed = resume_feed(self._settings, session, snapshot.state.scenario, self._choices)
            feed = parts.enter_context(resumed)
            consent = snapshot.summary.attendance.consent
            live = self._begin(parts, feed, None, microphone, consent, reporter)
            self._run(live, parts, microphone)

    def await_start(self, session: str, scenario: Scenario, reporter: Reporter) -> None:
        """Wait until the database has the session. Through Kafka, a worker stores it."""
        deadline = time.monotonic() + (WORKER_WAIT_S if scenario.bundled else FITTING_WAIT_S)
        while time.monotonic() < deadline:
            reporter.begin(
                "Waiting for a worker" if self._settings.kafka else "Storing the session"
            )
            with suppress(UnknownSessionError):
                self.snapshot(session)
                return
            if (room := self.room(session)) and room.failure:
                raise ForecueError(room.failure)
            time.sleep(POLL_S)
        trouble = room.live.feed.trouble if room else None
        elsewhere = "Start the console with the same FORECUE_DATABASE as the workers."
        raise ForecueError(trouble or f"The session is not in this database. {elsewhere}")

    def send(self, session: str, message: Input, input_id: str) -> None:
        """Return once it cannot be lost, whoever runs the session. An id has its effect once."""
        if not self._settings.kafka:
            submission = Submission(session, message, input_id)
            with open_engine(self._settings, self._choices) as engine:
                engine.submit_until_stored([submission])
            return
        from forecue.streams.cluster import Cluster  # Kafka's client is slow to import
        from forecue.streams.inputs import CONSOLE
        from forecue.streams.publisher import Publisher

        # One that has lost a message refuses all later ones, so only a sound one is put back.
        with self._lock:
            publisher, self._publisher = self._publisher, None
        with ExitStack() as clients:
            publisher = publisher or Publisher(Cluster(self._settings.kafka), origin=CONSOLE)
            clients.enter_context(publisher)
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
            self.send(session, SessionEnded(time_s=self.snapshot(session).state.clock_s), "end")
        self._remove_marker(session)
        deadline = time.monotonic() + LAST_WORDS_S
        while not (ended := self.snapshot(session).state.ended) and time.monotonic() < deadline:
            time.sleep(POLL_S)
        return ended

    def release(self, session: str) -> None:
        """Stop hearing a session, and drop what is remembered of it, ahead of its erasure."""
        if room := self._rooms.pop(session, None):
            room.stop("leave")
            room.wait(LAST_WORDS_S)
        self._remove_marker(session)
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

    def _begin(
        self,
        parts: ExitStack,
        feed: Feed,
        start: StartRequested | None,
        source: Source,
        consent: bool,
        reporter: Reporter,
    ) -> LiveSession:
        if not isinstance(source, str):
            live = LiveSession(source or Script(start_s=resumed_at(feed.events)), feed)
            live.begin(start)
            return live
        microphone = parts.enter_context(self.microphones.taken(source))
        # Loaded first, so that the clock starts when the instructor is told that it has.
        recognizer = self._runtime.reporting_to(reporter).load_recognizer(feed.scenario.hints)
        sound = self._settings.audio_path(feed.session) if consent else None
        return parts.enter_context(open_room(feed, start, microphone, lambda: recognizer, sound))[0]

    def _run(self, live: LiveSession, parts: ExitStack, source: Source) -> Room:
        session, microphone = live.feed.session, source if isinstance(source, str) else None
        self._mark(session, microphone)
        parts.callback(lambda: self._remove_marker(session) if live.ended else None)
        with self._lock:
            self._rooms = {id_: room for id_, room in self._rooms.items() if self.room(id_)}
            room = self._rooms[session] = Room(live, parts.pop_all(), microphone)
        return room

    def _mark(self, session: str, microphone: str | None) -> None:
        private_folder(self._marker_file(session).parent)
        with writing(self._marker_file(session)) as file:
            file.write(microphone or "")

    def _remove_marker(self, session: str) -> None:
        self._marker_file(session).unlink(missing_ok=True)

    def _marker_file(self, session: str) -> Path:
        return self._settings.home / "rooms" / f"{quote(session, safe='')[:200]}.open"
