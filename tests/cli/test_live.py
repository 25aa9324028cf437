import json
import signal
import subprocess
import sys

import pytest
from scipy.io import wavfile

from tests.agents.workers import start_worker, until, worker  # noqa: F401
from tests.cli.commands import done, forecue
from tests.speech.sounds import scene, write_wav
from tests.speech.virtual_microphone import virtual_microphone  # noqa: F401
from tests.streams.broker import cluster  # noqa: F401

SCRIPT = {1: "Starting chest compressions.", 5: "Ventricular fibrillation.", 9: "Shock delivered."}


class Live:
    """A `forecue live` process."""

    def __init__(self, folder, microphone, *options):
        self._log, self._microphone = folder / "live.log", microphone
        self.sound = write_wav(folder / "room.wav", scene(12, SCRIPT))
        with self._log.open("w") as log:
            command = sys.executable, "-m", "forecue", "live", "--json", *options
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
            )

    @property
    def log(self):
        return self._log.read_text()

    def says(self, text):
        until(lambda: text in self.log or self.process.poll() is not None, repr(text))
        assert text in self.log
        return self

    def hears_the_script(self):
        self.says("Listening")
        self._microphone.play(self.sound).wait()
        return self.says("done: shock")

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        out, _ = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, self.log
        return json.loads(out)


@pytest.fixture
def live(virtual_microphone, tmp_path):  # noqa: F811
    started = []

    def start(*options):
        started.append(Live(tmp_path, virtual_microphone, *options))
        return started[-1]

    yield start
    for each in started:
        each.process.kill()
        each.process.communicate()


def relative(session):
    """Return what was done and advised, timed from the first action."""
    first_s = session["actions"][0]["time_s"]
    moments = [(a["concept"], a["status"], a["time_s"] - first_s) for a in session["actions"]]
    return [(concept, status, pytest.approx(time_s, abs=1)) for concept, status, time_s in moments]


def test_a_live_session_finds_what_a_replay_finds_and_ends_on_ctrl_c(live, tmp_path):
    patient = "--patient", "demo", "--prevalence", "0.02"
    running = live("--scenario", "cardiac-arrest", *patient).hears_the_script()
    session = running.interrupt()
    assert session["chart"]["allergies"] == ["Penicillin"]
    assert 0 < session["risk"]["probability"] < 1
    replayed = forecue("replay", running.sound, "--scenario", "cardiac-arrest", "--json").json
    assert session["ended"]
    steps = [a["concept"] for a in session["actions"]]
    assert steps == ["compressions", "vf", "rhythm_check", "shock"], session["transcript"]
    assert [(c, s, t.expected) for c, s, t in relative(session)] == relative(replayed)
    assert "advice: Get ready: shock" in running.log
    assert "delivered" not in running.log  # what was said stays out of logs
    assert not (tmp_path / "home" / "audio").exists()  # nobody agreed to it
    assert forecue("sessions", "verify", session["session"], "--json").json["rederived"]


def test_a_killed_session_keeps_its_sound_and_is_resumed(live, tmp_path):
    first = live(
        "--scenario", "cardiac-arrest", "--mode", "exam", "--save-audio"
    ).hears_the_script()
    assert "advice" not in first.log
    first.process.kill()
    [stored] = forecue("sessions", "list", "--json").json
    sound = tmp_path / "home" / "audio" / f"{stored['session']}.wav"
    assert not stored["ended"]
    heard = forecue("replay", sound, "--scenario", "cardiac-arrest", "--json").json

    resumed = live("--resume", stored["session"], "--seconds", "2")
    session = json.loads(resumed.process.communicate(timeout=90)[0])
    assert (session["session"], session["ended"]) == (stored["session"], True)
    assert done(session, "shock") == pytest.approx(done(heard, "shock"), abs=0.1) != []
    assert {"paused", "resumed"} <= {change["state"] for change in session["microphone"]}
    rate, samples = wavfile.read(sound)
    assert len(samples) / rate == pytest.approx(session["duration_s"], abs=0.1)
    assert "has ended" in forecue("live", "--resume", stored["session"]).refusal


def test_an_unplugged_microphone_is_logged_and_the_session_goes_on(live, virtual_microphone):  # noqa: F811
    running = live("--scenario", "cardiac-arrest").says("Listening")
    virtual_microphone.unplug()
    running.says("Plug it in again")
    virtual_microphone.plug_in()
    session = running.says("working again").hears_the_script().interrupt()
    assert {"unplugged", "restored"} <= {change["state"] for change in session["microphone"]}
    assert len(done(session, "shock")) == 1


def test_a_live_session_through_kafka_is_stored_by_the_worker(live, worker):  # noqa: F811
    worker.serving()
    session = live("--scenario", "cardiac-arrest").hears_the_script().interrupt()
    assert len(done(session, "shock")) == 1
    assert forecue("sessions", "show", session["session"], "--json").json == session


def test_an_unknown_microphone_leaves_no_session(live):
    running = live("--scenario", "cardiac-arrest", "--microphone", "no such thing")
    assert running.process.wait(60) == 1
    assert "No microphone matches 'no such thing'" in running.log
    assert forecue("sessions", "list", "--json").json == []


def test_doctor_passes_a_working_setup_and_says_what_to_do_otherwise(virtual_microphone, tmp_path):  # noqa: F811
    def doctor(*options):
        command = sys.executable, "-m", "forecue", "doctor", "--json", *options
        result = subprocess.run(command, capture_output=True, text=True)
        checks = json.loads(result.stdout)["checks"]
        return result.returncode, {c["name"]: c["detail"] for c in checks if not c["ok"]}

    (tmp_path / "junk.db").write_text("This is not a database, whatever its name says.")
    code, failed = doctor(
        *("--speech-model", tmp_path / "absent", "--kafka", "not an address"),
        *("--database", f"sqlite:///{tmp_path / 'junk.db'}"),
    )
    assert (code, set(failed)) == (1, {"microphone", "speech model", "database", "broker"})
    assert "Unmute it" in failed["microphone"]
    assert "--download" in failed["speech model"]

    virtual_microphone.play(write_wav(tmp_path / "hum.wav", 10 * scene(60, {})))
    assert doctor("--download") == (0, {})
