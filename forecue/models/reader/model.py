"""A trained reader, run by ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from forecue.errors import FileError
from forecue.models.reader.inputs import Floats, LineInput

BUNDLED = Path(__file__).parent / "bundled"
NETWORK, CONCEPTS, TOKENIZER = "network.onnx", "concepts.safetensors", "tokenizer.json"
MEMORY = "first", "talk", "second"


class Answer(NamedTuple):
    said: Floats  # [concepts, SAID], probabilities
    part: Floats  # [PARTS]
    description: Floats  # of the line, as a concept with this label would have it
    memory: Sequence[Floats]


class Reader:
    def __init__(self, folder: Path) -> None:
        if missing := [
            name for name in (NETWORK, CONCEPTS, TOKENIZER) if not (folder / name).is_file()
        ]:
            raise FileError(folder, f"this is not a trained reader: it has no {missing[0]}.")
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a line is too short to share, and rooms run side by side
        self._network = onnxruntime.InferenceSession(
            folder / NETWORK, options, ["CPUExecutionProvider"]
        )
        self.descriptions: dict[str, Floats] = load_file(folder / CONCEPTS)
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._shapes = {each.name: each.shape for each in self._network.get_inputs()}

    def read(self, line: LineInput, concepts: Floats, memory: Sequence[Floats] | None) -> Answer:
        """Read the next line of a conversation. Its first has no ``memory``."""
        memory = memory or [self._zeros(name, len(concepts)) for name in MEMORY]
        given = {**line._asdict(), "concepts": concepts, **dict(zip(MEMORY, memory, strict=True))}
        said, part, description, *after = self._network.run(None, given)
        return Answer(said, part, description, after)

    def describe(self, tokens: Sequence[int]) -> Floats:
        """Return the description of a concept that was not trained on, from its label."""
        blank = (self._zeros(name, 1) for name in ("phrased", "setting"))
        line = LineInput(np.array(tokens, np.int64), np.zeros((1, len(tokens)), np.float32), *blank)
        return self.read(line, self._zeros("concepts", 1), None).description

    def _zeros(self, name: str, concepts: int) -> Floats:
        return np.zeros(
            [n if isinstance(n, int) else concepts for n in self._shapes[name]], np.float32
        )


@cache
def reader_in(folder: Path | None = None) -> Reader:
    return Reader(folder or BUNDLED)
