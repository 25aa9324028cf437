"""Find a speech model on disk, or download it once. A model on disk needs no network."""

import errno
import logging
import os
import re
import shutil
import sys
import tempfile
import urllib.request
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from zipfile import BadZipFile

from forecue.errors import FileError, ForecueError

VOSK_DOWNLOADS = "https://alphacephei.com/vosk/models"

_WHISPER_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_TIMEOUT_S = 30


@dataclass(frozen=True)
class Source:
    """Where one recogniser's models come from."""

    title: str
    files: tuple[tuple[str, ...], ...]  # each with the places where it may be
    name_pattern: str
    cached: Callable[[str], Path | None]
    download: Callable[[str], Path]

    def find(self, model: str) -> Path | None:
        folder = self.cached(model) if self._is_a_name(model) else Path(model).expanduser()
        return folder if folder and not self._lacking(folder) else None

    def fetch(self, model: str) -> Path:
        if found := self.find(model):
            return found
        folder = Path(model).expanduser()
        if self._is_a_name(model):
            if sys.stderr.isatty():
                print(f"Downloading the speech model {model}, once.", file=sys.stderr)
            folder = self.download(model)
        if lacking := self._lacking(folder):
            cause = f"it has no {lacking[0]}" if folder.is_dir() else "there is no such folder"
            raise FileError(
                model,
                f"not a {self.title} model, as {cause}. "
                "Set FORECUE_SPEECH_MODEL to a model's name or folder.",
            )
        return folder

    def _is_a_name(self, model: str) -> bool:
        return bool(re.fullmatch(self.name_pattern, model)) and not Path(model).is_dir()

    def _lacking(self, folder: Path) -> list[str]:
        return [
            places[0] for places in self.files if not any((folder / p).is_file() for p in places)
        ]


def damaged(folder: Path, title: str) -> FileError:
    return FileError(folder, f"this {title} model does not load. Copy or download it afresh.")


def _unavailable(name: str, error: Exception, *, unknown: bool) -> ForecueError:
    advice = "Check the network"
    if unknown:
        advice = "No such model is published in a form that forecue reads. Check its name"
    # The hub's Rust downloader gives the system's error as text alone.
    elif getattr(error, "errno", None) == errno.ENOSPC or "No space left" in str(error):
        advice = "The disk is full. Free some space"
    elif getattr(error, "errno", None) in (errno.EACCES, errno.EROFS, errno.ENOTEMPTY):
        advice = f"Its folder cannot be written ({error}). Mend or delete that"
    return ForecueError(
        f"The speech model {name} is not on this computer and could not be downloaded. "
        f"{advice}, or set FORECUE_SPEECH_MODEL to a model's folder."
    )


def _cached_whisper(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json")
    return Path(config).parent if isinstance(config, str) else None


def _download_whisper(name: str) -> Path:
    from huggingface_hub import errors, hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    try:
        folder = Path(hf_hub_download(name, _WHISPER_FILES[0])).parent
        for file in _WHISPER_FILES[1:]:
            hf_hub_download(name, file, revision=folder.name)  # all of one commit
    except Exception as error:  # The hub lets its HTTP library's errors through, of many types.
        absent = isinstance(error, errors.RepositoryNotFoundError | errors.EntryNotFoundError)
        offline = isinstance(error, errors.LocalEntryNotFoundError)
        raise _unavailable(name, error, unknown=absent and not offline) from error
    return folder


def _vosk_folder(name: str) -> Path:
    """Share the cache of Vosk's own tools."""
    return Path(os.environ.get("VOSK_MODEL_PATH") or Path.home() / ".cache" / "vosk", name)


def _download_vosk(name: str) -> Path:
    """Vosk's own download prints, may exit the process, and leaves half a model if it stops."""
    folder = _vosk_folder(name)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            archive = Path(scratch, "model.zip")
            with (
                urllib.request.urlopen(f"{VOSK_DOWNLOADS}/{name}.zip", timeout=_TIMEOUT_S) as reply,
                archive.open("wb") as file,
            ):
                shutil.copyfileobj(reply, file)
            shutil.unpack_archive(archive, scratch)
            Path(scratch, name).rename(folder)
    except (OSError, HTTPException, BadZipFile, zlib.error) as error:
        if not SOURCES["vosk"].find(name):  # another forecue may have fetched it meanwhile
            unknown = isinstance(error, HTTPError) and error.code == 404
            raise _unavailable(name, error, unknown=unknown) from error
    return folder


_HUB_WORD = r"[A-Za-z0-9]+(?:[._-][A-Za-z0-9]+)*"

SOURCES = {
    "whisper": Source(
        "Whisper",
        tuple((file,) for file in _WHISPER_FILES),
        f"{_HUB_WORD}/{_HUB_WORD}",
        _cached_whisper,
        _download_whisper,
    ),
    # Small Vosk models keep the acoustic model at the top, and the others in a folder.
    "vosk": Source(
        "Vosk", (("am/final.mdl", "final.mdl"),), r"vosk-model[\w.-]+", _vosk_folder, _download_vosk
    ),
}
