"""Real workers, on a real broker."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest
import yaml
from kafka import KafkaConsumer, KafkaProducer, OffsetAndMetadata, TopicPartition

from forecue.agents.inbox import FRESH_S, MAX_GROUP
from forecue.engine.session import Announced
from forecue.packs.loading import load_bundled
from forecue.procedure.events import (
    ActionReported,
    AdvisoryIssued,
    SessionEnded,
    SpeechHeard,
    StartRequested,
)
from forecue.procedure.scenario import Stage, Timer
from forecue.procedure.summary import summarise
from forecue.settings import Settings
from forecue.store.log import EventLog
from forecue.streams import Output, Publisher, Rejected, Subscriber
from forecue.streams.inputs import MAX_BYTES
from forecue.streams.remote import RemoteSession
from tests.agents.workers import ends, gather, read_raw, send_raw, through_kafka, until
from tests.engine.recordings import comparable, recordings
from tests.needs import ROOT
from tests.store.databases import shared_postgres

VF = [ActionReported(time_s=1, concept=each) for each in ("no_pulse", "vf")]


def stored(session):
    with EventLog(Settings().database_url) as log:
        return log.read(session, check=True).events


def advises(message):
    return isinstance(message, Output) and message.advice()


def get(port, path):
    with closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()


def listening(pid):
    """Return the addresses, as the kernel writes them, at which a process listens."""
    sockets = set()
    for file in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            sockets.add(str(file.readlink()))
    tables = Path(f"/proc/{pid}/net").glob("tcp*")
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]


def own_pack(**changes):
    scenario = load_bundled("cardiac-arrest")
    fields = {name: getattr(scenario, name) for name in type(scenario).model_fields}
    return type(scenario)(**fields | {"id": "our-own", "bundled": False} | changes)


def test_every_scripted_session_is_the_same_through_kafka_as_embedded(cluster, worker):
    for id_, recording in recordings().items():
        summary = through_kafka(cluster, id_, recording.messages)
        assert comparable(stored(id_)) == recording.embedded()
        assert summary == summarise(id_, stored(id_))
        assert summary.advisories


def test_a_late_worker_catches_up_exactly_and_marks_only_past_advice_stale(cluster, start_worker):
    arrest = recordings()["vf_five_shocks"]
    with Publisher(cluster) as publisher:
        publisher.send("ended", arrest.start, live=True)
        for message in arrest.inputs:
            publisher.send("ended", message)
        for message in (arrest.start, *VF):
            publisher.send("open", message)
        for _ in range(3 * MAX_GROUP):  # so that advice and its end fall in different commits
            publisher.send("open", SpeechHeard(time_s=2, text="hm"))
        for concept in ("compressions", "shock"):
            publisher.send("open", ActionReported(time_s=3, concept=concept))
        publisher.send("open", SpeechHeard(time_s=150, text="hm"))
    time.sleep(2)
    with Subscriber(cluster, "ended") as ended, Subscriber(cluster, "open") as still_open:
        start_worker()
        gather(ended, ends)
        gather(still_open, advises)
    assert comparable(stored("ended")) == arrest.embedded()
    expected = summarise("open", stored("open")).advisories
    assert {each.until_s is None for each in expected} == {True, False}

    def published():  # as any consumer sees it, without the subscriber's own marking
        outputs = [Output.model_validate_json(r.value) for r in read_raw(cluster, "advisories")]
        issued = [output for output in outputs if isinstance(output.event, AdvisoryIssued)]
        return issued if sum(o.session == "open" for o in issued) >= len(expected) else None

    current = [(o.session, o.event.text) for o in until(published) if not o.stale]
    assert current == [("open", each.text) for each in expected if each.until_s is None]


def test_advice_that_was_met_while_the_outbox_could_not_be_read_is_stale(cluster, tmp_path):
    # The database fails between the commit and the reading of the outbox, until the file is gone.
    code = """
import pathlib
from forecue.cli.app import app
from forecue.store import database, outbox
read, down = outbox.pending, pathlib.Path("down")
def pending(*arguments):
    messages = read(*arguments)
    if messages and (down.exists() or not pathlib.Path("failed").exists()):
        down.touch(), pathlib.Path("failed").touch()
        raise database.DatabaseError("Down.")
    return messages
outbox.pending = pending
app(["worker"])
"""
    with ExitStack() as stack:
        publisher = stack.enter_context(Publisher(cluster))
        subscriber = stack.enter_context(Subscriber(cluster, "a"))
        for message in (recordings()["vf_five_shocks"].start, *VF):
            publisher.send("a", message)
        publisher.flush()
        process = stack.enter_context(subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path))
        stack.callback(process.kill)
        until((tmp_path / "failed").exists)
        publisher.send("a", SessionEnded(time_s=2))
        time.sleep(FRESH_S + 1)
        (tmp_path / "down").unlink()
        gather(subscriber, ends)
    outputs = [Output.model_validate_json(each.value) for each in read_raw(cluster, "advisories")]
    assert {o.stale for o in outputs if isinstance(o.event, AdvisoryIssued)} == {True}


def test_bad_messages_are_rejected_with_reasons_and_the_partition_goes_on(
    cluster, start_worker, port
):
    bad = [
        (b"Mrs Jones has VF", "malformed"),
        (None, "malformed"),
        (b"\xff\xfe", "malformed"),
        (json.dumps({"text": "Mrs Jones " * MAX_BYTES}).encode()[: MAX_BYTES + 1], "oversized"),
        (b'{"version": 2, "text": "Mrs Jones"}', "unknown_version"),
        (b'{"text": "Mrs Jones", "time_s": -1}', "invalid"),
    ]
    good = b'{"type": "start", "scenario": "anaphylaxis"}', b'{"text": "Mrs Jones"}'
    worker = start_worker("--metrics", str(port))
    with Subscriber(cluster, "a") as subscriber:
        values = [good[0], *(value for value, _ in bad), good[1], b'{"type": "end"}']
        send_raw(cluster, "transcripts", [(b"a", value) for value in values])
        found = gather(subscriber, ends)
        found = gather(subscriber, lambda m: getattr(m, "code", "") == "invalid", found)
    rejected = [each for each in found if isinstance(each, Rejected)]
    assert [(r.offset, r.code) for r in rejected] == [(n, c) for n, (_, c) in enumerate(bad, 1)]
    assert (rejected[0].excerpt, rejected[-1].reason[:7]) == ("Mrs Jones has VF", "time_s:")
    assert [event.text for event in stored("a") if event.type == "speech_heard"] == ["Mrs Jones"]
    assert stored("a")[-1].type == "session_ended"
    outputs = sum(isinstance(event, Announced) for event in stored("a"))
    until(lambda: f"forecue_latency_seconds_count {outputs}.0" in get(port, "/metrics")[1])
    until(lambda: "forecue_lag_messages 0.0" in get(port, "/metrics")[1])
    metrics = get(port, "/metrics")[1]
    assert 'forecue_rejected_total{code="malformed"} 3.0' in metrics
    assert "Jones" not in metrics + worker.output
    if sys.platform == "linux":
        assert listening(worker.process.pid) == [f"0100007F:{port:04X}"]


def test_compressed_and_transactional_senders_are_read_and_an_abort_is_not(cluster, worker):
    options = {"transactional_id": cluster.kafka_prefix, "compression_type": "gzip"}
    with (
        Subscriber(cluster, "a") as subscriber,
        closing(KafkaProducer(**cluster.client_options(), **options)) as producer,
    ):
        producer.init_transactions()
        for value, finish in [
            (b'{"type": "start", "scenario": "anaphylaxis"}', producer.commit_transaction),
            (b'{"text": "aborted"}', producer.abort_transaction),
            (b'{"type": "end"}', producer.commit_transaction),
        ]:
            producer.begin_transaction()
            producer.send(cluster.topic("actions"), value, b"a").get(30)
            finish()
        gather(subscriber, ends)
    assert [event.type for event in stored("a")] == ["session_started", "session_ended"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_nothing_listens_and_sigterm_leaves_nothing_to_read_again(cluster, start_worker):
    first = start_worker().serving()
    assert listening(first.process.pid) == []
    with Subscriber(cluster) as subscriber:
        send_raw(cluster, "transcripts", [(b"a", b"one")])
        gather(subscriber, lambda message: message.excerpt == "one")
        assert first.stop() == 0
        assert first.output.endswith("Stopped.\n")
        start_worker()
        send_raw(cluster, "transcripts", [(b"a", b"two")])
        assert len(gather(subscriber, lambda message: message.excerpt == "two")) == 1


def test_the_compose_file_s_worker_settings_pass_its_own_health_check(
    start_worker, port, monkeypatch
):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    published = [each for service in services.values() for each in service.get("ports", ())]
    assert {each.partition(":")[0] for each in published} == {"127.0.0.1"}
    assert ":?" in services["postgres"]["environment"]["POSTGRES_PASSWORD"]  # it has no default
    service = services["worker"]
    metrics = service["environment"]["FORECUE_METRICS"]
    monkeypatch.setenv("FORECUE_METRICS", str(port))
    _, _, *check = (
        part.replace(f":{metrics}", f":{port}") for part in service["healthcheck"]["test"]
    )

    def healthy():
        return not subprocess.run([sys.executable, *check], capture_output=True).returncode

    assert not healthy()
    start_worker(*service["command"][1:]).serving()
    until(healthy)


def test_messages_are_read_although_the_broker_lost_the_end_of_its_log(cluster, start_worker):
    partitions = range(cluster.ensure_topics())
    beyond = {
        TopicPartition(cluster.topic("transcripts"), n): OffsetAndMetadata(50, "", -1)
        for n in partitions
    }
    group = f"{cluster.kafka_prefix}.workers"
    with closing(KafkaConsumer(**cluster.client_options(), group_id=group)) as consumer:
        consumer.assign(list(beyond))
        consumer.commit(beyond)
    start_worker()
    messages = [recordings()["hypo_floor"].start, SessionEnded(time_s=1)]
    assert through_kafka(cluster, "a", messages).ended


def test_a_worker_that_the_broker_refuses_says_so_and_exits(start_worker, monkeypatch):
    monkeypatch.setenv("FORECUE_WORKER_TIMEOUT_S", "600")
    refused = start_worker()
    assert refused.process.wait(60) == 1
    (message,) = refused.output.splitlines()
    assert "InvalidSessionTimeoutError" in message


def test_a_silent_live_room_is_advised_when_its_timer_falls_due(cluster, worker):
    timer = Timer(advise="rhythm_check", why="soon", after=("pads",), due_s=2, during=("arrest",))
    start = StartRequested(scenario=own_pack(timers=(timer,)))
    with Subscriber(cluster, "a") as subscriber, Publisher(cluster) as publisher:
        worker.serving()
        publisher.send("a", start, live=True)
        for concept in ("no_pulse", "pads"):
            publisher.send("a", ActionReported(time_s=1, concept=concept))
        found = gather(subscriber, lambda m: advises(m) and m.event.why == "soon")
    assert [m.event.time_s for m in found if advises(m) and m.event.why == "soon"] == [3]


def test_a_killed_worker_s_rooms_are_advised_again_within_ten_seconds(
    cluster, start_worker, monkeypatch
):
    monkeypatch.setenv("FORECUE_DATABASE", shared_postgres().new_database())
    doomed, survivor, rooms = start_worker(), start_worker(), {f"room-{n}" for n in range(8)}
    until(
        lambda: (
            sorted([*doomed.partitions, *survivor.partitions]) == [0, 1]
            and len(doomed.partitions) == 1
        )
    )

    def all_answer(messages, answer):
        for room in rooms:
            for message in messages:
                publisher.send(room, message)
        heard = set()
        until(
            lambda: (
                heard.update(m.session for m in subscriber.poll(0.1) if answer(m)) or heard == rooms
            )
        )

    with Subscriber(cluster) as subscriber, Publisher(cluster) as publisher:
        all_answer([recordings()["vf_five_shocks"].start], bool)
        began_s = time.monotonic()
        doomed.kill()
        all_answer(VF, advises)
        assert time.monotonic() - began_s < 10


def test_five_workers_share_twelve_partitions_evenly(cluster, start_worker, monkeypatch):
    monkeypatch.setenv("FORECUE_KAFKA_PARTITIONS", "12")
    monkeypatch.setenv("FORECUE_DATABASE", shared_postgres().new_database())
    workers = [start_worker() for _ in range(4)]
    until(lambda: [len(each.partitions) for each in workers] == [3] * 4)
    workers.append(start_worker())
    until(lambda: sorted(len(each.partitions) for each in workers) == [2, 2, 2, 3, 3])
    assert sorted(n for each in workers for n in each.partitions) == list(range(12))


def test_health_fails_in_a_database_outage_and_nothing_sent_in_it_is_lost(
    cluster, start_worker, port, monkeypatch
):
    server, arrest = shared_postgres(), recordings()["vf_five_shocks"]
    monkeypatch.setenv("FORECUE_DATABASE", server.new_database())
    start_worker("--metrics", str(port)).serving()
    until(lambda: get(port, "/health") == (200, "ok\n"))
    with RemoteSession(cluster, "a", arrest.start.scenario) as session:
        session.exchange([arrest.start])
        assert session.started(wait_s=60)
        server.crash()
        try:
            session.exchange(arrest.inputs)
            until(lambda: "database" in get(port, "/health")[1])
            assert get(port, "/health")[0] == 503
        finally:
            server.start()
        session.finish()
    assert comparable(stored("a")) == arrest.embedded()
    assert get(port, "/health")[0] == 200


def test_fitting_a_new_pack_s_model_holds_up_no_other_room(cluster, start_worker, monkeypatch):
    monkeypatch.setenv("FORECUE_KAFKA_PARTITIONS", "1")
    cluster, other = type(cluster)(), recordings()["hypo_floor"]
    pack = own_pack(course=Stage(steps=("no_pulse", "compressions", "vf", "shock")))
    worker = start_worker().serving()
    with RemoteSession(cluster, "new", pack) as new:
        new.exchange([StartRequested(scenario=pack), *VF, SessionEnded(time_s=9)])
        through_kafka(cluster, "other", other.messages)
        assert stored("new") == []
        assert worker.stop() == 0  # so what waited must still be unacknowledged
        successor = start_worker()
        summary = new.summary()
    assert [action.concept for action in summary.done if action.concept == "vf"] == ["vf"]
    assert comparable(stored("other")) == other.embedded()
    assert successor.output.count("Serving") == 1
    assert len([*Settings().home.glob("models/*.safetensors")]) == 1
