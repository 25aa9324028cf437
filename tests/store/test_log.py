"""The one suite that SQLite and PostgreSQL both pass."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from forecue.errors import ForecueError
from forecue.packs.loading import load_bundled
from forecue.procedure.events import Options, SessionEnded, SessionStarted, SpeechHeard
from forecue.store import live_rooms, outbox, tables
from forecue.store.database import ConflictError
from forecue.store.live_rooms import Room
from forecue.store.log import EventLog
from forecue.store.outbox import OutboxMessage
from forecue.store.rows import DamagedError, Head, Record

NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)
AWKWARD = "50% 'épi' \\u0000 \0 \"💉\" :name %(x)s\n"


def started(scenario="anaphylaxis", minute=0, title=""):
    return SessionStarted(
        time_s=0,
        scenario=load_bundled(scenario),
        options=Options(),
        engine=1,
        model="m",
        started_at=NOON + timedelta(minutes=minute),
        title=title,
    )


def said(text="hello", time_s=1):
    return SpeechHeard(time_s=time_s, text=text)


def write(log, session, *events, also=None):
    heads = log.heads([session])
    records = [Record(session, n, e) for n, e in enumerate(events, heads[session].length)]
    return log.append(records, heads, also)[session]


def run(log, sql):
    with log.database.writing() as connection:
        connection.execute(sa.text(sql))


def test_events_read_back_as_written_from_another_connection(log, url):
    events = [started(title=AWKWARD), said(AWKWARD, 0.1 + 0.2), SessionEnded(time_s=9)]
    head = write(log, "a's/é", *events)
    with EventLog(url) as other:
        stream = other.read("a's/é", check=True)
    assert (stream.events, stream.head) == (events, head)


def test_an_unknown_session_is_empty(log):
    stream = log.read("nobody", check=True)
    assert (stream.records, stream.head) == ([], Head())


def test_a_conflict_in_one_session_leaves_every_session_unwritten(log):
    write(log, "b", said())
    records = [Record("a", 0, started()), Record("b", 0, said("again"))]
    with pytest.raises(ConflictError):
        log.append(records, {"a": Head(), "b": Head()})
    assert (log.read("a").events, log.read("b").events, log.sessions()) == ([], [said()], [])


def test_events_and_their_messages_commit_together_or_not_at_all(log, url):
    def fail(connection):
        outbox.add(connection, [OutboxMessage(0, "a", "{}")])
        raise RuntimeError

    with pytest.raises(RuntimeError):
        write(log, "a", started(), also=fail)
    assert (log.read("a").events, outbox.counts(log.database, [0])) == ([], {})
    write(log, "a", started())  # its scenario was rolled back too, and must be stored again
    with EventLog(url) as other:
        assert other.read("a", check=True).events == [started()]


def test_of_two_writers_at_one_head_exactly_one_appends(log, url):
    write(log, "a", started())
    together = threading.Barrier(2)

    def append(writer, text):
        heads = writer.heads(["a"])
        together.wait()
        try:
            writer.append([Record("a", heads["a"].length, said(text))], heads)
        except ConflictError:
            return []
        return [text]

    winners = []
    with EventLog(url) as other, ThreadPoolExecutor(2) as pool:
        for turn in range(15):
            first, second = pool.map(append, (log, other), (f"a{turn}", f"b{turn}"))
            assert len(first + second) == 1
            winners += first + second
    assert [event.text for event in log.read("a", check=True).events[1:]] == winners


def test_a_writer_ahead_of_the_log_cannot_leave_a_gap(log):
    head = write(log, "a", said())
    run(log, "DELETE FROM events")
    run(log, "DELETE FROM heads")
    with pytest.raises(ConflictError):
        log.append([Record("a", 1, said())], {"a": head})


def test_a_stale_head_of_a_session_with_nothing_new_is_not_saved(log):
    stale = write(log, "a", said())
    latest = write(log, "a", said())
    log.append([Record("b", 0, said())], {"a": stale, "b": Head(), "c": Head()})
    assert log.read("a", check=True).head == latest
    with pytest.raises(ForecueError, match="no session"):
        log.find("c")


def test_an_input_id_is_stored_once_in_a_session(log):
    first = Record("a", 0, said(), "id")
    heads = log.append([first, replace(first, session="b")], {"a": Head(), "b": Head()})
    with pytest.raises(ConflictError):
        log.append([replace(first, sequence=1)], heads)


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE events SET body = replace(body, 'two', 'ten')",
        "UPDATE events SET input_id = 'x' WHERE sequence = 1",
        "DELETE FROM events WHERE sequence = 1",
        "DELETE FROM events WHERE sequence = 2",
        "UPDATE events SET sequence = 7 WHERE sequence = 1",
        "DELETE FROM heads",
        "UPDATE scenarios SET body = replace(body, 'adrenaline', 'atropine')",
        "DELETE FROM scenarios",
    ],
)
def test_check_finds_tampering(log, tampering):
    write(log, "a", started(), said("one"), said("two"))
    assert len(log.read("a", check=True).events) == 3
    run(log, tampering)
    with pytest.raises(DamagedError):
        log.read("a", check=True)


def test_an_event_of_an_unknown_version_is_named_not_guessed_at(log):
    write(log, "a", said())
    run(log, """UPDATE events SET body = replace(body, '"version"\\:1', '"version"\\:2')""")
    with pytest.raises(DamagedError, match=r"Event 0 of session a .* newer release"):
        log.read("a")


def test_sessions_are_listed_newest_first_and_the_list_can_be_rebuilt(log):
    write(log, "old", started("bradycardia"), SessionEnded(time_s=30))
    write(log, "new", started(minute=5, title="a\0b"))
    write(log, "unstarted", said())
    listed = log.sessions()
    assert [(s.session, s.title, s.ended, s.duration_s) for s in listed] == [
        ("new", "ab", False, None),
        ("old", "", True, 30),
    ]
    assert (log.sessions(limit=1), log.sessions(scenario="bradycardia")) == (listed[:1], listed[1:])
    run(log, "DELETE FROM listings")
    log.rebuild()
    assert log.sessions() == listed


def test_a_scenario_is_stored_once_for_all_its_sessions(log):
    for session in "abc":
        write(log, session, started())
    with log.database.reading() as connection:
        assert len(connection.execute(tables.scenarios.select()).all()) == 1


def test_a_session_is_found_by_its_whole_id_or_its_only_prefix(log):
    for minute, session in enumerate(["room-1", "room-10", "room-11", "Ward"]):
        write(log, session, started(minute=minute))
    assert [log.find(each) for each in ("room-1", "W", None)] == ["room-1", "Ward", "Ward"]
    with pytest.raises(ForecueError, match="Several"):
        log.find("room")
    for absent in ("w", "%", "room_1"):
        with pytest.raises(ForecueError, match="no session"):
            log.find(absent)


def test_the_outbox_gives_the_sessions_and_partitions_asked_for_in_order(log):
    messages = [
        OutboxMessage(partition, id_, f"{n} é")
        for n in range(3)
        for partition, id_ in enumerate("abc")
    ]
    write(log, "a", said(), also=lambda connection: outbox.add(connection, messages))
    assert outbox.counts(log.database, {0, 1}) == {"a": 3, "b": 3}
    first = outbox.pending(log.database, {0, 1}, ["b", "c"], limit=2)
    assert list(first.values()) == messages[1::3][:2]
    outbox.remove(log.database, first)
    assert outbox.counts(log.database, {0, 1, 2}) == {"a": 3, "b": 1, "c": 3}


def test_removing_messages_twice_spares_those_added_in_between(log):
    def post(body):
        write(log, "a", said(), also=lambda c: outbox.add(c, [OutboxMessage(0, "a", body)]))
        return outbox.pending(log.database, [0], ["a"])

    first = post("first")
    outbox.remove(log.database, first)
    second = post("second")
    outbox.remove(log.database, first)
    assert outbox.pending(log.database, [0], ["a"]) == second != {}


def test_live_rooms_are_found_by_partition_until_removed(log):
    with log.database.writing() as connection:
        live_rooms.save(connection, {"a": Room(0), "b": Room(1, charted=True), "c": Room(1)})
        live_rooms.remove(connection, ["c"])
    assert live_rooms.in_partitions(log.database, {1, 2}) == {"b": Room(1, charted=True)}
    assert live_rooms.in_partitions(log.database, set()) == {}


@pytest.mark.parametrize("check", [False, True])
def test_only_the_events_after_a_sequence_number_can_be_read(log, check):
    head = write(log, "a", started(), said("one"), said("two"))
    tails = [log.read("a", after=after, check=check) for after in (0, 1, 2)]
    assert [[r.sequence for r in tail.records] for tail in tails] == [[1, 2], [2], []]
    assert {tail.head for tail in tails} == {head}
