import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest
from kafka import KafkaAdminClient, KafkaProducer
from kafka.admin import ConfigResource

from forecue.errors import ForecueError
from forecue.procedure.events import ClockTicked, SpeechHeard
from forecue.streams import BrokerError, Cluster, Publisher, Subscriber
from forecue.streams.inputs import decode
from forecue.streams.remote import RemoteSession, paced
from tests.agents.workers import gather, read_raw, send_raw
from tests.engine.recordings import recordings
from tests.streams.broker import shared_broker
from tests.streams.test_inputs import INPUTS
from tests.streams.test_outputs import CLOSED, output


def publish(cluster, *outputs):
    pairs = [(each.session.encode(), each.model_dump_json().encode()) for each in outputs]
    send_raw(cluster, "advisories", pairs)


def test_the_clients_import_no_model_database_or_stream_processor():
    heavy = "{'torch', 'numpy', 'sqlalchemy', 'faust'}"
    code = f"import sys, forecue.streams.remote; print(*{heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_session_s_messages_go_to_one_partition_in_order_each_with_an_id(cluster):
    with Publisher(cluster) as publisher:
        for message in INPUTS:
            publisher.send("a", message)
        publisher.send("a", INPUTS[1], now=True)
    records = read_raw(cluster, "transcripts")
    *timed, untimed = received = [decode(record.key, record.value) for record in records]
    assert ([each.message for each in timed], untimed.untimed) == (INPUTS, True)
    assert (len({r.partition for r in records}), len({each.id for each in received})) == (
        1,
        len(INPUTS) + 1,
    )


def test_topics_are_created_with_a_finite_retention(cluster):
    assert cluster.ensure_topics() == cluster.ensure_topics() == 2
    name = cluster.topic("rejected")
    with closing(KafkaAdminClient(**cluster.client_options())) as admin:
        configs = admin.describe_configs([ConfigResource("topic", name)])["topic"][name]
    assert configs["retention.ms"]["value"] == str(72 * 3600 * 1000)


def test_topics_that_someone_made_to_keep_everything_are_named(cluster):
    configs = {"ehr": {"retention.ms": "-1"}, "actions": {"cleanup.policy": "compact"}}
    topics = {cluster.topic(n): {"num_partitions": 2, "configs": c} for n, c in configs.items()}
    with closing(KafkaAdminClient(**cluster.client_options())) as admin:
        admin.create_topics(topics, wait_for_metadata=True)
    cluster.ensure_topics()
    assert cluster.unbounded_topics() == sorted(topics)


def test_leaving_a_publisher_during_an_outage_keeps_the_error_that_ended_it(cluster):
    broker = shared_broker()._process

    def interrupted():
        with Publisher(cluster) as publisher:
            broker.send_signal(signal.SIGSTOP)
            publisher.send("a", INPUTS[0])
            raise KeyboardInterrupt

    try:
        with pytest.raises(KeyboardInterrupt):
            interrupted()
    finally:
        broker.send_signal(signal.SIGCONT)


def test_missing_topics_match_those_that_exist_and_a_mismatch_is_refused(cluster):
    with closing(KafkaAdminClient(**cluster.client_options())) as admin:
        existing = {cluster.topic("actions"): {"num_partitions": 3}}
        admin.create_topics(existing, wait_for_metadata=True)
        assert cluster.ensure_topics() == 3
        admin.create_partitions({cluster.topic("actions"): 4})
    time.sleep(0.5)
    with pytest.raises(BrokerError, match="equal numbers of partitions"):
        cluster.ensure_topics()


def test_a_subscriber_reads_its_own_session_once_from_now_on_and_never_blocks(cluster):
    publish(cluster, output(0, CLOSED, "old"))
    with Subscriber(cluster, "a") as one, Subscriber(cluster) as every:
        began_s = time.monotonic()
        assert [one.poll() for _ in range(10)] == [[]] * 10
        assert time.monotonic() - began_s < 0.9
        send_raw(cluster, "actions", [(b"a", b'{"concept": "shock"}'), (b"a", None)])
        publish(cluster, *(output(0, session=id_) for id_ in "bcda"), output(0), output(1))
        assert [each.id for each in gather(one, lambda m: m.number)] == ["a/0", "a/1"]
        assert "old" not in {each.session for each in gather(every, lambda m: m.number)}


def test_a_subscriber_that_reads_history_marks_closed_advice_stale(cluster):
    publish(cluster, output(0), output(1, CLOSED), output(2))
    with Subscriber(cluster, "a", history=True) as subscriber:
        found = gather(subscriber, lambda message: message.number == 2)
    assert [bool(each.advice()) for each in found] == [False, False, True]


def test_a_subscriber_that_was_not_polled_for_a_while_marks_closed_advice_stale(cluster):
    with Subscriber(cluster, "a") as subscriber:
        with closing(KafkaProducer(**cluster.client_options())) as producer:
            producer.partitions_for(topic := cluster.topic("advisories"))
            subscriber.poll(0.5)
            subscriber.poll()  # leaves a request open, which the first output answers
            for each in (output(0), output(1, CLOSED)):
                producer.send(topic, each.model_dump_json().encode(), b"a").get(30)
                time.sleep(0.7)
        found = gather(subscriber, lambda message: message.number == 1)
    assert [each.stale for each in found] == [True, False]


def test_a_client_with_no_worker_is_told_to_start_one(cluster):
    with (
        RemoteSession(cluster, "a", recordings()["hypo_floor"].start.scenario) as session,
        pytest.raises(ForecueError, match="start `forecue worker`"),
    ):
        session.finish(wait_s=0.1)


def test_pacing_keeps_time_and_never_ticks_past_an_input_still_to_come():
    inputs = [SpeechHeard(time_s=time_s, text="hm") for time_s in (0, 250, 150)]
    began_s = time.monotonic()
    sent = list(paced(inputs, speed=100))
    assert time.monotonic() - began_s >= 2.5
    assert [each for each in sent if isinstance(each, SpeechHeard)] == inputs
    assert [100 <= each.time_s < 150 for each in sent if isinstance(each, ClockTicked)] == [True]


def test_addresses_may_be_several_with_or_without_a_port():
    assert Cluster("kafka://a:1, b,[::1]:2").servers == ["a:1", "b:9092", "[::1]:2"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "Name a broker"),
        ({"kafka": "a:port"}, "HOST:PORT"),
        ({"kafka": "a:99999"}, "HOST:PORT"),
        ({"kafka": "a", "kafka_username": "me"}, "SASL needs all of"),
        ({"kafka": "a", "kafka_ca_file": "absent.pem"}, "TLS files"),
        ({"kafka": "a", "kafka_partitions": 0}, "FORECUE_KAFKA_PARTITIONS"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(ForecueError, match=cause):
        Cluster(**settings).client_options()
