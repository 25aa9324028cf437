"""Training the reader of conversations."""

from collections.abc import Sequence
from pathlib import Path

from forecue.api.runtime import Runtime
from forecue.errors import FileError
from forecue.formats.corpus import read_corpus
from forecue.formats.utterances import read_labelled_utterances
from forecue.packs.medicine import shared_concepts
from forecue.training.reader import training
from forecue.training.reader.fitting import Schedule
from forecue.understanding.features import ALLERGY


def train_reader(
    runtime: Runtime, corpus: Path, utterances: Sequence[Path], output: Path, epochs: int, seed: int
) -> int:
    """Train on a corpus's ``train`` folder, and return how many sessions that holds."""
    sessions, held_out = (read_corpus(corpus / part) for part in ("train", "calibration"))
    known = {*shared_concepts(), ALLERGY}
    for session in (*sessions, *held_out):
        labels = (label.concept for line in session.lines for label in line.labels)
        if unknown := next((name for name in labels if name not in known), None):
            cause = f"there is no concept {unknown!r}. `forecue scenario concepts` lists them."
            raise FileError(f"{session.writer}/{session.name}.txt", cause)
    lines = [line for path in utterances for line in read_labelled_utterances(path)]
    with runtime.reporter.progress("Training the reader") as progress:
        training.train_reader(sessions, held_out, lines, Schedule(epochs, seed), output, progress)
    return len(sessions)
