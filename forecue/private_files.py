"""Files and folders for their owner alone, whatever the umask: they hold voices and records."""

import gzip
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from forecue.errors import FileError

Target = Path | str | TextIO


def private_folder(folder: Path) -> Path:
    """Make a folder and the missing ones above it. One that exists is left as its owner set it."""
    if not folder.is_dir():
        if not folder.parent.exists():
            private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


@contextmanager
def whole_file(target: Path | str) -> Iterator[Path]:
    """Yield a private draft to write to, which takes the target's place when the block ends.

    A file appears whole or not at all, so a failure spares the one before it.
    """
    try:
        if Path(target).exists() and not Path(target).is_file():
            yield Path(target)  # a pipe or a device such as /dev/stdout cannot be replaced
            return
        path = Path(target).resolve()
        handle, name = tempfile.mkstemp(".part", f".{path.name[:50]}.", path.parent)
        os.close(handle)
        draft = Path(name)
        try:
            yield draft
            with draft.open("r+b") as written:  # a full disk may not be reported before this
                os.fsync(written.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = f"the file cannot be written ({error.strerror or error})."
        raise FileError(target, f"{cause} Choose another place for it.") from None


@contextmanager
def writing(target: Target) -> Iterator[TextIO]:
    """Yield a stream for text. A path is written whole or not at all, for its owner alone."""
    if not isinstance(target, Path | str):
        yield target
        return
    opener = gzip.open if Path(target).suffix.lower() == ".gz" else open
    with (
        whole_file(target) as draft,
        opener(draft, "wt", encoding="utf-8", errors="replace", newline="") as stream,
    ):
        yield stream
