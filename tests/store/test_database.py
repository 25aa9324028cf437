import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic import command, config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from forecue.errors import ForecueError
from forecue.procedure.events import Options
from forecue.store import database, erasure, outbox, tables
from forecue.store.database import MIGRATIONS, Database, DatabaseError
from forecue.store.listings import Search
from forecue.store.log import EventLog
from tests.store.databases import shared_postgres
from tests.store.test_log import run, said, started, write

OPEN_WHEN_TOLD = """
import sys, alembic.command, psycopg
from forecue.store.log import EventLog
print(flush=True)
input()
with EventLog(sys.argv[1]) as log:
    assert log.sessions() == []
"""


def contents(url):
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    found = sa.MetaData()
    with engine.connect() as connection:
        found.reflect(connection)
        rows = {name: connection.execute(t.select()).all() for name, t in found.tables.items()}
    engine.dispose()
    return rows


def test_the_migrations_build_exactly_the_declared_tables(log):
    assert erasure.declared_tables()
    with log.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True})
        assert compare_metadata(context, tables.metadata) == []
        assert context.get_current_revision() == tables.REVISION


def test_a_database_of_the_first_format_is_upgraded_with_its_sessions(url):
    start = started(title="Épreuve  Two").model_copy(update={"options": Options(mode="exam")})
    with EventLog(url) as log:
        write(log, "a", start, said())
        listed, rows = log.sessions(), contents(url)
        for table in rows:
            run(log, f"DROP TABLE {table}")
        with log.database.writing() as connection:
            setup = config.Config(attributes={"connection": connection})
            setup.set_main_option("script_location", str(MIGRATIONS))
            command.upgrade(setup, "0001")
            first = sa.MetaData()
            first.reflect(connection, only=["events", "heads", "scenarios", "listings"])
            for name, table in first.tables.items():
                kept = [{c.name: row._mapping[c.name] for c in table.c} for row in rows[name]]
                connection.execute(table.insert(), kept)
    with EventLog(url) as log:
        assert log.read("a", check=True).events == [start, said()]
        assert log.search(Search(text="épreuve two")).listings == listed
        assert contents(url)["listings"] == rows["listings"]
        assert outbox.counts(log.database, [0]) == {}


def test_a_newer_release_s_database_is_refused_and_keeps_its_rows(url):
    with EventLog(url) as log:
        write(log, "a", started())
        run(log, "UPDATE alembic_version SET version_num = '9999'")
    before = contents(url)
    with pytest.raises(ForecueError, match="newer release"):
        EventLog(url)
    assert contents(url) == before


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_a_newer_release_s_file_is_left_byte_for_byte(tmp_path, journal):
    path = tmp_path / "new.db"
    with EventLog(f"sqlite:///{path}") as log:
        run(log, "UPDATE alembic_version SET version_num = '9999'")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA journal_mode = {journal}")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(ForecueError, match="Nothing was changed"):
        Database(f"sqlite:///{path}")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_processes_that_create_the_database_at_once_all_open_it(url):
    command = sys.executable, "-c", OPEN_WHEN_TOLD, url
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    processes = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        os.write(process.stdin.fileno(), b"\n")
    assert [(p.communicate()[1], p.returncode) for p in processes] == [(b"", 0)] * 3
    assert contents(url)["alembic_version"] == [(tables.REVISION,)]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_new_database_and_its_journal_are_for_their_owner_alone(tmp_path):
    folder = tmp_path / "data"
    with EventLog(f"sqlite:///{folder / 's.db'}") as log:
        write(log, "a", said())
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}
    assert modes == dict.fromkeys(["s.db", "s.db-wal", "s.db-shm"], 0o600)
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


@pytest.mark.parametrize(
    "wrong", ["sessions.db", "mysql://me:secret@db/x", "postgresql://h:port/x"]
)
def test_a_url_that_is_not_one_is_explained_without_quoting_it(wrong):
    with pytest.raises(ForecueError, match="must be a URL") as caught:
        Database(wrong)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("password", ["a@/secret", "a@localhost/secret"])
def test_a_password_with_a_bare_at_sign_is_refused_without_quoting_its_end(tmp_path, password):
    with pytest.raises(ForecueError, match="%40") as caught:
        Database(f"postgresql://me:{password}@/forecue?host={tmp_path}")
    assert "secret" not in str(caught.value)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("notes " * 100)
    with pytest.raises(DatabaseError, match=r"notes\.txt cannot be used"):
        Database(f"sqlite:///{path}")
    assert path.read_text() == "notes " * 100


def test_an_absent_server_is_named_without_its_password(tmp_path):
    with pytest.raises(DatabaseError, match="cannot be used") as caught:
        Database(f"postgresql://me:secret@/forecue?host={tmp_path}&password=secret")
    assert "secret" not in str(caught.value)


def test_a_commit_survives_a_crash_of_postgresql_and_the_log_reconnects():
    server = shared_postgres()
    with EventLog(server.new_database()) as log:
        write(log, "a", said("before"))
        server.crash()
        try:
            with pytest.raises(DatabaseError):
                write(log, "a", said("during"))
        finally:
            server.start()
        write(log, "a", said("after"))
        assert [event.text for event in log.read("a", check=True).events] == ["before", "after"]


def test_postgresql_cuts_off_a_writer_that_freezes_so_that_the_next_can_append(monkeypatch):
    monkeypatch.setattr(database, "IDLE_MS", 1000)
    url = shared_postgres().new_database()
    with EventLog(url) as frozen, EventLog(url) as successor:
        with pytest.raises(DatabaseError):
            write(frozen, "a", said("frozen"), also=lambda _: write(successor, "a", said("next")))
        assert frozen.read("a", check=True).events == [said("next")]
