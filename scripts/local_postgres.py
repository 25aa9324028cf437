"""One private PostgreSQL server, reached through a socket in a folder that only its owner reads."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import psycopg

from scripts.local_kafka import START_S, StartError, tethered


def programs() -> Path | None:
    """Return the folder of the server's programs. Debian keeps it off the PATH."""
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in installed), default=None)


class LocalPostgres:
    """A server with the default durability, whose data lasts as long as the ``with`` block."""

    def __init__(self) -> None:
        folder = programs()
        if folder is None:
            raise StartError("PostgreSQL is not installed: there is no initdb.")
        self._programs = folder
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pg-")))
            stack.callback(self.crash)
            options = "--username=forecue", "--auth=trust", "--encoding=UTF8", "--no-locale"
            if self._launch("initdb", *options, "--no-sync").wait():
                raise self._failure()
            self.start()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def new_database(self) -> str:
        """Return the URL of an empty schema. Whole databases would make each recovery slow."""
        name = f"db{uuid4().hex[:12]}"
        with psycopg.connect(self._url, autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self._url}&options=-csearch_path%3D{name}"

    def start(self) -> None:
        self._process = self._launch("postgres", "-k", str(self._folder), "-h", "")
        deadline = time.monotonic() + START_S
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                psycopg.connect(self._url).close()
                return
            except psycopg.OperationalError:
                time.sleep(0.1)
        raise self._failure()

    def crash(self) -> None:
        """Stop at once, with no checkpoint. The next start recovers from the write-ahead log."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()

    @property
    def _url(self) -> str:
        return f"postgresql://forecue@/postgres?host={self._folder}&port=5432"

    def _launch(self, program: str, *arguments: str) -> subprocess.Popen[bytes]:
        user: dict[str, Any] = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            user = {"user": "nobody", "extra_groups": []}
            shutil.chown(self._folder, "nobody")
        with (self._folder / "log").open("ab") as log:
            return subprocess.Popen(
                tethered([str(self._programs / program), "-D", "data", *arguments], "QUIT"),
                cwd=self._folder,
                env={**os.environ, "PGPORT": "5432"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **user,
            )

    def _failure(self) -> StartError:
        log = (self._folder / "log").read_text(errors="replace")
        return StartError(f"PostgreSQL did not start:\n{log[-2000:]}")
