"""Any recording as a session's inputs: a transcript, an action log, a device's log or sound."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.devices.reading import (
    DEVICE_SUFFIXES,
    is_from_a_device,
    read_action_log,
    read_device_log,
)
from forecue.formats.devices.table import NoBoutsError, is_about_cpr, read_bout_rows
from forecue.formats.recordings import RECORDING_SUFFIXES, read_recording
from forecue.procedure.events import ActionReported, Input, SessionEnded
from forecue.procedure.scenario import Scenario
from forecue.replay.alignment import joined
from forecue.tables.files import listing
from forecue.understanding.labels import read_label

if TYPE_CHECKING:
    from forecue.speech.recognizers import Recognizer


def is_text(path: Path) -> bool:
    return path.suffix.lower() in (*RECORDING_SUFFIXES, *DEVICE_SUFFIXES)


def read_inputs(
    path: Path,
    columns: Columns,
    load_recognizer: Callable[[], "Recognizer"],
    progress: Callable[[float, float | None], None],
) -> list[Input]:
    """The recogniser is loaded only for sound, and only once the file is known to be whole."""
    if is_from_a_device(path):
        return joined([], read_device_log(path, columns))
    if is_text(path):
        return _read_text(path, columns)

    from forecue.speech.audio import AUDIO_SUFFIXES, check_audio, read_audio  # slow to import
    from forecue.speech.compressions import find_compressions
    from forecue.speech.transcription import transcribe_file

    if path.is_file() and path.suffix.lower() not in AUDIO_SUFFIXES:
        known = ", ".join(sorted({*RECORDING_SUFFIXES, *DEVICE_SUFFIXES, *AUDIO_SUFFIXES}))
        raise FileError(path, f"forecue cannot tell what this is. Its name must end in {known}.")
    length_s = check_audio(path) or 0
    heard = list(transcribe_file(path, load_recognizer(), progress))
    inputs = _in_order([*heard, *find_compressions(read_audio(path))])
    ends = [length_s, *(each.end_s or 0 for each in heard), *(each.time_s for each in inputs)]
    return [*inputs, SessionEnded(time_s=max(ends))]


def _read_text(path: Path, columns: Columns) -> list[Input]:
    """An action log brings its bouts of CPR along, and a table of bouts needs no actions."""
    try:
        inputs: list[Input] = list(read_recording(path, columns))
    except FileError:
        if path.is_file() and not columns.named():
            with suppress(NoBoutsError):
                return joined([], read_bout_rows(path, columns))
        raise
    labels = {each.concept for each in inputs if isinstance(each, ActionReported)}
    if path.is_file() and any(map(is_about_cpr, labels)):  # a pipe cannot be read twice
        return _in_order([*inputs, *read_action_log(path, columns).changes()])
    return inputs


def _in_order(inputs: Iterable[Input]) -> list[Input]:
    return sorted(inputs, key=lambda each: each.time_s)


def unknown_actions(scenario: Scenario, inputs: Iterable[Input]) -> str | None:
    """Return a warning, if a log names actions that the scenario does not know."""
    reported = {each.concept: each for each in inputs if isinstance(each, ActionReported)}
    read = (read_label(scenario, each) for each in reported.values())
    unknown = {m.concept for each in read for m in each.mentions} - scenario.concepts.keys()
    if not unknown:
        return None
    return (
        f"{scenario.id} does not know {listing(sorted(unknown))}. Such an action is kept on the "
        "timeline, but it counts as no dose and ticks nothing. Rename it, or add it to the pack."
    )
