"""Opens a session where the settings say that it runs: in this process, or through Kafka."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from forecue.engine.engine import Engine, new_session_id
from forecue.engine.feeds import EngineFeed, Feed
from forecue.engine.scoring import Scorer, ScoringSetup
from forecue.engine.session import Models
from forecue.errors import FileError, ForecueError
from forecue.models.anticipator.packs import PackModels
from forecue.models.risk.scoring import check_prevalence
from forecue.procedure.events import AnyEvent, SessionEnded, StartRequested
from forecue.procedure.scenario import Scenario
from forecue.procedure.summary import start_of
from forecue.settings import Settings
from forecue.store.log import EventLog

if TYPE_CHECKING:
    from forecue.streams.remote import RemoteSession

HISTORY_WAIT_S = 5


@dataclass(frozen=True, slots=True)
class Choices:
    """The models of the embedded engine. Through Kafka, the worker has its own."""

    models: Models | None = None  # by default each pack's own, fitted on first use
    risk_model: Path | None = None
    prevalence: float | None = None

    def __post_init__(self) -> None:
        if self.risk_model and not self.risk_model.exists():
            raise FileError(self.risk_model, "there is no such risk model. Check --risk-model.")
        check_prevalence(self.prevalence)


USUAL = Choices()


@contextmanager
def open_engine(settings: Settings, choices: Choices = USUAL) -> Iterator[Engine]:
    setup = ScoringSetup(
        database=settings.database_url,
        home=settings.home,
        model=choices.risk_model,
        prevalence=choices.prevalence,
    )
    with EventLog(settings.database_url) as log, closing(Scorer(setup)) as scorer:
        engine = Engine(log, choices.models or PackModels(settings.home), scorer)
        with closing(engine.charts):
            yield engine


@contextmanager
def open_feed(
    settings: Settings, start: StartRequested, choices: Choices = USUAL
) -> Iterator[Feed]:
    """Make all ready for a new session. It begins when ``start`` is sent to the feed."""
    if settings.kafka:
        with _remote(settings, new_session_id(), start.scenario, history=False) as remote:
            yield remote
    else:
        with open_engine(settings, choices) as engine:
            engine.prepare(start)
            yield EngineFeed(engine, new_session_id(), start.scenario)


@contextmanager
def resume_feed(
    settings: Settings, session: str, scenario: Scenario | None = None, choices: Choices = USUAL
) -> Iterator[Feed]:
    """Go on with an open session. Through Kafka, that needs its whole id and its scenario."""
    if not settings.kafka:
        with open_engine(settings, choices) as engine:
            session = engine.log.find(session)
            events = engine.log.read(session).events
            yield EngineFeed(engine, session, _resumable(session, events), events)
    elif scenario:
        with _remote(settings, session, scenario, history=True) as remote:
            _resumable(session, remote.exchange(timeout_s=HISTORY_WAIT_S))
            yield remote
    else:
        raise ForecueError("To resume through Kafka, give the session's --scenario too.")


def _resumable(session: str, events: list[AnyEvent]) -> Scenario:
    started = start_of(events)
    if started is None:
        raise ForecueError(f"No start of session {session} was found. Give its whole id.")
    if any(isinstance(event, SessionEnded) for event in events):
        raise ForecueError(f"Session {session} has ended, so it cannot be resumed.")
    return started.scenario


def _remote(settings: Settings, id_: str, scenario: Scenario, *, history: bool) -> "RemoteSession":
    from forecue.streams.cluster import Cluster  # Kafka's client is slow to import
    from forecue.streams.remote import RemoteSession

    return RemoteSession(Cluster(settings.kafka), id_, scenario, history=history)
