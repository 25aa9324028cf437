"""``forecue replay``."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.kafka import KafkaOption, RecordingArgument, send_start
from forecue.cli.options import (
    AdviceOptions,
    EngineOptions,
    FileOptions,
    PeopleOptions,
    ScenarioOption,
    SpeechOptions,
    grouped,
)
from forecue.cli.output import JsonFlag
from forecue.cli.results import HTML, check_output, tell
from forecue.errors import ForecueError

if TYPE_CHECKING:
    from forecue.procedure.events import AnyEvent, Input, StartRequested

Reader = Callable[[], list["Input"]]
Logged = tuple[str, list["AnyEvent"]]  # a session's id and its events

app = typer.Typer()


@app.command()
@grouped
def replay(
    file: RecordingArgument,
    scenario: ScenarioOption,
    advice: AdviceOptions,
    people: PeopleOptions,
    engine: EngineOptions,
    speech: SpeechOptions,
    reading: FileOptions,
    report: Annotated[
        Path | None,
        typer.Option(help="Also write the debrief as one HTML file.", metavar="OUT.html"),
    ] = None,
    with_sound: Annotated[
        bool, typer.Option("--with-sound", help="Put the recording's voices in the report.")
    ] = False,
    kafka: KafkaOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a recording as a session: tick the checklist, advise, and store it all."""
    from forecue.cli.debrief import print_session
    from forecue.cli.wiring import read_inputs
    from forecue.procedure.summary import summarise
    from forecue.replay.reading import is_text
    from forecue.settings import Settings

    check_output(report, HTML, [file])
    if with_sound and (not report or is_text(file)):
        raise ForecueError("--with-sound needs a recording with sound, and --report OUT.html.")
    start = people.added_to(advice.start(advice.scenario(scenario), file.name))
    read = partial(read_inputs, file, start.scenario, reading, speech)
    if brokers := Settings(kafka=kafka).kafka:
        session, events = _through_kafka(brokers, engine, start, read)
    else:
        session, events = _embedded(engine, start, read)
    try:
        print_session(summarise(session, events), as_json=as_json)
    finally:  # a reader that leaves early, as `head` does, must not cost the report
        if report:
            from forecue.debrief.export import write_report

            write_report(report, events, file if with_sound else None, session=session)
            tell(f"Wrote {report}")


def _embedded(options: EngineOptions, start: "StartRequested", read: Reader) -> Logged:
    from forecue.cli.wiring import open_engine
    from forecue.engine.in_memory import with_end
    from forecue.replay.sessions import store_whole

    with open_engine(options) as engine:
        if start.patient:  # a wrong id is told before a long transcription, and scoring begins
            engine.charts.read(start.patient)
        return store_whole(engine, start, with_end(read()))


def _through_kafka(
    brokers: str, options: EngineOptions, start: "StartRequested", read: Reader
) -> Logged:
    from forecue.engine.engine import new_session_id
    from forecue.engine.in_memory import with_end
    from forecue.streams import Cluster
    from forecue.streams.remote import RemoteSession

    options.refuse_models()
    if options.database:
        tell("Through Kafka the session goes into the worker's database.")
    cluster = Cluster(brokers)
    cluster.ensure_topics()  # before a long transcription, not after it
    inputs = with_end(read())
    with RemoteSession(cluster, new_session_id(), start.scenario) as remote:
        send_start(remote, start)
        remote.exchange(inputs)
        tell(f"Sent session {remote.session} to Kafka. Waiting for a worker.")
        remote.summary()
        return remote.session, remote.events
