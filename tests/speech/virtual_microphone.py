"""A microphone made of software: a private PulseAudio server whose input is what it plays.

Import the ``virtual_microphone`` fixture into a test module. It sets the environment, so it is
the default input both of the test's own process and of any command that the test runs.
"""

import os
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from ctypes.util import find_library
from pathlib import Path

import pytest

from tests.needs import missing, program

SERVER_SCRIPT = """
load-module module-native-protocol-unix socket={socket} auth-anonymous=1
load-module module-null-sink sink_name=room rate=44100 channels=2 norewinds=1
set-default-source room.monitor
"""
ALSA_CONFIG = "pcm.!default { type pulse }\nctl.!default { type pulse }\n"


class VirtualMicrophone:
    def __init__(self, folder):
        self._folder = folder
        self._server = None
        self._players = []
        (folder / "server.pa").write_text(SERVER_SCRIPT.format(socket=folder / "socket"))
        # With this as ALSA's whole configuration, no real microphone can be opened by mistake.
        (folder / "alsa.conf").write_text(ALSA_CONFIG)
        self.environment = {
            "PULSE_SERVER": f"unix:{folder / 'socket'}",
            "PULSE_SOURCE": "room.monitor",
            "PULSE_COOKIE": str(folder / "cookie"),
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
        }

    def plug_in(self):
        private = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR"], str(self._folder))
        self._server = subprocess.Popen(
            [program("pulseaudio"), "-nF", self._folder / "server.pa", "--exit-idle-time=-1"],
            env={**private, "DBUS_SESSION_BUS_ADDRESS": "disabled:"},
            stderr=subprocess.DEVNULL,
        )
        give_up_at = time.monotonic() + 30
        while "room.monitor" not in self._ask("list", "short", "sources"):
            assert self._server.poll() is None, "PulseAudio stopped as it started"
            assert time.monotonic() < give_up_at, "PulseAudio did not answer"
            time.sleep(0.05)

    def unplug(self):
        for process in filter(None, [*self._players, self._server]):
            process.terminate()
            process.wait()

    @contextmanager
    def hung(self):
        """Stop answering without going away, as a faulty driver does."""
        self._server.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._server.send_signal(signal.SIGCONT)

    def is_open(self):
        """Tell whether any program is recording from this microphone."""
        return bool(self._ask("list", "short", "source-outputs"))

    def play(self, wav):
        """Start playing the file into the microphone. Return the player, to ``wait`` for."""
        command = [program("paplay"), "--device=room", "--latency-msec=200", wav]
        self._players.append(subprocess.Popen(command, env=os.environ | self.environment))
        return self._players[-1]

    def _ask(self, *question):
        command, environment = [program("pactl"), *question], os.environ | self.environment
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


@contextmanager
def plugged_in():
    if not find_library("portaudio"):
        missing("PortAudio")
    # pytest's own folders have names too long for a socket.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        microphone = VirtualMicrophone(Path(folder))
        for name, value in microphone.environment.items():
            patch.setenv(name, value)
        try:
            microphone.plug_in()
            yield microphone
        finally:
            microphone.unplug()


@pytest.fixture
def virtual_microphone():
    with plugged_in() as microphone:
        yield microphone
