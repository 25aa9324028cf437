"""Running a file as a new session, in this process or through Kafka."""

import shutil
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from forecue.api.device_logs import DeviceFile
from forecue.api.reporting import Reporter
from forecue.api.runtime import Runtime
from forecue.engine.engine import new_session_id
from forecue.engine.in_memory import with_end
from forecue.engine.opening import open_engine
from forecue.formats.columns import DEFAULT_COLUMNS, Columns
from forecue.private_files import private_folder
from forecue.procedure.events import AnyEvent, Input, StartRequested
from forecue.procedure.scenario import Scenario
from forecue.replay import reading
from forecue.replay.sessions import store_whole

if TYPE_CHECKING:
    from forecue.streams.remote import RemoteSession

PATIENT_WAIT_S = 10  # a worker waits half of this for a record that may be on its way

Reader = Callable[[], list[Input]]
Logged = tuple[str, list[AnyEvent]]  # a session's id and its events


def read_inputs(runtime: Runtime, path: Path, scenario: Scenario, columns: Columns) -> list[Input]:
    """Read a transcript or an action log, or transcribe a recording."""
    runtime.reporter.begin("Reading the recording")
    recognizer = partial(runtime.load_recognizer, scenario.hints)
    with runtime.reporter.progress("Transcribing") as report:
        inputs = reading.read_inputs(path, columns, recognizer, report)
    if warning := reading.unknown_actions(scenario, inputs):
        runtime.reporter.warn(warning)
    return inputs


def replay_recording(
    runtime: Runtime,
    start: StartRequested,
    path: Path,
    columns: Columns = DEFAULT_COLUMNS,
    device: DeviceFile | None = None,
) -> Logged:
    """With consent its sound is kept too, and lies beside the file until all is stored."""
    keeps_sound = start.attendance.consent and not reading.is_text(path)
    sound = path.with_name(f"{path.name}.wav")

    def read() -> list[Input]:
        inputs = read_inputs(runtime, path, start.scenario, columns)
        if device:
            inputs = device.joined_to(inputs, start.scenario, runtime.reporter)
        if keeps_sound:
            _copy_sound(path, sound, runtime.reporter)
        runtime.reporter.begin("Running the session")
        return with_end(inputs)

    runtime.reporter.begin("Preparing the scenario")
    session, events = (_through_kafka if runtime.settings.kafka else _here)(runtime, start, read)
    if keeps_sound:
        private_folder(runtime.settings.audio_folder)
        shutil.move(sound, runtime.settings.audio_path(session))
    return session, events


def send_start(remote: "RemoteSession", start: StartRequested, reporter: Reporter) -> None:
    """Only a worker knows the patients, so let it refuse a wrong id before the rest is sent."""
    remote.exchange([start])
    if start.patient and not remote.started(PATIENT_WAIT_S):
        reporter.inform("No worker has answered yet, so the patient's id is not checked.")


def _here(runtime: Runtime, start: StartRequested, read: Reader) -> Logged:
    with open_engine(runtime.settings, runtime.choices) as engine:
        if start.patient:  # a wrong id is told before a long transcription, and scoring begins
            engine.charts.read(start.patient)
        return store_whole(engine, start, read())


def _through_kafka(runtime: Runtime, start: StartRequested, read: Reader) -> Logged:
    from forecue.streams.cluster import Cluster  # Kafka's client is slow to import
    from forecue.streams.remote import RemoteSession

    cluster = Cluster(runtime.settings.kafka)
    cluster.ensure_topics()  # before a long transcription, not after it
    inputs = read()
    with RemoteSession(cluster, new_session_id(), start.scenario) as remote:
        send_start(remote, start, runtime.reporter)
        remote.exchange(inputs)
        runtime.reporter.inform(f"Sent session {remote.session} to Kafka. Waiting for a worker.")
        remote.summary()
        return remote.session, remote.events


def _copy_sound(path: Path, target: Path, reporter: Reporter) -> None:
    """Only the sound is kept: a video's pictures are not what was agreed to."""
    from forecue.speech.audio import read_audio  # slow to import
    from forecue.speech.recording import Recording

    with reporter.progress("Keeping the sound") as report, closing(Recording(target)) as recording:
        for block in read_audio(path):
            recording.write(block)
            report(recording.duration_s, None)
