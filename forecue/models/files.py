"""A model's file: one safetensors file, with its manifest as JSON in the metadata."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from forecue.errors import FileError
from forecue.private_files import private_folder, whole_file

Arrays = Mapping[str, NDArray[Any]]
Manifest = TypeVar("Manifest", bound=BaseModel)


def digest(manifest: object, arrays: Arrays) -> str:
    hashed = hashlib.sha256(to_json(manifest))
    for name, array in sorted(arrays.items()):
        hashed.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return hashed.hexdigest()


@dataclass(frozen=True)
class ModelFiles(Generic[Manifest]):
    """Reads and writes one kind of model, whose manifest has a field ``format``."""

    kind: str  # as ``forecue train`` calls it
    noun: str
    manifest: type[Manifest]
    format: int

    def write(self, path: Path, manifest: Manifest, arrays: Arrays) -> None:
        """Write the file whole or not at all."""
        # One key, because safetensors writes several in an order that changes from run to run.
        header = {"manifest": manifest.model_dump(mode="json"), "digest": digest(manifest, arrays)}
        contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        try:
            private_folder(path.parent)
        except OSError as error:
            raise FileError(path, f"cannot be written ({error.strerror}). Name another.") from None
        with whole_file(path) as draft:
            draft.write_bytes(save(contiguous, {f"forecue.{self.kind}": json.dumps(header)}))

    def read(self, path: Path) -> tuple[Manifest, Arrays]:
        if not path.is_file():
            raise FileError(path, "no such model file. Check the path.")
        try:
            with safe_open(path, framework="np") as file:
                text = (file.metadata() or {}).get(f"forecue.{self.kind}")
                if text is None:
                    raise FileError(path, f"not {self.noun}. {self._make_one}")
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            header = json.loads(text)
            self._check_format(path, header["manifest"]["format"])
            manifest = self.manifest.model_validate(header["manifest"])
            # Of the manifest as it was stored, since a later release may add a field to it.
            if header["digest"] != digest(header["manifest"], arrays):
                raise self.damaged(path)
        except OSError as error:
            raise FileError(path, f"cannot be read ({error}). Check its permissions.") from None
        except (SafetensorError, ValidationError, ValueError, KeyError, TypeError):
            raise self.damaged(path) from None
        return manifest, arrays

    def damaged(self, path: Path) -> FileError:
        return FileError(path, f"damaged, or not a model file. {self._make_one}")

    def _check_format(self, path: Path, found: int) -> None:
        if found > self.format:
            raise FileError(path, f"written by a newer forecue (format {found}). Upgrade forecue.")
        if found < self.format:
            raise FileError(path, f"written by an older forecue (format {found}). {self._make_one}")

    @property
    def _make_one(self) -> str:
        return f"Train one with `forecue train {self.kind}`."
