"""Gathers the sessions that a model is trained or evaluated on, from files or the store."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from forecue.api.replaying import read_inputs
from forecue.api.runtime import FITTING, Runtime
from forecue.errors import FileError, ForecueError
from forecue.formats.columns import Columns
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.events import StartRequested
from forecue.procedure.scenario import Scenario
from forecue.procedure.traces import Trace
from forecue.speech.audio import AUDIO_SUFFIXES
from forecue.store.log import EventLog
from forecue.tables.files import suffix_of
from forecue.training.collection import Collection, collect
from forecue.training.model_store import ModelStore
from forecue.training.recordings import Recording, read_log, read_recordings, read_stored


@contextmanager
def open_model_store(runtime: Runtime) -> Iterator[ModelStore]:
    with runtime.reporter.progress(FITTING) as report:
        yield ModelStore(runtime.settings.home, report)


def from_store(runtime: Runtime, scenario: Scenario | None) -> Collection:
    """Read the stored sessions of a scenario, newest first."""
    with EventLog(runtime.settings.database_url) as log:
        listings = log.sessions(scenario=scenario.id if scenario else None)
        if not listings:
            of = f" of {scenario.id}" if scenario else ""
            raise ForecueError(
                f"No session{of} is stored. Name a file or a folder, or `forecue replay` some."
            )
        return Collection(tuple(read_stored(log, listing.session) for listing in listings))


def from_files(
    runtime: Runtime,
    paths: Sequence[Path],
    scenario: Scenario | None,
    columns: Columns,
    *,
    timed: bool,
) -> Collection:
    """Read or transcribe the files. Without a pack, only action logs can be read."""

    def read(path: Path) -> list[Recording]:
        if suffix_of(path) not in AUDIO_SUFFIXES:
            if scenario is None:
                return read_log(path, columns)
            return read_recordings(path, columns, timed=timed)
        if scenario is None:
            raise FileError(path, "a recording needs a pack. Name one with --scenario.")
        inputs = read_inputs(runtime, path, scenario, columns)
        return [Recording(Trace(path.stem, ()), str(path), tuple(inputs))]

    found = collect(paths, read)
    return found.of_scenario(scenario) if scenario else found


def heard(
    runtime: Runtime, found: Collection, start: StartRequested, model: Anticipator
) -> Collection:
    """Run each recording through the engine, in memory."""
    recordings = []
    with runtime.reporter.progress("Running the sessions") as report:
        for recording in found.recordings:
            recordings.append(recording.heard(start, model))
            report(len(recordings), len(found.recordings))
    return Collection(tuple(recordings), found.skipped)


def usable(found: Collection, scenario: Scenario | None) -> Collection:
    """Leave out copies, and whatever holds no action that the pack knows."""

    def empty(recording: Recording) -> str | None:
        actions = {step.action for step in recording.trace.steps}
        if actions if scenario is None else actions & scenario.concepts.keys():
            return None
        return "no action of the scenario was done in it"

    return found.without(empty).distinct().required()
