"""``forecue replay``."""

from pathlib import Path
from typing import Annotated

import typer

from forecue.cli.kafka import KafkaOption, RecordingArgument
from forecue.cli.options import (
    AdviceOptions,
    EngineOptions,
    FileOptions,
    PeopleOptions,
    ReportOption,
    ScenarioOption,
    SoundFlag,
    SpeechOptions,
    grouped,
    runtime_of,
)
from forecue.cli.output import JsonFlag, tell
from forecue.cli.results import HTML, check_output
from forecue.errors import ForecueError

DeviceOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--with",
        help="A log to join: LIFEPAK, LUCAS, ZOLL, SimPad, or a table of CPR starts and stops.",
        metavar="FILE",
    ),
]
ShiftOption = Annotated[
    float | None,
    typer.Option(
        help="Add this to that log's times. By default, shocks and bouts set its clock.",
        metavar="SECONDS",
    ),
]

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
    logs: DeviceOption = None,
    shift: ShiftOption = None,
    report: ReportOption = None,
    with_sound: SoundFlag = False,
    kafka: KafkaOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a recording as a session: tick the checklist, advise, and store it all."""
    from forecue.api.device_logs import DeviceFile
    from forecue.api.replaying import replay_recording
    from forecue.cli.debrief import print_session
    from forecue.debrief.analysis import debriefed
    from forecue.replay.reading import is_text

    logs = logs or []
    check_output(report, HTML, [file, *logs])
    if len(logs) > 1:
        raise ForecueError("--with takes one log. Choose the one that has the shocks.")
    if shift is not None and not logs:
        raise ForecueError("--shift moves a device's log. Name one with --with FILE.")
    if with_sound and (not report or is_text(file)):
        raise ForecueError("--with-sound needs a recording with sound, and --report OUT.html.")
    start, runtime = (
        advice.start(scenario, file.name, people),
        runtime_of(engine, speech, kafka=kafka),
    )
    if runtime.settings.kafka and engine.database:
        tell("Through Kafka the session goes into the worker's database.")
    device = DeviceFile.read(logs[0], reading.columns, shift) if logs else None
    session, events = replay_recording(runtime, start, file, reading.columns, device)
    try:
        print_session(debriefed(session, events), as_json=as_json)
    finally:  # a reader that leaves early, as `head` does, must not cost the report
        if report:
            from forecue.debrief.export import write_report

            write_report(report, events, file if with_sound else None, session=session)
            tell(f"Wrote {report}")
