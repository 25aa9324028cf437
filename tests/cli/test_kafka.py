"""The Kafka commands, the examples and the docs' console session, run as a user runs them."""
# ruff: noqa: F811 (fixtures are imported by name)

import json
import os
import re
import socket
import subprocess
import sys

import pytest

from forecue.packs.loading import load_bundled
from forecue.procedure.events import ActionReported, Options, SessionEnded, StartRequested
from forecue.streams import Publisher, Subscriber
from scripts.local_kafka import classpath
from tests.agents.workers import (  # noqa: F401
    FORECUE,
    ends,
    gather,
    read_raw,
    start_worker,
    until,
    worker,
)
from tests.cli import commands
from tests.engine.recordings import recordings
from tests.needs import ROOT
from tests.streams.broker import cluster  # noqa: F401

HYPO = ROOT / "tests" / "data" / "sessions" / "hypo_floor.vtt", "--scenario", "hypoglycaemia"


def attempt(*arguments):
    return subprocess.run([*FORECUE, *arguments], capture_output=True, text=True, timeout=120)


def forecue(*arguments):
    done = attempt(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_replay_prints_the_same_document_with_no_database_of_its_own(worker, tmp_path, monkeypatch):
    stored = os.environ["FORECUE_HOME"]
    monkeypatch.setenv("FORECUE_HOME", str(tmp_path / "client"))
    remote = json.loads(forecue("replay", *HYPO, "--json"))
    assert not (tmp_path / "client").exists()
    embedded = json.loads(forecue("replay", *HYPO, "--json", "--kafka", ""))
    assert remote == embedded | {name: remote[name] for name in ("session", "started_at")}
    monkeypatch.setenv("FORECUE_HOME", stored)
    assert json.loads(forecue("sessions", "show", remote["session"], "--json")) == remote


def test_a_session_published_before_any_worker_runs_can_be_watched(start_worker):
    session = json.loads(forecue("publish", *HYPO, "--speed", "300", "--json"))["session"]
    start_worker()
    lines = forecue("watch", session).splitlines()
    assert "started hypoglycaemia" in lines[0]
    assert lines[-1].endswith("ended")
    assert any("✓" in line for line in lines)
    assert any("no longer current" in line for line in lines)
    assert not any("►" in line for line in lines)
    messages = [json.loads(line) for line in forecue("watch", session, "--json").splitlines()]
    assert [message["number"] for message in messages] == list(range(len(messages)))


def test_a_publication_that_is_interrupted_ends_its_session(cluster, monkeypatch):
    def interrupted(inputs, _):
        yield from inputs[:3]
        raise KeyboardInterrupt

    monkeypatch.setattr("forecue.streams.remote.paced", interrupted)
    assert commands.forecue("publish", *HYPO, "--speed", "1").code == 130
    *_, last, end = sent = [json.loads(each.value) for each in read_raw(cluster, "transcripts")]
    assert (len(sent), end["type"], end["time_s"]) == (5, "end", last["time_s"])


def test_watch_shows_advice_only_to_those_whom_the_mode_allows(cluster, worker):
    for mode in ("coach", "silent", "exam"):
        start = StartRequested(scenario=load_bundled("cardiac-arrest"), options=Options(mode=mode))
        with Subscriber(cluster, mode) as subscriber, Publisher(cluster) as publisher:
            publisher.send(mode, start)
            publisher.send(mode, ActionReported(time_s=1, concept="vf"))
            gather(subscriber, lambda output: output.event.type == "advisory_issued")

    def advised(*flags):
        lines = forecue("watch", "--history", "--seconds", "1", *flags).splitlines()
        return {line.split()[0] for line in lines if "►" in line}

    assert (advised(), advised("--instructor")) == ({"coach"}, {"coach", "silent"})


def test_the_examples_feed_a_session_and_show_its_advice(cluster, worker):
    feed, display = (ROOT / "examples" / f"{n}.py" for n in ("manikin_feed", "advisory_consumer"))
    with (
        Subscriber(cluster, "room-1") as subscriber,
        Publisher(cluster) as publisher,
        subprocess.Popen([sys.executable, display, "room-1"], stdout=subprocess.PIPE) as shown,
    ):
        try:
            publisher.send("room-1", recordings()["vf_five_shocks"].start)
            until(subscriber.poll)
            sensed = b"vf\ncompressions\n\nshock 200\npea\n"
            subprocess.run([sys.executable, feed, "room-1"], input=sensed, check=True)
            first_line = shown.stdout.readline().decode().strip()
            found = gather(subscriber, lambda m: getattr(m.event, "concept", "") == "pea")
        finally:
            publisher.send("room-1", SessionEnded(time_s=30))
        found = gather(subscriber, ends, found)
    events = [each.event for each in found]
    assert first_line in [event.text for event in events if event.type == "advisory_issued"]
    shocks = [e for e in events if e.type == "action_recorded" and e.concept == "shock"]
    assert [(str(shock.dose), shock.time_s > 0) for shock in shocks] == [("200 J", True)]
    assert shown.returncode == 0


def test_kafka_s_own_console_tools_drive_a_session_as_the_docs_say(cluster, worker, monkeypatch):
    page = (ROOT / "docs" / "kafka.md").read_text("utf-8")
    section = page.partition("## Kafka's console tools")[2].partition("\n## ")[0]
    script = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    monkeypatch.setenv("KAFKA_CLASSPATH", classpath())
    worker.serving()
    script = script.replace("--topic forecue.", f"--topic {cluster.kafka_prefix}.")
    done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, timeout=120)
    types = [json.loads(line)["event"]["type"] for line in done.stdout.splitlines()]
    assert (types[0], types[-1]) == ("session_opened", "session_ended"), done.stderr
    assert "advisory_issued" in types
    # Java's partitioner and the subscriber's must agree, or this would wait for ever.
    assert "✓ shock" in forecue("watch", "room-1")


@pytest.fixture
def no_broker(monkeypatch):
    with socket.socket() as held:  # bound and not listening, so that it refuses connections
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv("FORECUE_KAFKA", f"127.0.0.1:{held.getsockname()[1]}")
        yield


def test_an_unreachable_broker_gives_one_message_and_the_demo_does_not_need_it(no_broker):
    typed = ["worker"], ["watch"], ["publish", *HYPO], ["replay", *HYPO]
    running = [subprocess.Popen([*FORECUE, *c], stderr=subprocess.PIPE, text=True) for c in typed]
    assert json.loads(forecue("demo", "--json"))["ended"]
    for process in running:
        (message,) = process.communicate(timeout=30)[1].splitlines()
        assert (process.returncode, message[:27]) == (1, "forecue: Kafka at 127.0.0.1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["worker", "--kafka", ""], "Name a broker"),
        (["worker", "--metrics", "everywhere"], "PORT or HOST:PORT"),
        (["worker", "--database", "nonsense"], "must be a URL"),
        (["publish", *HYPO, "--speed", "-1"], "--speed"),
        (["replay", *HYPO, "--model", "mine.safetensors"], "the worker chooses the model"),
    ],
)
def test_a_wrong_option_gives_one_message(cluster, arguments, cause):
    done = attempt(*arguments)
    (message,) = done.stderr.splitlines()
    assert (done.returncode, cause in message) == (1, True)
