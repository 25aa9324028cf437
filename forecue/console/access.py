"""Who may use the console: the addresses that it answers to, its accounts, and its links."""

import os
import secrets
from contextlib import suppress
from hashlib import sha256
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from itsdangerous import BadData, URLSafeSerializer
from pydantic import Field, HttpUrl, SecretStr

from forecue.console.accounts import Accounts, User
from forecue.console.passwords import SHORTEST, Attempts
from forecue.errors import ForecueError
from forecue.private_files import private_folder
from forecue.settings import Environment
from forecue.store.database import Database


class ConsoleSettings(Environment):
    console_host: str = "127.0.0.1"
    console_port: int = Field(8765, ge=0, le=65535)
    console_url: HttpUrl | None = None  # what browsers call it, if not its own address
    console_password: SecretStr | None = Field(None, min_length=SHORTEST)


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class Access:
    """A new FORECUE_CONSOLE_PASSWORD, or a new key, ends the links of the room displays."""

    def __init__(self, settings: ConsoleSettings, home: Path, database: Database) -> None:
        secret, url = settings.console_password, settings.console_url
        password = secret.get_secret_value() if secret else None
        self.origin = str(url).rstrip("/") if url else None
        self.shared = bool(url) or not is_loopback(settings.console_host)
        if url and url.path not in (None, "/"):
            raise ForecueError("The console needs a host name of its own: give --url no path.")
        key = _key(home / "console.key")
        self.accounts, self.attempts = Accounts(database, key, password), Attempts()
        if self.shared and not self.accounts.needs_login:
            raise ForecueError(
                "Other computers could reach this console, so it needs a login. "
                f"Set FORECUE_CONSOLE_PASSWORD to a password of {SHORTEST} characters or more, "
                "or first add an account in a console on this computer alone."
            )
        key += sha256(password.encode(errors="replace")).digest() if password else b""
        self._links = URLSafeSerializer(key, salt="display")

    def user(self, cookie: str) -> User | None:
        """Return who a cookie signs in. It may wait for the database."""
        self.accounts.refresh()
        # Another console, or a restored backup, may have taken the last account away.
        return None if self.shared and not self.accounts.needs_login else self.accounts.user(cookie)

    def knows(self, host: str) -> bool:
        """Whether a Host header is ours. A page that rebinds its name to us sends that name."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if self.origin and name == urlsplit(self.origin).hostname:
            return True
        # Such a page gets no cookie of ours, so behind a login any name of this machine will do.
        return is_loopback(name) or (self.shared and not self.origin)

    def display_link(self, session: str | None, room: str | None) -> str:
        """A room's link shows each of its sessions in turn, so that its screen can stay on."""
        token = self._links.dumps([None, room] if room else [session, None])
        return f"{self.origin or ''}/display/{token}"

    def displayed(self, token: str) -> tuple[str | None, str | None]:
        """Return the session or the room that a link is for, or neither if it is not ours."""
        try:
            session, room = self._links.loads(token)
        except BadData:
            return None, None
        return session, room


def _key(path: Path) -> bytes:
    """Kept in a file, so that a restart signs nobody out."""
    private_folder(path.parent)
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
        if not (key := file.read()):
            file.write(key := secrets.token_hex(32).encode())
    return key
