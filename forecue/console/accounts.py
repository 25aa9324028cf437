"""Named accounts and their logins. Both are in the database, so a login ends there."""

import hmac
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from threading import Lock

import sqlalchemy as sa

from forecue.console import passwords
from forecue.errors import ForecueError
from forecue.store import accounts as stored
from forecue.store.accounts import Account, Login, Role
from forecue.store.database import Database, DatabaseError, sortable
from forecue.store.listings import folded

SIGNED_IN_S = 12 * 3600
LONGEST_NAME = 200
_REREAD_S = 1  # how soon a change that another console made is heeded


@dataclass(frozen=True, slots=True)
class User:
    name: str | None = None  # None where the console has no login
    role: Role = "administrator"
    has_account: bool = False

    @property
    def is_administrator(self) -> bool:
        return self.role == "administrator"

    @property
    def is_rater(self) -> bool:
        return self.role == "rater"


@dataclass(frozen=True, slots=True)
class _Known:
    accounts: Mapping[str, Account]  # by folded name
    logins: Mapping[str, Login]  # by the hash of the cookie


class Accounts:
    """``first_password`` signs in an administrator under any name that has no account."""

    def __init__(self, database: Database, key: bytes, first_password: str | None) -> None:
        self._database, self._key, self._first_password = database, key, first_password
        self._reading, self._read_at = Lock(), 0.0
        self._read()

    @property
    def has_first_password(self) -> bool:
        return self._first_password is not None

    @property
    def needs_login(self) -> bool:
        return self.has_first_password or bool(self._known.accounts)

    def listing(self) -> list[Account]:
        return list(self._known.accounts.values())

    def refresh(self) -> None:
        """While the database is away, what was last read holds, so rooms can show their alarm."""
        if time.monotonic() - self._read_at >= _REREAD_S and self._reading.acquire(blocking=False):
            try:
                with suppress(DatabaseError):
                    self._read()
            finally:
                self._read_at = time.monotonic()
                self._reading.release()

    def user(self, cookie: str) -> User | None:
        if not self.needs_login:
            return User()
        known = self._known
        login = known.logins.get(_hashed(cookie))
        if login is None or login.expires_at <= sortable(datetime.now(UTC)):
            return None
        account = known.accounts.get(folded(login.name))
        if login.password_mark != self._password_mark(account):
            return None
        return User(account.name, account.role, has_account=True) if account else User(login.name)

    def is_password_of(self, name: str, password: str) -> bool:
        account = self._known.accounts.get(folded(name))
        if passwords.matches(password, account.password_hash if account else None):
            return True
        first = None if account else self._first_password
        return first is not None and secrets.compare_digest(_hashed(password), _hashed(first))

    def begin_login(self, name: str) -> str:
        """Return the cookie of a new login. The caller has checked the password."""
        cookie, until = secrets.token_urlsafe(), datetime.now(UTC) + timedelta(seconds=SIGNED_IN_S)
        mark = self._password_mark(self._known.accounts.get(folded(name)))
        with self._changing() as connection:
            stored.add_login(connection, Login(_hashed(cookie), _tidy(name), mark, sortable(until)))
        return cookie

    def end_login(self, cookie: str) -> None:
        with self._changing() as connection:
            stored.end_login(connection, _hashed(cookie))

    def end_logins_of(self, name: str) -> None:
        with self._changing() as connection:
            stored.end_logins_of(connection, name)

    def add(self, name: str, role: Role, password: str) -> None:
        account = Account(_tidy(name), role, passwords.hashed(password))
        with self._changing_accounts() as (connection, accounts):
            if folded(name) in accounts:
                raise ForecueError(f"{account.name} has an account already. Choose another name.")
            stored.save(connection, account)

    def change(self, name: str, role: Role | None = None, password: str | None = None) -> None:
        """A new password ends the account's logins."""
        new_hash = None if password is None else passwords.hashed(password)
        with self._changing_accounts() as (connection, accounts):
            if (old := accounts.get(folded(name))) is None:
                raise ForecueError("That account was removed.")
            stored.save(
                connection, Account(old.name, role or old.role, new_hash or old.password_hash)
            )

    def remove(self, name: str) -> None:
        with self._changing_accounts() as (connection, _):
            stored.remove(connection, name)

    @contextmanager
    def _changing_accounts(self) -> Iterator[tuple[sa.Connection, dict[str, Account]]]:
        with self._changing() as connection:
            yield connection, stored.everyone(connection, hold=True)
            roles = {account.role for account in stored.everyone(connection).values()}
            if "administrator" not in roles and not self.has_first_password:
                raise ForecueError("The console needs an administrator. Add one first.")

    @contextmanager
    def _changing(self) -> Iterator[sa.Connection]:
        with self._database.writing() as connection:
            yield connection
        with self._reading:
            self._read()

    def _read(self) -> None:
        with self._database.reading() as connection:
            logins = {login.cookie_hash: login for login in stored.live_logins(connection)}
            self._known = _Known(stored.everyone(connection), logins)
        self._read_at = time.monotonic()

    def _password_mark(self, account: Account | None) -> str:
        """Keyed, so that the database alone allows no guess at the first password."""
        password = account.password_hash if account else self._first_password or ""
        return hmac.digest(self._key, password.encode(errors="replace"), "sha256").hex()


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise ForecueError(f"A name has 1 to {LONGEST_NAME} printable characters.")
    return name


def _hashed(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
