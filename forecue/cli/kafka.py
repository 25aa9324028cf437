"""``forecue worker``, ``forecue publish`` and ``forecue watch``."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.options import (
    AdviceOptions,
    EngineOptions,
    FileOptions,
    PeopleOptions,
    ScenarioOption,
    SpeechOptions,
    grouped,
    runtime_of,
)
from forecue.cli.output import JsonFlag, clock, console, plain, print_json, tell

if TYPE_CHECKING:
    from forecue.procedure.events import Input
    from forecue.streams import Output, Publisher, Rejected

KafkaOption = Annotated[
    str | None,
    typer.Option(help="Kafka's brokers, as HOST:PORT,…", show_default="FORECUE_KAFKA"),
]
RecordingArgument = Annotated[Path, typer.Argument(help="Audio, video, subtitles, or a table.")]

app = typer.Typer()


@app.command()
@grouped
def worker(
    engine: EngineOptions,
    kafka: KafkaOption = None,
    metrics: Annotated[
        str | None,
        typer.Option(help="Serve /health and /metrics at PORT or HOST:PORT.", show_default="off"),
    ] = None,
) -> None:
    """Run the sessions that arrive through Kafka. Start several to share the rooms."""
    import logging
    from contextlib import ExitStack, closing

    from forecue.agents.service import WorkerSettings, run_worker
    from forecue.engine.fitting import BackgroundModels
    from forecue.engine.opening import Choices, open_engine
    from forecue.engine.session import Models
    from forecue.privacy.erasure import pruning_daily
    from forecue.settings import Settings
    from forecue.streams import Cluster

    cluster, settings = Cluster(kafka), WorkerSettings(metrics=metrics)
    cluster.ensure_topics()
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger("forecue").addHandler(handler)
    logging.getLogger("forecue").setLevel(logging.INFO)
    with ExitStack() as stack:
        stored = Settings(database=engine.database)
        if engine.model:
            models: Models = runtime_of(engine).model_for
        else:
            models = stack.enter_context(closing(BackgroundModels(stored.home)))
        choices = Choices(models, engine.risk_model, engine.prevalence)
        opened = stack.enter_context(open_engine(stored, choices))
        stack.enter_context(pruning_daily(stored))
        run_worker(cluster, opened, settings)


@app.command()
@grouped
def publish(
    file: RecordingArgument,
    scenario: ScenarioOption,
    advice: AdviceOptions,
    people: PeopleOptions,
    speech: SpeechOptions,
    reading: FileOptions,
    speed: Annotated[
        float | None,
        typer.Option(help="1 keeps the recording's own pace.", show_default="all at once"),
    ] = None,
    kafka: KafkaOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Send a recording to Kafka as a new session. A worker runs it, now or later."""
    from forecue.api.replaying import read_inputs, send_start
    from forecue.engine.engine import new_session_id
    from forecue.engine.in_memory import with_end
    from forecue.errors import ForecueError
    from forecue.streams import Cluster, Publisher
    from forecue.streams.remote import RemoteSession, paced

    if speed is not None and not (speed == 0 or speed >= 0.01):
        raise ForecueError("--speed must be at least 0.01, or 0 to send everything at once.")
    start, runtime = advice.start(scenario, file.name, people), runtime_of(speech)
    session = new_session_id()
    with Publisher(cluster := Cluster(kafka)) as publisher:
        inputs = with_end(read_inputs(runtime, file, start.scenario, reading.columns))
        if speed:
            tell(f"Publishing session {session} at {speed:g} times its pace.")
        if start.patient:
            with RemoteSession(cluster, session, start.scenario) as remote:
                send_start(remote, start, runtime.reporter)
        else:
            publisher.send(session, start)
        _send_all(publisher, session, paced(inputs, speed) if speed else inputs)
    if as_json:
        print_json({"session": session})
    else:
        console().print(f"Published session {session}: {len(inputs)} inputs.")


def _send_all(publisher: "Publisher", session: str, inputs: Iterable["Input"]) -> None:
    """Stopped part-way, it ends the session there, or displays would keep its advice up."""
    from forecue.procedure.events import SessionEnded

    clock_s = 0.0
    try:
        for message in inputs:
            clock_s = max(clock_s, message.time_s)
            publisher.send(session, message)
    except KeyboardInterrupt:
        publisher.send(session, SessionEnded(time_s=clock_s))
        publisher.flush()
        tell(f"Session {session} ends at {clock(clock_s)}, with what was sent until then.")
        raise


@app.command()
def watch(
    session: Annotated[
        str | None, typer.Argument(help="Follow one session to its end.", show_default="all")
    ] = None,
    history: Annotated[
        bool, typer.Option("--history", help="Begin with all that Kafka has kept.")
    ] = False,
    instructor: Annotated[
        bool, typer.Option("--instructor", help="Also show the advice and risk of silent sessions.")
    ] = False,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
    kafka: KafkaOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one message a line.")] = False,
) -> None:
    """Print actions, advice and risk as workers publish them."""
    import math
    import time

    from forecue.procedure.events import SessionEnded
    from forecue.streams import Cluster, Output, Subscriber

    with (
        Subscriber(Cluster(kafka), session, history=history or bool(session)) as subscriber,
        suppress(KeyboardInterrupt),
    ):
        console(stderr=True).print("Watching. Ctrl-C stops.")
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        while time.monotonic() < deadline:
            for message in subscriber.poll(0.25):
                if as_json:
                    print(message.model_dump_json(), flush=True)
                elif line := _line(message, instructor):
                    print(plain(line), flush=True)
                ends = isinstance(message, Output) and isinstance(message.event, SessionEnded)
                if session and ends:
                    deadline = 0


def _line(message: "Output | Rejected", instructor: bool) -> str | None:
    from forecue.streams import Rejected

    if isinstance(message, Rejected):
        return f"{message.session or '-'}  rejected ({message.code}): {message.reason}"
    what = _described(message, instructor)
    return what and f"{message.session}  {clock(message.event.time_s):>5}  {what}"


def _described(output: "Output", instructor: bool) -> str | None:
    from forecue.cli.debrief import allergies_line
    from forecue.procedure import events
    from forecue.streams import SessionOpened

    advises = output.advises(instructor=instructor)
    match event := output.event:
        case SessionOpened():
            return f"started {event.scenario} ({event.guideline.upper()}, {output.mode})"
        case events.ActionRecorded() if event.status != "mentioned":
            what = f"{event.concept} {event.dose}" if event.dose else event.concept
            what += " (corrected)" if event.note == "corrected" else ""
            what += " (not in the pack, so it counts for nothing)" if output.unknown else ""
            return f"✓ {what}" if event.status == "done" else f"{what}: {event.status}"
        case events.ActionRetracted():
            return f"{event.concept} at {clock(event.from_s)} taken back"
        case events.ChartRead() if advises and event.chart:
            return allergies_line(event.chart)
        case events.RiskScored() if risk := output.risk(instructor=instructor):
            return f"◆ {risk.text} ({risk.why})"
        case events.AdvisoryAnswered() if advises:
            return f"advice on {event.concept} ({event.kind}) {event.answer}"
        case events.AdvisoryIssued() if advises and output.stale:
            return f"(past advice on {event.concept}, no longer current)"
        case events.AdvisoryIssued() if advises:
            return f"► {event.text} ({event.source}: {event.why})"
        case events.AdvisoryClosed() if advises:
            return f"advice on {event.concept} ({event.kind}) {event.outcome}"
        case events.MicrophoneChanged():
            return f"microphone {event.state}"
        case events.SessionEnded():
            return "ended"
    return None
