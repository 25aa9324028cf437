"""``forecue replay`` and ``forecue demo``."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from forecue.cli.kafka import KafkaOption, RecordingArgument
from forecue.cli.options import (
    AdviceOptions,
    EngineOptions,
    FileOptions,
    PeopleOptions,
    ScenarioOption,
    SpeechOptions,
    grouped,
)
from forecue.cli.output import JsonFlag, console

if TYPE_CHECKING:
    from forecue.procedure.events import Input, StartRequested
    from forecue.procedure.summary import Summary

Reader = Callable[[], list["Input"]]

DEMO = Path(__file__).parent / "demo.vtt"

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
    kafka: KafkaOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a recording as a session: tick the checklist, advise, and store it all."""
    from forecue.cli.debrief import print_session
    from forecue.cli.wiring import read_inputs
    from forecue.settings import Settings

    start = people.added_to(advice.start(advice.scenario(scenario), file.name))
    read = partial(read_inputs, file, start.scenario, reading, speech)
    if brokers := Settings(kafka=kafka).kafka:
        summary = _through_kafka(brokers, engine, start, read)
    else:
        summary = _embedded(engine, start, read)
    print_session(summary, as_json=as_json)


@app.command()
@grouped
def demo(engine: EngineOptions, as_json: JsonFlag = False) -> None:
    """Replay a scripted bradycardia that becomes VF. Needs no microphone, model or broker."""
    from forecue.cli.debrief import print_session
    from forecue.cli.wiring import read_inputs

    advice = AdviceOptions(guideline="erc")
    start = advice.start(advice.scenario("bradycardia"), DEMO.name)
    read = partial(read_inputs, DEMO, start.scenario, FileOptions(), SpeechOptions())
    print_session(_embedded(engine, start, read), as_json=as_json)


def _embedded(engine: EngineOptions, start: "StartRequested", read: Reader) -> "Summary":
    from forecue.cli.wiring import open_engine
    from forecue.replay.sessions import replay

    with open_engine(engine) as opened:
        return replay(opened, start, read())


def _through_kafka(
    brokers: str, engine: EngineOptions, start: "StartRequested", read: Reader
) -> "Summary":
    from forecue.agents.engine import new_session_id
    from forecue.replay.sessions import with_end
    from forecue.streams import Cluster
    from forecue.streams.remote import RemoteSession

    engine.refuse_models()
    if engine.database:
        console(stderr=True).print("Through Kafka the session goes into the worker's database.")
    cluster = Cluster(brokers)
    cluster.ensure_topics()  # before a long transcription, not after it
    inputs = with_end(read())
    with RemoteSession(cluster, new_session_id(), start.scenario) as remote:
        remote.exchange([start, *inputs])
        console(stderr=True).print(f"Sent session {remote.session} to Kafka. Waiting for a worker.")
        return remote.summary()
