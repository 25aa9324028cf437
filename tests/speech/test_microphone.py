"""Through PortAudio and a virtual microphone, in real time."""

import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from forecue.errors import ForecueError
from forecue.procedure.events import SpeechHeard
from forecue.speech import microphone
from forecue.speech.devices import list_microphones, portaudio
from forecue.speech.guards import letters
from forecue.speech.listener import Listener
from forecue.speech.microphone import Microphone, measure_level
from forecue.speech.notices import HeardUpTo, Notice
from forecue.speech.transcription import transcribe_file
from tests.speech.sounds import noise, scene, write_wav
from tests.speech.virtual_microphone import virtual_microphone  # noqa: F401

pytestmark = pytest.mark.usefixtures("virtual_microphone")


@pytest.fixture
def room(request):
    return request.getfixturevalue("virtual_microphone")


@pytest.fixture
def listener():
    with Listener(Microphone(), lambda: SimpleNamespace(transcribe=lambda _: "words")) as listener:
        yield listener


def wait_for(listener, wanted):
    until = time.monotonic() + 30
    while time.monotonic() < until:
        for item in filter(wanted, listener.poll(0.1)):
            return item
    pytest.fail("it did not come")


def notice(kind):
    return lambda item: isinstance(item, Notice) and item.kind == kind


def heard_up_to(time_s):
    return lambda item: isinstance(item, HeardUpTo) and item.time_s >= time_s


def test_a_microphone_hears_what_a_replay_of_the_same_sound_hears(room, whisper, tmp_path):
    lines = {1: "The patient is not breathing.", 4: "Please start the compressions."}
    path = write_wav(tmp_path / "room.wav", scene(7, lines))
    with Listener(Microphone(), lambda: whisper) as listener:
        wait_for(listener, heard_up_to(0.1))
        room.play(path).wait()
        live = [item for item in listener.stop() if isinstance(item, SpeechHeard)]
    replayed = list(transcribe_file(path, whisper, lambda *_: None))
    assert [letters(each.text) for each in live] == [letters(each.text) for each in replayed]
    assert live[1].time_s - live[0].time_s == pytest.approx(3, abs=0.3)
    assert not room.is_open()


def test_an_unplugged_microphone_is_reported_and_reopened_on_time(room, listener, tmp_path):
    wait_for(listener, heard_up_to(0.5))
    zero = time.monotonic() - listener.now_s
    room.unplug()
    lost = wait_for(listener, notice("unplugged"))
    wait_for(listener, heard_up_to(lost.time_s + 3))
    room.plug_in()
    wait_for(listener, notice("restored"))
    played_s = time.monotonic() - zero
    room.play(write_wav(tmp_path / "room.wav", scene(3, {0.5: "Check for a pulse."})))
    heard = wait_for(listener, lambda item: isinstance(item, SpeechHeard))
    assert heard.time_s == pytest.approx(played_s + 0.5, abs=1.5)


def test_a_driver_that_hangs_does_not_stop_the_clock(room, listener):
    wait_for(listener, heard_up_to(0.5))
    with room.hung():
        lost = wait_for(listener, notice("unplugged"))
        wait_for(listener, heard_up_to(lost.time_s + 3))
    assert wait_for(listener, notice("restored")).time_s > lost.time_s + 3


def test_a_dead_microphone_is_reported_until_it_has_sound(room, listener, tmp_path, monkeypatch):
    monkeypatch.setattr(microphone, "_SILENT_AFTER_S", 1)
    silent = wait_for(listener, notice("silent"))
    room.play(write_wav(tmp_path / "room.wav", 0.01 * noise(2)))
    assert wait_for(listener, notice("restored")).time_s >= silent.time_s


@pytest.mark.parametrize("driver_reports_it", [True, False])
def test_an_overrun_is_reported_and_the_clock_stays_true(monkeypatch, driver_reports_it):
    real_stream, blocks = portaudio().InputStream, []

    def losing_a_second(callback, **options):
        def deliver(channels, length, when, _):
            blocks.append(time.monotonic())
            overflow = driver_reports_it and len(blocks) == 150
            if not 100 <= len(blocks) < 150:
                callback(channels, length, when, SimpleNamespace(input_overflow=overflow))

        return real_stream(callback=deliver, **options)

    monkeypatch.setattr(portaudio(), "InputStream", losing_a_second)
    with Listener(Microphone(), lambda: None) as listener:
        zero = time.monotonic()
        overrun = wait_for(listener, notice("overrun"))
        wait_for(listener, heard_up_to(overrun.time_s + 1.5))
        assert listener.now_s == pytest.approx(time.monotonic() - zero, abs=0.6)


def test_the_level_tells_a_live_microphone_from_a_dead_one(room, tmp_path):
    (device,) = list_microphones()
    assert measure_level(device.name, 0.5) == -100
    room.play(write_wav(tmp_path / "room.wav", 0.1 * noise(10)))
    assert -35 < measure_level(device.number, 3) < -18


def test_listing_the_microphones_does_not_close_one_that_is_listening(room):
    with closing(Microphone()) as listening:
        listening.open()
        assert list_microphones()
        heard, until = [], time.monotonic() + 2.5
        while time.monotonic() < until:
            heard += listening.read()
    assert "unplugged" not in heard
    assert sum(len(each.samples) for each in heard if not isinstance(each, str)) > 16_000


def test_a_sound_system_that_fails_to_start_gets_one_message_and_another_try(room, monkeypatch):
    def refuse():
        raise portaudio().PortAudioError("Error initializing PortAudio")

    with monkeypatch.context() as broken:
        broken.setattr(portaudio(), "_initialize", refuse)
        with pytest.raises(ForecueError, match="sound system does not answer"):
            list_microphones()
    assert list_microphones()


def test_with_no_microphone_a_session_does_not_start(room):
    room.unplug()
    with pytest.raises(ForecueError, match="No microphone was found"):
        measure_level()
