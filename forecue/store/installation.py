"""The few values that belong to a whole database, and so to every process that opens it."""

from typing import Any, Literal

import sqlalchemy as sa

from forecue.store.database import insert
from forecue.store.tables import installation

Name = Literal["secret", "retention_days", "overwrite_due"]


def read(connection: sa.Connection, name: Name) -> str | None:
    value: str | None = connection.scalar(_value(name))
    return value


def write(connection: sa.Connection, name: Name, value: str | None) -> None:
    """Set a value, or remove it with ``None``."""
    if value is None:
        connection.execute(installation.delete().where(installation.c.name == name))
    else:
        row = {"name": name, "value": value}
        insert(connection, installation, [row], "(name) DO UPDATE SET value = excluded.value")


def secret(connection: sa.Connection) -> bytes:
    """Return the random key that this database was made with."""
    return bytes.fromhex(connection.execute(_value("secret")).scalar_one())


def _value(name: Name) -> sa.Select[Any]:
    return sa.select(installation.c.value).where(installation.c.name == name)
