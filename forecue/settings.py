"""Settings, read from ``FORECUE_*`` environment variables. Flags override them."""

from pathlib import Path
from typing import Literal
from urllib.parse import quote

import platformdirs
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from forecue.errors import ForecueError

MAX_RETENTION_DAYS = 36_500

Device = Literal["auto", "cpu", "cuda"]


class Environment(BaseSettings):
    """A group of settings. Each field ``name`` is read from ``FORECUE_NAME``."""

    model_config = SettingsConfigDict(env_prefix="FORECUE_", env_ignore_empty=True, frozen=True)

    def __init__(self, **flags: object) -> None:
        """Read the environment, then apply the flags that were given (those not ``None``)."""
        try:
            super().__init__(**{name: v for name, v in flags.items() if v is not None})  # type: ignore[arg-type]
        except ValidationError as error:
            first = error.errors()[0]
            name = "_".join(map(str, first["loc"])).upper()
            raise ForecueError(f"FORECUE_{name} or its flag: {first['msg']}.") from None


class Settings(Environment):
    """Where forecue keeps its data, and what it computes on."""

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("forecue"))
    database: str | None = Field(default=None, repr=False)
    kafka: str | None = None
    device: Device = "auto"
    reader: Path | None = None  # the folder of a reader that was trained here
    retention_days: int | None = Field(default=None, ge=1, le=MAX_RETENTION_DAYS)

    @property
    def database_url(self) -> str:
        return self.database or f"sqlite:///{self.home / 'forecue.db'}"

    @property
    def audio_folder(self) -> Path:
        return self.home / "audio"

    @property
    def upload_folder(self) -> Path:
        """Holds an upload only while it is being read."""
        return self.home / "uploads"

    def audio_path(self, session: str, suffix: str = ".wav") -> Path:
        """Return where a session's sound is kept, recorded or uploaded. Erasure looks there."""
        return self.audio_folder / f"{quote(session, safe='')}{suffix}"

    def saved_audio(self, session: str) -> Path | None:
        """Return a session's sound in whatever format it was kept, if it was."""
        stem = self.audio_path(session, "").name
        return next((p for p in self.audio_folder.glob(f"{stem}.*") if p.stem == stem), None)
