"""Who may use the console: its password, its signed cookies and links, and failed attempts."""

import os
import secrets
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from ipaddress import ip_address
from pathlib import Path
from threading import Lock
from urllib.parse import urlsplit

from itsdangerous import BadData, URLSafeSerializer, URLSafeTimedSerializer
from pydantic import Field, HttpUrl, SecretStr

from forecue.errors import ForecueError
from forecue.private_files import private_folder
from forecue.settings import Environment

SIGNED_IN_S = 12 * 3600
ATTEMPT_WINDOW_S = 60
ATTEMPTS_PER_ADDRESS = 5
ATTEMPTS_IN_ALL = 30


class ConsoleSettings(Environment):
    console_host: str = "127.0.0.1"
    console_port: int = Field(8765, ge=0, le=65535)
    console_url: HttpUrl | None = None  # what browsers call it, if not its own address
    console_password: SecretStr | None = Field(None, min_length=10)


@dataclass(frozen=True, slots=True)
class Instructor:
    name: str | None = None  # as given at the login, where there is one


class TooManyAttemptsError(ForecueError):
    pass


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class Access:
    """A new password signs everyone out, and ends the links of the room displays."""

    def __init__(self, settings: ConsoleSettings, home: Path) -> None:
        password, url = settings.console_password, settings.console_url
        self._password = _digest(password.get_secret_value()) if password else None
        self.origin = str(url).rstrip("/") if url else None
        self.shared = bool(url) or not is_loopback(settings.console_host)
        if url and url.path not in (None, "/"):
            raise ForecueError("The console needs a host name of its own: give --url no path.")
        if self.shared and not password:
            raise ForecueError(
                "Other computers could reach this console, so it needs a login. "
                "Set FORECUE_CONSOLE_PASSWORD to a password of 10 characters or more."
            )
        key = _key(home / "console.key") + (self._password or b"")
        self._cookies = URLSafeTimedSerializer(key, salt="instructor")
        self._links = URLSafeSerializer(key, salt="display")
        self._failures: deque[tuple[float, str]] = deque()
        self._lock = Lock()

    @property
    def needs_login(self) -> bool:
        return self._password is not None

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

    def sign_in(self, name: str, password: str, address: str) -> str | None:
        """Return the cookie, or ``None`` for a wrong password."""
        with self._lock:
            now = time.monotonic()
            while self._failures and self._failures[0][0] < now - ATTEMPT_WINDOW_S:
                self._failures.popleft()
            own = sum(address == other for _, other in self._failures)
            if own >= ATTEMPTS_PER_ADDRESS or len(self._failures) >= ATTEMPTS_IN_ALL:
                raise TooManyAttemptsError("Too many wrong passwords. Wait a minute.")
            if self._password and secrets.compare_digest(_digest(password), self._password):
                return self._cookies.dumps(name)
            self._failures.append((now, address))
            return None

    def instructor(self, cookie: str) -> Instructor | None:
        if not self.needs_login:
            return Instructor()
        try:
            return Instructor(self._cookies.loads(cookie, max_age=SIGNED_IN_S))
        except BadData:
            return None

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


def _digest(password: str) -> bytes:
    return sha256(password.encode(errors="replace")).digest()


def _key(path: Path) -> bytes:
    """Kept in a file, so that a restart signs nobody out."""
    private_folder(path.parent)
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
        if not (key := file.read()):
            file.write(key := secrets.token_hex(32).encode())
    return key
