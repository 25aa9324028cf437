"""Opens a SQLite or PostgreSQL database, and brings its tables up to this release."""

import json
import os
import re
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from forecue.errors import ForecueError
from forecue.private_files import private_folder
from forecue.store import faults
from forecue.store.tables import REVISION

MIGRATIONS = Path(__file__).parent / "migrations"
LOCK_WAIT_S = 30
TURN_S = 1
IDLE_MS = 5000
# The first @ ends a password, so its rest would be taken for the host and shown in messages.
_BARE_AT = re.compile(r"postgres[\w+]*://[^:/]*:[^@]*@(?:[^?]*|[^=]*)@")
_MIGRATION_LOCK = 0x666F7265637565  # "forecue"
_SQLITE_SETTINGS = "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON"
# A server that stops answering must become an error, so that its caller can try again.
_POSTGRES_LIMITS = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "15000",
}


class DatabaseError(ForecueError):
    """The database cannot be reached, read or written. Trying again may help."""


class ConflictError(ForecueError):
    """Another writer appended to a session first. Load it again before going on."""

    def __init__(self) -> None:
        super().__init__("Another process wrote to this session first.")


class Database:
    def __init__(self, url: str) -> None:
        if _BARE_AT.match(url):
            raise ForecueError(
                "In the database's URL, write an @ in the password as %40. Check FORECUE_DATABASE."
            )
        try:
            self._engine = _create_engine(sa.make_url(url))
        except (ArgumentError, ValueError):
            raise ForecueError(
                "The database must be a URL such as sqlite:///sessions.db or "
                "postgresql://user@host/forecue. Check FORECUE_DATABASE."
            ) from None
        except OSError as error:
            raise DatabaseError(f"Cannot create {error.filename}: {error.strerror}.") from None
        given = sa.make_url(url)
        url_shown = given.set(query={}).render_as_string(hide_password=True)
        self.name = (given.database if self.is_sqlite else None) or url_shown
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @property
    def is_sqlite(self) -> bool:
        return self._engine.dialect.name == "sqlite"

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Yield a connection that sees the database as it was at one moment."""
        with self._explained(), self._connect("BEGIN", "PRAGMA schema_version") as connection:
            if not self.is_sqlite:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self, *, slow: bool = False) -> Iterator[sa.Connection]:
        """Yield a transaction that is on disk once the block ends, or leaves no trace."""
        with self._explained(), self._connect("BEGIN IMMEDIATE") as connection:
            # A writer that freezes here must not keep its sessions from the next.
            if not (self.is_sqlite or slow):
                limit = f"SET LOCAL idle_in_transaction_session_timeout = {IDLE_MS}"
                connection.exec_driver_sql(limit)
            yield connection
            connection.commit()

    def rewrite_file(self) -> None:
        """Leave nothing deleted in a SQLite file or its write-ahead log. Writers wait meanwhile."""
        # `secure_delete` is not enough: rows that moved between pages leave copies behind.
        with self._explained(), self._connect("VACUUM") as connection:
            deadline = time.monotonic() + LOCK_WAIT_S
            while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
                if time.monotonic() > deadline:
                    raise DatabaseError(f"Another program is still reading {self.name}. Close it.")
                time.sleep(0.2)  # writers get their turn

    def close(self) -> None:
        self._engine.dispose()

    def _connect(self, *on_sqlite: str) -> sa.Connection:
        """Wait for SQLite's locks in short turns, since Ctrl-C is not heard during its own wait."""
        deadline = time.monotonic() + LOCK_WAIT_S
        while True:
            try:
                with ExitStack() as unless_begun:
                    connection = unless_begun.enter_context(self._engine.connect())
                    for statement in on_sqlite if self.is_sqlite else ():
                        connection.exec_driver_sql(statement).close()
                    unless_begun.pop_all()
                    return connection
            except DBAPIError as error:
                if not faults.is_locked(error) or time.monotonic() > deadline:
                    raise
            time.sleep(0.05)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise ConflictError from None
        except DBAPIError as error:
            cause = faults.explain(error)
            raise DatabaseError(f"The database {self.name} cannot be used: {cause}") from None

    def _migrate(self) -> None:
        with self.reading() as connection:
            found = _revision(connection)
            if found == REVISION:
                return
            if found is None and sa.inspect(connection).has_table("events"):
                raise ForecueError(
                    f"The database {self.name} holds another program's tables. Name one for "
                    "forecue alone. Nothing was changed."
                )
        from alembic import command, config, script  # slow to import, and rarely needed

        setup = config.Config()
        setup.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {each.revision for each in script.ScriptDirectory(MIGRATIONS).walk_revisions()}
        if found is not None and found not in known:
            raise ForecueError(
                f"The database {self.name} was written by a newer release of forecue (its format "
                f"is {found}; this one reads up to {REVISION}). Upgrade forecue. "
                "Nothing was changed."
            )
        with self._explained():
            self._connect("PRAGMA journal_mode = WAL").close()
        with self.writing(slow=True) as connection:
            if not self.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            setup.attributes["connection"] = connection
            command.upgrade(setup, "head")


def insert(
    connection: sa.Connection,
    table: sa.Table,
    rows: Sequence[Mapping[str, object]],
    on_conflict: str = "",
) -> None:
    """Insert rows that all have the same keys. PostgreSQL gets them in one round trip."""
    if not rows:
        return
    sqlite = connection.dialect.name == "sqlite"
    statement = _insertion(table.name, tuple(rows[0]), on_conflict, sqlite)
    connection.execute(statement, rows if sqlite else {"rows": json.dumps(rows)})


def among(
    connection: sa.Connection, column: sa.ColumnElement[Any], values: Collection[str | int]
) -> sa.ColumnElement[bool]:
    """Like ``IN``, with one parameter however many values there are."""
    if connection.dialect.name == "sqlite":
        listed = sa.func.json_each(json.dumps(list(values))).table_valued("value")
        return column.in_(sa.select(listed.c.value))
    return column == sa.any_(sa.literal(list(values), sa.ARRAY(column.type)))


def sortable(moment: datetime) -> str:
    """Return a time as it is stored, in which form both databases order it alike."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def storable(text: str) -> str:
    """Return text without what PostgreSQL or UTF-8 cannot hold."""
    return text.replace("\0", "").encode(errors="replace").decode()


@cache
def _insertion(table: str, names: tuple[str, ...], on_conflict: str, sqlite: bool) -> sa.TextClause:
    columns = ", ".join(names)
    source = (
        f"VALUES ({', '.join(f':{name}' for name in names)})"
        if sqlite
        else f"SELECT {columns} FROM json_populate_recordset(NULL::{table}, CAST(:rows AS json))"
    )
    clause = on_conflict and f"ON CONFLICT {on_conflict}"
    return sa.text(f"INSERT INTO {table} ({columns}) {source} {clause}")


def _create_engine(url: sa.URL) -> sa.Engine:
    if url.get_backend_name() in ("postgresql", "postgres"):
        url = url.set(drivername="postgresql+psycopg", query={**_POSTGRES_LIMITS, **url.query})
        return sa.create_engine(url, hide_parameters=True, client_encoding="utf8")
    if url.get_backend_name() != "sqlite":
        raise ValueError(url.get_backend_name())
    if url.database not in (None, "", ":memory:"):
        path = Path(str(url.database)).expanduser()
        url = url.set(database=str(path))
        if not path.exists():  # it will hold what people said, so it is its owner's alone
            private_folder(path.parent)
            path.touch(mode=0o600)
        elif _is_archived(path):
            url = url.set(database=path.resolve().as_uri(), query={"uri": "true", "immutable": "1"})
    # The driver's own transactions leave reads and DDL out, so `Database` begins them itself.
    options = {"timeout": TURN_S, "isolation_level": None}
    engine = sa.create_engine(url, connect_args=options, hide_parameters=True)
    sa.event.listen(engine, "connect", lambda raw, _: raw.executescript(_SQLITE_SETTINGS))
    return engine


def _is_archived(path: Path) -> bool:
    """SQLite cannot otherwise read a read-only copy, since it may put no journal beside it."""
    writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return not writable and not Path(f"{path}-wal").exists()


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision
