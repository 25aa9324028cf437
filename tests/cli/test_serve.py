"""`forecue serve` and `forecue demo` as processes."""

import os
import re
import signal
import socket
import subprocess
import time

import httpx
import pytest

from tests.agents.workers import FORECUE, until
from tests.cli.commands import forecue
from tests.console.rooms import first_events


@pytest.fixture
def run(tmp_path):
    """Run a command at a terminal. Return it, what it has said, and the page that it opened."""
    pty = pytest.importorskip("pty")
    opened, said, started = tmp_path / "opened", tmp_path / "said", []
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o700)
    terminal = pty.openpty()

    def start(*arguments):
        with said.open("w") as stderr:
            process = subprocess.Popen(
                [*FORECUE, *arguments],
                stdin=terminal[1],
                stdout=terminal[1],
                stderr=stderr,
                env=os.environ | {"BROWSER": str(browser)},
            )
        started.append(process)
        until(lambda: process.poll() is not None or (opened.exists() and opened.read_text()))
        assert process.poll() is None, said.read_text()
        return process, said, opened.read_text().strip()

    yield start
    for process in started:
        process.kill()
        process.wait()
    for end in terminal:
        os.close(end)


def test_ctrl_c_stops_it_at_once_and_leaves_a_session_to_resume(run):
    process, said, url = run("serve", "--port", "0")
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+", url)
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
        client.post(
            f"/start?key={'a' * 32}", data={"scenario": "anaphylaxis", "learners": "Quince"}
        )
        room = until(lambda: client.get(f"/jobs/{'a' * 32}").headers.get("location"))
        with client.stream("GET", f"{room}/events"):
            began = time.monotonic()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
    assert time.monotonic() - began < 5
    assert said.read_text() == f"The console is at {url}  (Ctrl-C stops it)\n"
    session = forecue("sessions", "show", "--json").json
    assert (session["ended"], session["microphone"][-1]["state"]) == (False, "paused")


def test_at_a_terminal_the_demo_plays_in_the_console(run):
    process, said, url = run("demo", "--speed", "50")
    with httpx.Client(trust_env=False, timeout=30) as client:
        until(lambda: "Atropine, five hundred" in first_events(client, f"{url}/events", "board"))
    process.terminate()
    assert process.wait(60) == 0, said.read_text()
    session = forecue("sessions", "show", "--json").json
    assert (session["ended"], session["chart"]["patient"]) == (True, "demo")


def test_with_json_the_demo_ends_by_itself_with_the_patients_risk():
    session = forecue("demo", "--json").json
    assert session["risk"]["synthetic"]
    assert session["risk"]["rank"] is not None


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in forecue("serve", "--port", port).refusal
