"""Any recording as a session's inputs: a transcript, an action log, or sound."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.recordings import RECORDING_SUFFIXES, read_recording
from forecue.procedure.events import ActionReported, Input, SessionEnded
from forecue.procedure.scenario import Scenario
from forecue.tables.files import listing
from forecue.understanding.labels import read_label

if TYPE_CHECKING:
    from forecue.speech.recognizers import Recognizer


def is_text(path: Path) -> bool:
    return path.suffix.lower() in RECORDING_SUFFIXES


def read_inputs(
    path: Path,
    columns: Columns,
    load_recognizer: Callable[[], "Recognizer"],
    progress: Callable[[float, float | None], None],
) -> list[Input]:
    """The recogniser is loaded only for sound, and only once the file is known to be whole."""
    if is_text(path):
        return list(read_recording(path, columns))

    from forecue.speech.audio import AUDIO_SUFFIXES, check_audio  # slow to import
    from forecue.speech.transcription import transcribe_file

    if path.is_file() and path.suffix.lower() not in AUDIO_SUFFIXES:
        known = ", ".join(sorted({*RECORDING_SUFFIXES, *AUDIO_SUFFIXES}))
        raise FileError(path, f"forecue cannot tell what this is. Its name must end in {known}.")
    length_s = check_audio(path) or 0
    heard = list(transcribe_file(path, load_recognizer(), progress))
    return [*heard, SessionEnded(time_s=max([length_s, *(each.end_s or 0 for each in heard)]))]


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
