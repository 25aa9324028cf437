"""Each fault of the database gives one clear message, and loses nothing that was stored."""

import os
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager

import pytest

from forecue.errors import ForecueError
from forecue.settings import Settings
from forecue.store import database, erasure, listings
from forecue.store.database import DatabaseError
from forecue.store.log import EventLog
from tests import needs
from tests.cli.commands import forecue
from tests.store.databases import shared_postgres
from tests.store.test_database import contents
from tests.store.test_log import run, said, started, write

WRITERS = ["demo", "sessions rerun", "sessions rebuild", "sessions erase a --yes", "retention 9 -y"]


@pytest.fixture
def path():
    """The default database, closed, with one session in it."""
    with EventLog(Settings().database_url) as log:
        write(log, "a", started(), said("a secret word"))
    return Settings().home / "forecue.db"


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


@contextmanager
def files_of_at_most(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def as_a_user(*arguments):
    """Run forecue so that permissions bind it, even where the tests run as root."""
    bound = [] if os.geteuid() else [needs.program("setpriv"), "--bounding-set=-dac_override"]
    command = [*bound, sys.executable, "-m", "forecue", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("command", WRITERS)
def test_a_locked_database_is_named_and_can_still_be_read(path, monkeypatch, command):
    monkeypatch.setattr(database, "LOCK_WAIT_S", 0.05)
    monkeypatch.setattr(database, "TURN_S", 0.01)
    before = contents(f"sqlite:///{path}")
    with locked(path):
        assert "another program keeps it locked" in forecue(*command.split()).refusal
        assert len(forecue("sessions", "list", "--json").json) == 1
    assert contents(f"sqlite:///{path}") == before


def test_a_command_waits_for_the_one_before_it(path, monkeypatch):
    monkeypatch.setattr(database, "TURN_S", 0.01)
    with locked(path) as other:
        threading.Timer(0.3, other.rollback).start()
        assert forecue("sessions", "erase", "a", "--yes").code == 0


def test_ctrl_c_is_heard_while_waiting_for_a_lock(path):
    with EventLog(f"sqlite:///{path}") as log, locked(path):
        begun = time.monotonic()
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            write(log, "a", said())
    assert time.monotonic() - begun < database.LOCK_WAIT_S / 3


@pytest.mark.parametrize(
    ("command", "part", "step"),
    [
        ("demo", listings, "project"),
        ("sessions rebuild", listings, "project"),
        ("sessions erase a --yes", erasure, "_is_pinned"),
    ],
)
def test_ctrl_c_inside_a_transaction_changes_nothing(path, monkeypatch, command, part, step):
    before = contents(f"sqlite:///{path}")
    monkeypatch.setattr(part, step, lambda *_: signal.raise_signal(signal.SIGINT))
    interrupted = forecue(*command.split())
    assert (interrupted.code, interrupted.out) == (130, "")
    assert contents(f"sqlite:///{path}") == before


def test_ctrl_c_during_the_first_migration_leaves_it_to_the_next_command(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("secrets.token_hex", lambda _: signal.raise_signal(signal.SIGINT))
        assert forecue("sessions", "list").code == 130
    assert forecue("sessions", "list", "--json").json == []


def test_a_full_disk_is_named_and_writing_goes_on_once_there_is_room(path):
    with EventLog(f"sqlite:///{path}") as log:
        run(log, "PRAGMA max_page_count = 1")  # SQLite takes this as the pages that it has
        with pytest.raises(DatabaseError, match="the disk is full"):
            write(log, "a", *[said("x" * 9000)] * 9)
        run(log, "PRAGMA max_page_count = 100000")
        write(log, "a", said("after"))
        assert len(log.read("a", check=True).events) == 3


def test_a_disk_that_fills_during_a_commit_keeps_what_came_before(path):
    before = contents(f"sqlite:///{path}")
    with files_of_at_most(40_000):
        assert "space left" in forecue("demo").refusal
    assert contents(f"sqlite:///{path}") == before


def test_a_disk_that_fills_while_the_file_is_rewritten_leaves_that_to_prune(path):
    with EventLog(f"sqlite:///{path}") as log:
        write(log, "b", started(), *[said("x" * 9000)] * 99)
    with files_of_at_most(300_000):
        refusal = forecue("sessions", "erase", "a", "--yes").refusal
    assert "may still be in the file's bytes" in refusal
    assert forecue("prune").code == 0
    assert b"a secret word" not in path.read_bytes()
    with EventLog(f"sqlite:///{path}") as log:
        assert len(log.read("b", check=True).events) == 100


@pytest.mark.parametrize("protected", ["file", "folder"])
def test_a_read_only_database_can_be_read_and_is_left_as_it_was(path, protected):
    (path if protected == "file" else path.parent).chmod(0o500)
    before = path.read_bytes()
    assert "anaphylaxis" in as_a_user("sessions", "list").stdout
    [refusal] = as_a_user("sessions", "erase", "a", "--yes").stderr.splitlines()
    assert f"{path} cannot be used: it is read-only" in refusal
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == {path: before}


def test_a_read_only_postgresql_is_named():
    url = shared_postgres().new_database()
    EventLog(url).database.close()
    read_only = f"{url}%20-cdefault_transaction_read_only%3Don"  # one more of the URL's options
    with EventLog(read_only) as log, pytest.raises(DatabaseError, match="it is read-only"):
        write(log, "a", said())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xa5" * (len(data) - 4096),
        lambda data: bytes(100) + data[100:],
        lambda data: data.replace(b"a secret word", b"a secret \xff\xff\xff\xff"),
    ],
)
def test_a_damaged_file_is_named_without_quoting_it_and_is_left_as_it_was(path, damage):
    path.write_bytes(damaged := damage(path.read_bytes()))
    refusal = forecue("sessions", "verify", "a").refusal
    assert "is damaged" in refusal
    assert "secret" not in refusal
    assert path.read_bytes() == damaged


def test_a_damaged_list_of_sessions_says_how_to_mend_it(path):
    with EventLog(f"sqlite:///{path}") as log:
        run(log, "UPDATE listings SET learners = '['")
    assert "sessions rebuild" in forecue("sessions", "list").refusal
    forecue("sessions", "rebuild")
    assert forecue("sessions", "list").code == 0


def test_another_program_s_database_is_left_as_it_was(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "diary.db")) as connection:
        connection.execute("CREATE TABLE events (day)")
    before = path.read_bytes()
    with pytest.raises(ForecueError, match="another program"):
        EventLog(f"sqlite:///{path}")
    assert path.read_bytes() == before
