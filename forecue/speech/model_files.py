"""Find a speech model on disk, or download it once. A model on disk needs no network."""

import logging
import os
import re
import shutil
import tempfile
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from zipfile import BadZipFile

from forecue.errors import FileError, ForecueError

VOSK_DOWNLOADS = "https://alphacephei.com/vosk/models"

_WHISPER_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_TIMEOUT_S = 30


@dataclass(frozen=True)
class Source:
    """Where one recogniser's models come from."""

    title: str
    files: tuple[str, ...]
    name_pattern: str
    cached: Callable[[str], Path | None]
    download: Callable[[str], Path]

    def find(self, model: str) -> Path | None:
        folder = self.cached(model) if self._is_a_name(model) else Path(model).expanduser()
        return folder if folder and not self._lacking(folder) else None

    def fetch(self, model: str) -> Path:
        if found := self.find(model):
            return found
        folder = self.download(model) if self._is_a_name(model) else Path(model).expanduser()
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
        return [file for file in self.files if not any(folder.glob(file))]


def damaged(folder: Path, title: str) -> FileError:
    return FileError(folder, f"this {title} model does not load. Delete it and download it again.")


def _unavailable(name: str) -> ForecueError:
    return ForecueError(
        f"The speech model {name} is not on this computer and could not be downloaded. Check its "
        "name, the network and the free disk space, or set FORECUE_SPEECH_MODEL to its folder."
    )


def _cached_whisper(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json")
    return Path(config).parent if isinstance(config, str) else None


def _download_whisper(name: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    try:
        files = [hf_hub_download(name, file) for file in _WHISPER_FILES]
    except Exception as error:  # The hub lets its HTTP library's errors through, of many types.
        raise _unavailable(name) from error
    return Path(files[0]).parent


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
    except (OSError, HTTPException, BadZipFile) as error:
        raise _unavailable(name) from error
    return folder


_HUB_WORD = r"[A-Za-z0-9]+(?:[._-][A-Za-z0-9]+)*"

SOURCES = {
    "whisper": Source(
        "Whisper", _WHISPER_FILES, f"{_HUB_WORD}/{_HUB_WORD}", _cached_whisper, _download_whisper
    ),
    # Small Vosk models keep the acoustic model at the top, and the others in a folder.
    "vosk": Source("Vosk", ("**/final.mdl",), r"vosk-model[\w.-]+", _vosk_folder, _download_vosk),
}
