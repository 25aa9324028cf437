"""How passwords are stored, and how often one may be guessed."""

import secrets
import time
import unicodedata
from collections import deque
from collections.abc import Callable
from hashlib import scrypt
from threading import Lock

from forecue.errors import ForecueError

SHORTEST = 10
ATTEMPT_WINDOW_S = 60
ATTEMPTS_PER_ADDRESS = 5
ATTEMPTS_IN_ALL = 30


class TooManyAttemptsError(ForecueError):
    pass


def hashed(password: str) -> str:
    if len(password) < SHORTEST:
        raise ForecueError(f"A password needs {SHORTEST} characters or more.")
    return _hashed(password, secrets.token_hex(16))


def matches(password: str, stored: str | None) -> bool:
    """It takes as long without a stored hash, so that time does not tell who has an account."""
    salt = stored.split("$")[1] if stored else ""
    return secrets.compare_digest(_hashed(password, salt), stored or "")


class Attempts:
    """Limits wrong passwords, from each address and in all."""

    def __init__(self) -> None:
        self._failures: deque[tuple[float, str]] = deque()
        self._lock = Lock()

    def make(self, address: str, is_right: Callable[[], bool]) -> bool:
        with self._lock:  # one at a time, which also leaves the rooms their processor
            now = time.monotonic()
            while self._failures and self._failures[0][0] < now - ATTEMPT_WINDOW_S:
                self._failures.popleft()
            own = sum(address == other for _, other in self._failures)
            if own >= ATTEMPTS_PER_ADDRESS or len(self._failures) >= ATTEMPTS_IN_ALL:
                raise TooManyAttemptsError("Too many wrong passwords. Wait a minute.")
            if not (right := is_right()):
                self._failures.append((now, address))
            return right


def _hashed(password: str, salt: str) -> str:
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")  # keyboards differ
    return f"scrypt${salt}${scrypt(typed, salt=salt.encode(), n=2**14, r=8, p=5).hex()}"
