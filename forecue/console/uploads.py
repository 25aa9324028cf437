"""Uploaded files, kept under their own names for as long as a job reads them."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from fastapi import UploadFile

from forecue.console.context import Console
from forecue.console.jobs import Job
from forecue.errors import ForecueError
from forecue.private_files import private_folder

_LONGEST_NAME = 200  # in bytes
_FLAG = r"(?<= )--([a-z][a-z-]+)"


def run_on_uploads(
    console: Console, key: str, files: Sequence[UploadFile], work: Callable[[Job, list[Path]], str]
) -> None:
    """Start a job on some files, which lie in one folder. It is deleted when the job ends."""
    if console.jobs.get(key):
        return
    scratch = TemporaryDirectory(dir=private_folder(console.settings.upload_folder))

    def work_and_clear(job: Job) -> str:
        with scratch:
            try:
                return work(job, paths)
            except ForecueError as error:
                raise ForecueError(_for_the_form(str(error), scratch.name)) from None

    try:
        paths = [_saved(file, Path(scratch.name)) for file in files]
        console.jobs.run(key, work_and_clear)
    except BaseException:
        scratch.cleanup()
        raise


def _for_the_form(message: str, folder: str) -> str:
    """Name a file as its owner knows it, and a reader's flag as the form labels it."""
    message = message.replace(folder + os.sep, "").replace(folder, "The upload")
    label = re.sub(_FLAG, lambda flag: f"“{flag[1].replace('-', ' ').capitalize()}”", message)
    return label if label == message else f"{label} See “More options”."


def _saved(file: UploadFile, folder: Path) -> Path:
    name = PureWindowsPath(file.filename or "").name  # which splits at both kinds of slash
    name = "".join(filter(str.isprintable, name)).encode()[-_LONGEST_NAME:].decode(errors="ignore")
    if not name.strip(". "):
        raise ForecueError("Choose a file.")
    try:
        with (folder / name).open("xb") as copy:
            shutil.copyfileobj(file.file, copy)
    except FileExistsError:
        raise ForecueError(f"Two files are named {name}. Send them one at a time.") from None
    except OSError as error:
        raise ForecueError(f"{name} cannot be kept for reading: {error.strerror}.") from None
    return folder / name
