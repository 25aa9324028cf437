import sqlite3
from contextlib import closing

import pytest

from forecue.cli.demo import DEMO
from forecue.procedure.events import AdvisoryIssued
from forecue.store.log import EventLog
from forecue.store.rows import Head, Record
from tests.cli.commands import forecue


@pytest.fixture
def database(tmp_path):
    return tmp_path / "home" / "forecue.db"


def replayed():
    return forecue("replay", DEMO, "-s", "bradycardia", "--guideline", "erc", "--json").json


@pytest.fixture
def session():
    return replayed()


def execute(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        assert connection.execute(statement).rowcount > 0


def test_sessions_are_listed_newest_first_and_found_by_a_prefix(session):
    newer = replayed()
    listed = forecue("sessions", "list", "--json").json
    assert [each["session"] for each in listed] == [newer["session"], session["session"]]
    assert session["session"] in forecue("sessions", "list").out
    assert forecue("sessions", "show", session["session"][:10], "--json").json == session
    assert forecue("sessions", "show", "--json").json == newer
    assert "no session 'zz'" in forecue("sessions", "show", "zz").refusal


def test_the_list_can_be_dropped_and_rebuilt(session, database):
    listed = forecue("sessions", "list", "--json").json
    execute(database, "DELETE FROM listings")
    assert forecue("sessions", "rebuild").code == 0
    assert forecue("sessions", "list", "--json").json == listed


def test_verify_derives_a_stored_session_again(session):
    verified = forecue("sessions", "verify", session["session"], "--json").json
    assert verified["ok"]
    assert verified["rederived"]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET body = replace(body, 'Still VF', 'Still PEA') WHERE body LIKE '%Still%'",
        "UPDATE events SET body = replace(body, '1 mg', '9 mg') WHERE type = 'advisory_issued'",
        "UPDATE events SET body = 'nonsense' WHERE sequence = 7",
        "DELETE FROM events WHERE sequence = 20",
        "DELETE FROM events WHERE type = 'session_ended'",
        "UPDATE scenarios SET body = replace(body, 'atropine', 'atropina')",
    ],
)
def test_verify_fails_on_a_session_that_was_tampered_with(session, database, statement):
    execute(database, statement)
    assert "session" in forecue("sessions", "verify", session["session"]).refusal.lower()


def test_verify_fails_on_forged_advice_even_with_a_sound_hash_chain(session, database):
    with EventLog(f"sqlite:///{database}") as log:
        events = log.read(session["session"]).events
        at = next(i for i, event in enumerate(events) if isinstance(event, AdvisoryIssued))
        events[at] = events[at].model_copy(update={"time_s": 1})
        log.append([Record("forged", i, e) for i, e in enumerate(events)], {"forged": Head()})
    refusal = forecue("sessions", "verify", "forged").refusal
    assert f"Event {at} of session forged does not follow" in refusal


def test_rerun_makes_a_new_session_and_leaves_the_old_one(session):
    same = forecue("sessions", "rerun", session["session"], "--json").json
    assert same["session"] != session["session"]
    assert (same["actions"], same["advisories"]) == (session["actions"], session["advisories"])

    other = forecue("sessions", "rerun", session["session"], "--guideline", "aha", "--json").json
    assert other["advisories"][0]["text"] == "Prepare atropine 1 mg IV"
    assert session["advisories"][0]["text"] == "Prepare atropine 500 micrograms IV"
    assert forecue("sessions", "show", session["session"], "--json").json == session


def test_a_database_from_a_newer_release_is_refused_and_left_untouched(session, database):
    execute(database, "UPDATE alembic_version SET version_num = '9999'")
    before = database.read_bytes()
    assert "newer release" in forecue("demo").refusal
    assert database.read_bytes() == before
