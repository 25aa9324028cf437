"""The console's accounts, and who is signed in. Neither a password nor a cookie is stored."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import sqlalchemy as sa

from forecue.store.database import insert, sortable
from forecue.store.listings import folded
from forecue.store.tables import metadata

Role = Literal["administrator", "instructor", "rater"]

accounts = sa.Table(
    "accounts",
    metadata,
    sa.Column("folded", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("role", sa.String(20), nullable=False),
    sa.Column("password_hash", sa.Text, nullable=False),
)

logins = sa.Table(
    "logins",
    metadata,
    sa.Column("cookie_hash", sa.String(64), primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("password_mark", sa.String(64), nullable=False),
    sa.Column("expires_at", sa.String(32), nullable=False),
    sa.Column("folded", sa.Text, nullable=False),
)


class Account(NamedTuple):
    name: str
    role: Role
    password_hash: str


class Login(NamedTuple):
    cookie_hash: str
    name: str
    password_mark: str  # of the password that it was made with, so that a new one ends it
    expires_at: str  # ISO 8601 in UTC


def everyone(connection: sa.Connection, *, hold: bool = False) -> dict[str, Account]:
    """Return the accounts by their folded names. ``hold`` keeps other writers waiting."""
    if hold and connection.dialect.name == "postgresql":  # SQLite has one writer at a time
        connection.exec_driver_sql("LOCK TABLE accounts IN EXCLUSIVE MODE")
    rows = connection.execute(accounts.select().order_by(accounts.c.folded))
    return {key: Account(*account) for key, *account in rows}


def save(connection: sa.Connection, account: Account) -> None:
    update = "(folded) DO UPDATE SET role = excluded.role, password_hash = excluded.password_hash"
    insert(connection, accounts, [{"folded": folded(account.name), **account._asdict()}], update)


def remove(connection: sa.Connection, name: str) -> None:
    connection.execute(accounts.delete().filter_by(folded=folded(name)))
    end_logins_of(connection, name)


def live_logins(connection: sa.Connection) -> Sequence[Login]:
    query = sa.select(*(logins.c[name] for name in Login._fields))
    return [Login(*row) for row in connection.execute(query.where(~_expired()))]


def add_login(connection: sa.Connection, login: Login) -> None:
    connection.execute(logins.delete().where(_expired()))
    insert(connection, logins, [{"folded": folded(login.name), **login._asdict()}])


def end_login(connection: sa.Connection, cookie_hash: str) -> None:
    connection.execute(logins.delete().filter_by(cookie_hash=cookie_hash))


def end_logins_of(connection: sa.Connection, name: str) -> None:
    connection.execute(logins.delete().filter_by(folded=folded(name)))


def _expired() -> sa.ColumnElement[bool]:
    return logins.c.expires_at <= sortable(datetime.now(UTC))
