"""Trains a reader on a corpus of labelled sessions, and saves it."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

from forecue.formats.corpus import LabelledSession
from forecue.formats.utterances import LabelledUtterance
from forecue.models.reader.encoder import Encoder
from forecue.packs.medicine import medicine, shared_concepts
from forecue.progress import Progress
from forecue.training.reader.examples import Example, Examples
from forecue.training.reader.fitting import Schedule, Trainee, fit, missed_log_likelihood
from forecue.training.reader.saving import save_network, save_vocabulary
from forecue.understanding.features import Features
from forecue.understanding.interpreter import Interpreter

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MISHEARD_VERSIONS = 2
_TEMPERATURES = [1 + step / 10 for step in range(11)]


def train_reader(
    sessions: Sequence[LabelledSession],
    held_out: Sequence[LabelledSession],
    utterances: Sequence[LabelledUtterance],
    schedule: Schedule,
    folder: Path,
    progress: Progress,
    encoder: str = ENCODER,
) -> None:
    """``held_out`` sessions only calibrate its confidence. ``encoder`` is a name or a folder."""
    torch.manual_seed(schedule.seed)
    checkpoint = Path(encoder)
    if not checkpoint.is_dir():
        files = ["model.safetensors", "config.json", "tokenizer.json"]
        checkpoint = Path(snapshot_download(encoder, allow_patterns=files))
    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    features = Features(shared_concepts(), tokenizer)
    labelled = {label.concept for each in sessions for line in each.lines for label in line.labels}
    examples = Examples(features, Interpreter(shared_concepts(), medicine().formulary), labelled)

    random = Random(schedule.seed)
    versions = [
        [
            examples.of_session(each),
            *(examples.of_session(each, random) for _ in range(_MISHEARD_VERSIONS)),
        ]
        for each in sessions
    ]
    versions += ([each] for each in examples.of_utterances(utterances, random))
    trainee = Trainee(Encoder(checkpoint), features)
    fit(trainee, versions, schedule, progress)
    temperature = _temperature(trainee, [examples.of_session(each) for each in held_out])
    sample = max(versions[0][0].inputs, key=lambda line: len(line.tokens))
    save_network(trainee, temperature, sample, folder)
    save_vocabulary(trainee, features.names, labelled, tokenizer, folder)


@torch.no_grad()
def _temperature(trainee: Trainee, held_out: Sequence[Example]) -> float:
    """Return what the logits are divided by, so that a confidence is right as often as it says."""
    rows = torch.arange(len(trainee.concepts))
    answers = [
        (trainee.logits(each.inputs, rows)[0], torch.from_numpy(each.right)) for each in held_out
    ]
    return min(
        _TEMPERATURES,
        key=lambda t: sum(missed_log_likelihood(said / t, right).sum() for said, right in answers),
    )
