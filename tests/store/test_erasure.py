import json
import random
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from forecue.errors import ForecueError
from forecue.procedure.events import SessionEnded
from forecue.records.events import HealthEvent, Merge
from forecue.store import database, erasure, outbox, patients, tables, tombstones
from forecue.store.database import ConflictError
from forecue.store.log import ERASED, EventLog
from forecue.store.outbox import OutboxMessage
from forecue.store.rows import Head, Record
from forecue.store.tombstones import ErasedError
from tests.store.test_charts import about
from tests.store.test_database import contents
from tests.store.test_listings import attended
from tests.store.test_log import NOON, run, said, started, write

# A new table is erased by one of the first, or is shown to hold nothing personal and named here.
ERASED_BY = {"session", "patient", "digest"}
IMPERSONAL = {"alembic_version", "installation", "erased_session_ids", "erased_patient_hashes"}
OF_THE_STAFF = {"accounts", "logins", "erasures"}
HOLD_OPEN = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
print(connection.execute("SELECT count(*) FROM events").fetchall(), flush=True)
input()
"""


def bytes_under(folder):
    """Read by another process, since closing a file here would drop this one's locks on it."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout


def letter(session, event):
    return OutboxMessage(0, session, json.dumps({"event": event.model_dump(mode="json")}))


def test_every_table_is_reached_by_erasure_or_holds_nothing_personal(log, url):
    declared = erasure.declared_tables()
    assert {table.name for table in declared} | {"alembic_version"} == set(contents(url))
    assert {
        t.name for t in declared if ERASED_BY.isdisjoint(t.c.keys())
    } <= IMPERSONAL | OF_THE_STAFF


def test_erasing_a_session_leaves_every_table_as_if_it_had_never_been(log, url):
    def also(connection):
        outbox.add(connection, [OutboxMessage(0, "gone", "{}")])
        connection.execute(tables.live_rooms.insert().values(session="gone", lane=0))

    write(log, "kept", attended("Learner A", scenario="bradycardia"), said(), *about("p"))
    before = contents(url)
    write(log, "gone", attended("Learner A", "Learner B"), said(), *about("p"), also=also)
    assert erasure.erase_sessions(log.database, ["gone", "unknown"], "Ann") == ["gone"]
    erasure.overwrite(log.database)
    after = contents(url)
    assert [row[2:] for row in after["erasures"]] == [("Ann", "session erased", "gone")]
    assert after | {"erasures": []} == before | {"erased_session_ids": [("gone",)]}


def test_a_scenario_stays_while_any_session_pins_it_and_is_stored_again_after(log, url):
    for session in "ab":
        write(log, session, started())
    run(log, "DELETE FROM listings")
    with EventLog(url) as other:
        erasure.erase_sessions(other.database, ["a"], "Ann")
        assert other.read("b", check=True).events == [started()]
        erasure.erase_sessions(other.database, ["b"], "Ann")
        assert contents(url)["scenarios"] == []
        write(log, "c", started())
        assert other.read("c", check=True).events == [started()]


def test_a_damaged_session_can_be_erased(log, url):
    write(log, "a", started(), said())
    run(log, "UPDATE events SET body = 'nonsense'")
    assert erasure.erase_sessions(log.database, ["a"], "Ann") == ["a"]
    assert contents(url)["events"] == []


def test_an_erased_session_can_be_neither_read_nor_written_nor_started_again(log, url):
    head = write(log, "a", started())
    erasure.erase_sessions(log.database, ["a"], "Ann")
    assert log.heads(["a", "b"]) == {"a": ERASED, "b": Head()}
    for attempt in (log.read, log.find):
        with pytest.raises(ErasedError, match="Session a was erased") as caught:
            attempt("a")
        assert not isinstance(caught.value, ConflictError)  # which a worker would try for ever
    for known in (head, Head(), ERASED):
        records = [Record("a", known.length, said()), Record("b", 0, said())]
        with pytest.raises(ErasedError) as caught:
            log.append(records, {"a": known, "b": Head()})
        assert isinstance(caught.value, ConflictError)
        assert caught.value.sessions == {"a"}
    assert contents(url)["events"] == []


def test_writers_that_race_with_an_erasure_leave_nothing_behind(log, url):
    def talk(writer, session, begun):
        while True:
            try:
                write(writer, session, said(), *about("p"))
            except ErasedError:
                return
            begun.set()

    with EventLog(url) as writer, ThreadPoolExecutor(1) as pool:
        for session in "abcde":
            talking = pool.submit(talk, writer, session, begun := threading.Event())
            assert begun.wait(30)
            erasure.erase_sessions(log.database, [session], "Ann")
            talking.result()
    assert [contents(url)[table] for table in ("events", "heads", "chart_entries")] == [[]] * 3


def test_an_erased_patient_leaves_sessions_whole_but_for_the_details(log, url):
    events = [HealthEvent(id_, "ICD10:I50", "diagnosis", NOON) for id_ in ("MRN-1", "MRN-2", "q")]
    patients.add(log.database, [*events, Merge("MRN-1", "MRN-2")])
    chart, risk = about("MRN-2")
    write(log, "a", started(), chart, risk, also=lambda c: outbox.add(c, [letter("a", risk)]))
    write(log, "b", *about("q"))
    assert erasure.erase_patient(log.database, "MRN-1", "Ann") == ["a"]
    # The session goes on, and its writer still has the patient in memory.
    write(log, "a", risk, also=lambda c: outbox.add(c, [letter("a", risk)]))

    blank = risk.model_copy(update={"risk": None})
    left = [chart.model_copy(update={"chart": None, "allergies": ()}), blank, blank]
    assert log.read("a", check=True).events[1:] == left
    assert list(outbox.pending(log.database, [0], ["a"]).values()) == [letter("a", blank)] * 2
    assert log.read("b").events == about("q")
    assert patients.add(log.database, events).erased == 2
    assert "MRN" not in str(contents(url))
    with log.database.writing() as connection:
        assert tombstones.lift_patient(connection, "MRN-1")
        assert tombstones.erased_patients(connection, ["MRN-1", "MRN-2", "q"]) == set()


def test_a_session_s_age_is_that_of_its_start_or_else_of_its_first_input(log):
    write(log, "old", started(), SessionEnded(time_s=1))
    write(log, "unstarted", said())
    soon = datetime.now(UTC) + timedelta(minutes=1)
    found = [erasure.begun_before(log.database, at) for at in (NOON, NOON + timedelta(1), soon)]
    assert found == [[], ["old"], ["old", "unstarted"]]


def test_no_byte_of_an_erased_session_stays_while_another_process_has_the_file_open(tmp_path):
    # Rooms that talk at once share pages, where `secure_delete` alone leaves copies of rows.
    rng, names = random.Random(0), [f"Learner {letter * 9}" for letter in "abcdefgh"]
    with EventLog(f"sqlite:///{tmp_path / 's.db'}") as log:
        heads = {name[-1]: write(log, name[-1], attended(name, title=name)) for name in names}
        for _ in range(300):
            texts = {name[-1]: name + "." * rng.randrange(300) for name in names}
            records = [Record(id_, heads[id_].length, said(text)) for id_, text in texts.items()]
            heads = log.append(records, heads)
        command = sys.executable, "-c", HOLD_OPEN, tmp_path / "s.db"
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
            other.stdout.readline()
            for name in names[:-1]:
                assert name[-9:].encode() in bytes_under(tmp_path)
                erasure.erase_sessions(log.database, [name[-1]], "Ann")
                erasure.overwrite(log.database)
                assert name[-9:].encode() not in bytes_under(tmp_path)
            other.communicate(b"\n")
        assert len(log.read("h", check=True).events) == 301


def test_an_erasure_that_a_reader_holds_up_says_so_and_is_finished_later(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_S", 0)
    monkeypatch.setattr(database, "TURN_S", 0.01)
    with EventLog(f"sqlite:///{tmp_path / 's.db'}") as log:
        write(log, "a", said("a secret word"))
        with closing(sqlite3.connect(tmp_path / "s.db")) as reader:
            reader.executescript("BEGIN; SELECT * FROM events")
            erasure.erase_sessions(log.database, ["a"], "Ann")
            with pytest.raises(ForecueError, match=r"still reading .* `forecue prune`"):
                erasure.overwrite(log.database)
        assert b"a secret word" in bytes_under(tmp_path)
        erasure.overwrite(log.database)
        assert b"a secret word" not in bytes_under(tmp_path)
