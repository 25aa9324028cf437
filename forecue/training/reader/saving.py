"""Writes a trained reader as the files that run without torch."""

import warnings
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from forecue.models.reader.inputs import LineInput
from forecue.models.reader.model import CONCEPTS, MEMORY, NETWORK, TOKENIZER
from forecue.models.reader.network import OneLine, empty_memory
from forecue.private_files import private_folder
from forecue.training.reader.fitting import Trainee


def save_network(trainee: Trainee, temperature: float, sample: LineInput, folder: Path) -> None:
    """The encoder is stored in eight bits, which makes it a quarter the size and twice as fast."""
    given = (
        *map(torch.from_numpy, sample),
        trainee.concepts.detach(),
        *empty_memory(len(sample.spots)),
    )
    sizes = {
        "tokens": {0: "tokens"},
        "spots": {0: "concepts", 1: "tokens"},
        **{name: {0: "concepts"} for name in ("phrased", "concepts")},
        **{name: {1: "concepts"} for name in ("first", "second")},
    }
    with TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch) / NETWORK
        torch.onnx.export(
            OneLine(trainee.network, temperature).eval(),
            given,
            exact,
            input_names=[*LineInput._fields, "concepts", *MEMORY],
            output_names=["said", "part", "description", *(f"{name} after" for name in MEMORY)],
            dynamic_axes=sizes,
            dynamo=False,
        )
        nodes = onnx.load(exact).graph.node
        quantize_dynamic(
            exact,
            private_folder(folder) / NETWORK,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_quantize=[node.name for node in nodes if "/encoder/" in node.name],
            per_channel=True,
            reduce_range=True,  # seven bits cannot overflow on a processor without VNNI
            weight_type=QuantType.QInt8,
        )


def save_vocabulary(
    trainee: Trainee, names: list[str], trained: Collection[str], tokenizer: Tokenizer, folder: Path
) -> None:
    vectors = trainee.concepts.detach().numpy()
    save_file(
        {n: each for n, each in zip(names, vectors, strict=True) if n in trained}, folder / CONCEPTS
    )
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
