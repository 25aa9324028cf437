"""Says what a database's error means to its user, and what to do about it."""

import sqlite3

from sqlalchemy.exc import DBAPIError

_FULL = "the disk is full. What was stored before is safe. Free some space and try again."
_READ_ONLY = "it is read-only. Make it writable, or name another with --database."
_DAMAGED = "it is damaged. Keep a copy of it, and restore a backup."
_LOCKED = "another program keeps it locked. Close that program and try again."

# By SQLite's primary result code, or PostgreSQL's SQLSTATE.
_CAUSES: dict[int | str | None, str] = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_NOTADB: "it is not a SQLite file, or it is damaged. Check FORECUE_DATABASE.",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check its path, and who may read and write it.",
    sqlite3.SQLITE_IOERR: "the disk refused a read or a write. Check that it has space left.",
    "53100": _FULL,
    "25006": _READ_ONLY,
    "XX001": _DAMAGED,
    "55P03": _LOCKED,
}


def is_locked(error: DBAPIError) -> bool:
    return _code(error) == sqlite3.SQLITE_BUSY


def explain(error: DBAPIError) -> str:
    # Only the first line: the rest can quote the statement, and so what was said.
    message = str(error.orig).strip().partition("\n")[0].rstrip(".")
    if message.startswith("Could not decode to UTF-8"):  # which goes on to quote the row
        return _DAMAGED
    return _CAUSES.get(_code(error), f"{message}.")


def _code(error: DBAPIError) -> int | str | None:
    extended: int | None = getattr(error.orig, "sqlite_errorcode", None)
    return extended & 0xFF if extended else getattr(error.orig, "sqlstate", None)
