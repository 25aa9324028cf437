"""Sets a live session up from its options, and runs it until it is ended."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from pathlib import Path
from threading import Event, Thread

import typer

from forecue.cli.live import ListeningOptions
from forecue.cli.live_view import open_view
from forecue.cli.options import AdviceOptions, EngineOptions, PeopleOptions, SpeechOptions
from forecue.cli.output import console, plain
from forecue.cli.wiring import load_recognizer, open_choices
from forecue.engine.feeds import Feed
from forecue.engine.listening import LiveSession, resumed_at
from forecue.engine.opening import open_feed, resume_feed
from forecue.errors import ForecueError
from forecue.procedure.events import StartRequested
from forecue.procedure.summary import Summary, summarise
from forecue.settings import Settings
from forecue.speech.listener import Listener
from forecue.speech.microphone import Microphone

POLL_S = 0.05


def listen(
    room: ListeningOptions,
    advice: AdviceOptions,
    people: PeopleOptions,
    engine: EngineOptions,
    speech: SpeechOptions,
) -> Summary:
    with _opened(room, advice, people, engine) as (feed, start), ExitStack() as stack:
        audio = _audio_path(feed.session, room)
        if start and audio:
            agreed = start.attendance.model_copy(update={"consent": True})
            start = start.model_copy(update={"attendance": agreed})
        listener = Listener(
            Microphone(room.microphone),
            lambda: load_recognizer(speech, feed.scenario.hints),
            start_s=resumed_at(feed.events),
            save_to=audio,
        )
        until_s = listener.now_s + (inf if room.seconds is None else room.seconds)
        console(stderr=True).print("Loading the speech model. What you say now is kept.")
        try:
            stack.enter_context(listener)
        except BaseException:
            if audio and start:  # no session will refer to it
                audio.unlink(missing_ok=True)
            raise
        _run(listener, feed, start, until_s)
    if audio:
        console(stderr=True).print(plain(f"The sound is saved in {audio}"), soft_wrap=True)
    return summarise(feed.session, feed.events)


@contextmanager
def _opened(
    room: ListeningOptions, advice: AdviceOptions, people: PeopleOptions, engine: EngineOptions
) -> Iterator[tuple[Feed, StartRequested | None]]:
    """Yield the session's feed, and its start unless it is being resumed."""
    settings = Settings(database=engine.database, kafka=room.kafka)
    scenario = advice.scenario(room.scenario) if room.scenario else None
    if settings.kafka:
        engine.refuse_models()
    if room.resume:
        if (advice, people) != (AdviceOptions(guideline=advice.guideline), PeopleOptions()):
            raise ForecueError(
                "A resumed session keeps its own --mode, --tau, --k, --learner, --room and "
                "--patient. Leave them out."
            )
        with (
            open_choices(engine) as choices,
            resume_feed(settings, room.resume, scenario, choices) as feed,
        ):
            pinned = feed.scenario
            other_pack = scenario is not None and scenario.id != pinned.id
            if other_pack or advice.guideline not in (None, pinned.guideline):
                name = f"{pinned.id} under {pinned.guideline}"
                raise ForecueError(
                    f"Session {feed.session} is of {name}, and resumes only as that."
                )
            yield feed, None
    elif scenario:
        start = people.added_to(advice.start(scenario, room.title))
        with open_choices(engine) as choices, open_feed(settings, start, choices) as feed:
            yield feed, start
    else:
        raise ForecueError("Name a --scenario, or a session to --resume.")


def _run(listener: Listener, feed: Feed, start: StartRequested | None, until_s: float) -> None:
    session = LiveSession(listener, feed)
    with _stop_signal() as stopped, open_view(session, listener) as view:
        view.show(session.begin(start))
        _on_enter(lambda: listener.resume() if listener.paused else listener.pause())
        while not (stopped.is_set() or session.ended) and listener.now_s < until_s:
            view.show(session.step(POLL_S))
        view.show(session.end())


def _audio_path(session: str, room: ListeningOptions) -> Path | None:
    """Return where to save the sound, if the user agrees to that."""
    path = Settings().audio_path(session)
    agreed = room.save_audio
    if agreed is None and room.resume:
        agreed = path.exists()
    elif agreed is None and sys.stdin.isatty() and sys.stderr.isatty() and room.seconds is None:
        question = "Does everyone in the room agree to the sound being saved for the debrief?"
        agreed = typer.confirm(question, default=False, err=True)
    return path if agreed else None


@contextmanager
def _stop_signal() -> Iterator[Event]:
    """Turn Ctrl-C and SIGTERM into a request to end. A second Ctrl-C stops at once."""
    stopped = Event()
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, usual[signal.SIGINT])
        stopped.set()

    for number in usual:
        signal.signal(number, stop)
    try:
        yield stopped
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _on_enter(act: Callable[[], None]) -> None:
    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1024):  # unbuffered, so that it cannot hold up the exit
            act()

    if sys.stdin.isatty():
        Thread(target=watch, daemon=True).start()
