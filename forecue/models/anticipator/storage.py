"""An anticipator's file: one safetensors file, with the manifest as JSON in its metadata."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from forecue.errors import FileError
from forecue.models.anticipator.manifest import FORMAT, Manifest
from forecue.private_files import private_folder, whole_file

Arrays = Mapping[str, NDArray[Any]]

_KEY = "forecue.anticipator"
_RETRAIN = "Train it again with `forecue train anticipator`."


def digest(manifest: Manifest, arrays: Arrays) -> str:
    hashed = hashlib.sha256(manifest.model_dump_json().encode())
    for name, array in sorted(arrays.items()):
        hashed.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return hashed.hexdigest()


def write(path: Path, manifest: Manifest, arrays: Arrays) -> None:
    """Write the file whole or not at all."""
    # One key, because safetensors writes several in an order that changes from run to run.
    header = {"manifest": manifest.model_dump(mode="json"), "digest": digest(manifest, arrays)}
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    try:
        private_folder(path.parent)
    except OSError as error:
        raise FileError(path, f"cannot be written ({error.strerror}). Name another.") from None
    with whole_file(path) as draft:
        draft.write_bytes(save(contiguous, {_KEY: json.dumps(header)}))


def read(path: Path) -> tuple[Manifest, Arrays]:
    if not path.is_file():
        raise FileError(path, "no such model file. Check the path.")
    try:
        with safe_open(path, framework="np") as file:
            text = (file.metadata() or {}).get(_KEY)
            if text is None:
                raise FileError(path, "not an anticipator. Name a file that forecue trained.")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        header = json.loads(text)
        version = header["manifest"]["format"]
        if version > FORMAT:
            raise FileError(
                path, f"written by a newer forecue (format {version}). Upgrade forecue."
            )
        if version < FORMAT:
            raise FileError(path, f"written by an older forecue (format {version}). {_RETRAIN}")
        manifest = Manifest.model_validate(header["manifest"])
        if header["digest"] != digest(manifest, arrays):
            raise damaged(path)
    except OSError as error:
        raise FileError(path, f"cannot be read ({error}). Check its permissions.") from None
    except (SafetensorError, ValidationError, ValueError, KeyError, TypeError):
        raise damaged(path) from None
    return manifest, arrays


def damaged(path: Path) -> FileError:
    return FileError(path, f"damaged, or not a model file. {_RETRAIN}")
