import subprocess
import sys

import pytest

from forecue.errors import ForecueError
from forecue.speech.devices import ChosenMicrophone, InputDevice, choose_microphone

DEVICES = [
    InputDevice(0, "Built-in Microphone", 44_100, 2, is_default=False),
    InputDevice(3, "USB Audio", 48_000, 1, is_default=True),
    InputDevice(4, "USB Audio 2", 48_000, 2, is_default=False),
]

WITHOUT_PORTAUDIO = """
import ctypes.util
ctypes.util.find_library = lambda name: None
import forecue.speech.listener, forecue.speech.transcription
from forecue.speech.devices import list_microphones
list_microphones()
"""


@pytest.mark.parametrize(
    ("choice", "number"), [(None, 3), (0, 0), ("4", 4), ("built", 0), ("usb audio", 3)]
)
def test_a_microphone_is_chosen_by_number_or_name(choice, number):
    assert choose_microphone(choice, DEVICES).number == number


@pytest.mark.parametrize(
    ("choice", "devices", "message"),
    [
        ("usb", DEVICES, r"Several .* 3 \(USB Audio\); 4 \(USB Audio 2\)"),
        (2, DEVICES, r"No microphone matches '2'.* 0 \(Built-in"),
        (None, [], "Plug one in"),
    ],
)
def test_a_choice_that_fails_says_what_there_is(choice, devices, message):
    with pytest.raises(ForecueError, match=message):
        choose_microphone(choice, devices)


@pytest.mark.skipif(sys.platform != "linux", reason="sounddevice brings its own PortAudio")
def test_only_the_microphone_needs_portaudio():
    command = [sys.executable, "-c", WITHOUT_PORTAUDIO]
    last_line = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]
    assert last_line.startswith("forecue.errors.ForecueError: A microphone needs the PortAudio")


def test_a_lost_microphone_is_not_replaced_by_another_of_its_name():
    def plugged(*names, first=0):
        return [InputDevice(n, name, 48_000, 1, False) for n, name in enumerate(names, first)]

    chosen = ChosenMicrophone(1)
    assert chosen.among(plugged("USB Audio", "USB Audio")).number == 1
    for left in (plugged("USB Audio"), plugged("USB Audio 2", "USB Audio 3")):
        with pytest.raises(ForecueError, match="is gone"):
            chosen.among(left)
    assert chosen.among(plugged("USB Audio", "USB Audio", first=5)).number == 6
