"""Sets a live session up from its options, and runs it until it is ended."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path
from threading import Event, Thread
from urllib.parse import quote

import typer

from forecue.agents.engine import new_session_id
from forecue.agents.feeds import EngineFeed, Feed, KafkaFeed
from forecue.agents.listening import LiveSession, resumed_at
from forecue.cli.live import RoomOptions
from forecue.cli.live_view import open_view
from forecue.cli.options import AdviceOptions, EngineOptions, SpeechOptions
from forecue.cli.output import console, plain
from forecue.cli.wiring import load_recognizer, open_engine
from forecue.errors import ForecueError
from forecue.procedure.events import AnyEvent, SessionEnded, StartRequested
from forecue.procedure.scenario import Scenario
from forecue.procedure.summary import Summary, start_of, summarise
from forecue.replay.sessions import stored
from forecue.settings import Settings
from forecue.speech.listener import Listener
from forecue.speech.microphone import Microphone

POLL_S = 0.05
HISTORY_WAIT_S = 5


@dataclass(frozen=True)
class _Plan:
    session: str
    scenario: Scenario
    feed: Feed
    past: Sequence[AnyEvent] = ()


def listen(
    room: RoomOptions, advice: AdviceOptions, engine: EngineOptions, speech: SpeechOptions
) -> Summary:
    if not (room.scenario or room.resume):
        raise ForecueError("Name a --scenario, or a session to --resume.")
    if room.resume and advice != AdviceOptions(guideline=advice.guideline):
        raise ForecueError("A resumed session keeps its own --mode, --tau and --k. Leave them out.")
    scenario = advice.scenario(room.scenario) if room.scenario else None
    start = advice.start(scenario, room.title) if scenario and not room.resume else None
    with ExitStack() as stack:
        broker = Settings(kafka=room.kafka).kafka
        if broker:
            plan = _through_kafka(stack, broker, room.resume, scenario)
        else:
            plan = _embedded(stack, engine, room.resume, start)
        pinned = start_of(plan.past)
        if pinned and _differs(pinned.scenario, scenario, advice):
            name = f"{pinned.scenario.id} under {pinned.scenario.guideline}"
            raise ForecueError(f"Session {plan.session} is of {name}, and resumes only as that.")
        audio = _audio_path(plan.session, room)
        listener = Listener(
            Microphone(room.microphone),
            lambda: load_recognizer(speech, plan.scenario.hints),
            start_s=0 if start else _resumed_at(plan),
            save_to=audio,
        )
        began_s = listener.now_s
        console(stderr=True).print("Loading the speech model. What you say now is kept.")
        try:
            stack.enter_context(listener)
        except BaseException:
            if audio and start:  # no session will refer to it
                audio.unlink(missing_ok=True)
            raise
        session = LiveSession(listener, plan.feed, plan.past)
        _run(
            session, plan, start, until_s=began_s + (inf if room.seconds is None else room.seconds)
        )
    if audio:
        console(stderr=True).print(plain(f"The sound is saved in {audio}"), soft_wrap=True)
    return summarise(plan.session, session.events)


def _differs(pinned: Scenario, named: Scenario | None, advice: AdviceOptions) -> bool:
    other_pack = named is not None and named.id != pinned.id
    return other_pack or advice.guideline not in (None, pinned.guideline)


def _run(session: LiveSession, plan: _Plan, start: StartRequested | None, until_s: float) -> None:
    listener = session.listener
    with _stop_signal() as stopped, open_view(plan.session, plan.scenario, session) as view:
        session.begin(start)
        _on_enter(lambda: listener.resume() if listener.paused else listener.pause())
        while not stopped.is_set() and listener.now_s < until_s:
            view.show(session.step(POLL_S))
        view.show(session.end())


def _embedded(
    stack: ExitStack, options: EngineOptions, resume: str | None, start: StartRequested | None
) -> _Plan:
    engine = stack.enter_context(open_engine(options, start.scenario if start else None))
    if start:
        session = new_session_id()
        return _Plan(session, start.scenario, EngineFeed(engine, session))
    session = engine.log.find(resume)
    started, events = stored(engine.log, session)
    return _Plan(session, started.scenario, EngineFeed(engine, session), events)


def _through_kafka(
    stack: ExitStack, broker: str, resume: str | None, scenario: Scenario | None
) -> _Plan:
    from forecue.streams.cluster import Cluster
    from forecue.streams.publisher import Publisher
    from forecue.streams.subscriber import Subscriber

    if scenario is None:
        raise ForecueError("To resume through Kafka, give the session's --scenario too.")
    session, cluster = resume or new_session_id(), Cluster(broker)
    subscriber = stack.enter_context(Subscriber(cluster, session, history=bool(resume)))
    feed = KafkaFeed(stack.enter_context(Publisher(cluster)), subscriber, session, scenario)
    return _Plan(session, scenario, feed, feed.exchange([], HISTORY_WAIT_S) if resume else ())


def _resumed_at(plan: _Plan) -> float:
    started = start_of(plan.past)
    if started is None:
        raise ForecueError(f"No start of session {plan.session} was found. Give its whole id.")
    if any(isinstance(event, SessionEnded) for event in plan.past):
        raise ForecueError(f"Session {plan.session} has ended, so it cannot be resumed.")
    return resumed_at(started, plan.past)


def _audio_path(session: str, room: RoomOptions) -> Path | None:
    """Return where to save the sound, if the user agrees to that."""
    path = Settings().home / "audio" / f"{quote(session, safe='')}.wav"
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
