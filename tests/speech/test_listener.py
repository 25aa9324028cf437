import resource
import time
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest

from forecue.errors import ForecueError
from forecue.procedure.events import SpeechHeard
from forecue.speech.audio import check_audio, read_audio
from forecue.speech.listener import Listener
from forecue.speech.notices import HeardUpTo, Notice
from forecue.speech.transcription import transcribe_file
from tests.speech.scripted_source import ScriptedSource
from tests.speech.sounds import RATE, noise, scene, silence, spoken

LINE = "Check for a pulse."
PARROT = SimpleNamespace(transcribe=lambda samples: "words")


@pytest.fixture
def source():
    return ScriptedSource()


def only(kind, items):
    return [item for item in items if isinstance(item, kind)]


def test_a_live_session_hears_exactly_what_its_recording_replays(source, whisper, tmp_path):
    path = tmp_path / "session.wav"
    with Listener(source, lambda: whisper, save_to=path) as listener:
        source.give(scene(9, {1: LINE, 4: "Stand clear, shock delivered."}))
        heard = only(SpeechHeard, listener.stop())
    assert heard
    assert heard == list(transcribe_file(path, whisper, lambda *_: None))


def test_no_utterance_starts_before_a_watermark_already_given(source):
    with Listener(source, lambda: PARROT) as listener:
        source.give(scene(9, {1: LINE, 5: LINE}))
        items = listener.stop()
    times = [item.time_s for item in items]
    assert times == sorted(times)
    assert len(only(SpeechHeard, items)) == 2
    assert len(only(HeardUpTo, items)) > 15
    assert items[-1] == HeardUpTo(9)


def test_stopping_in_the_middle_of_a_line_keeps_it(source):
    with Listener(source, lambda: PARROT) as listener:
        source.give(spoken(LINE))
        assert len(only(SpeechHeard, listener.stop())) == 1
    assert not source.is_open


def test_a_line_is_recognised_during_the_pause_that_ends_it_and_only_then(source):
    calls, started = [], Event()
    counting = SimpleNamespace(transcribe=lambda s: calls.append(s) or started.set() or "words")
    with Listener(source, lambda: counting) as listener:
        source.give(spoken(LINE))
        for _ in range(4):
            source.give(silence(0.1))
        assert started.wait(10)
        assert only(SpeechHeard, listener.poll(0)) == []
        source.give(silence(1))
        assert len(only(SpeechHeard, listener.stop())) == len(calls) == 1


def test_capture_goes_on_while_recognition_is_stuck_and_says_so(source):
    released = Event()
    stuck = SimpleNamespace(transcribe=lambda samples: released.wait() and "words")
    with Listener(source, lambda: stuck) as listener:
        source.give(scene(20, {1: LINE, 5: LINE}))
        assert listener.now_s == 20
        released.set()
        items = listener.stop()
    assert len(only(SpeechHeard, items)) == 2
    assert only(Notice, items) == [Notice("behind", 20)]


def test_words_spoken_while_the_model_loads_are_kept(source):
    def load():
        source.give(scene(4, {1: LINE}))
        return PARROT

    with Listener(source, load) as listener:
        assert len(only(SpeechHeard, listener.stop())) == 1


def test_a_pause_is_neither_heard_nor_saved_and_the_clock_runs_on(source, tmp_path):
    path, room = tmp_path / "session.wav", scene(4, {1: LINE})
    with Listener(source, lambda: PARROT, save_to=path) as listener:
        listener.pause()
        source.give(room)
        assert (listener.paused, listener.level) == (True, -100)
        listener.resume()
        source.give(room)
        items = listener.stop()
    assert [each.time_s for each in only(SpeechHeard, items)] == pytest.approx([5], abs=0.3)
    assert only(Notice, items) == [Notice("paused", 0), Notice("resumed", 4)]
    assert np.flatnonzero(np.concatenate(list(read_audio(path))))[0] == 4 * RATE


@pytest.mark.parametrize(("start_s", "resumes_at_s"), [(60, 60), (2, 4)])
def test_a_resumed_session_continues_its_clock_and_file(source, tmp_path, start_s, resumes_at_s):
    path = tmp_path / "session.wav"
    for each_start_s in (0, start_s):
        with Listener(source, lambda: PARROT, start_s=each_start_s, save_to=path) as listener:
            source.give(scene(4, {1: LINE}))
            (heard,) = only(SpeechHeard, listener.stop())
    assert heard.time_s == pytest.approx(resumes_at_s + 1, abs=0.3)
    assert check_audio(path) == resumes_at_s + 4


def test_a_full_disk_ends_the_recording_but_not_the_session(source, tmp_path):
    path, limits = tmp_path / "session.wav", resource.getrlimit(resource.RLIMIT_FSIZE)
    with Listener(source, lambda: PARROT, save_to=path) as listener:
        room = scene(5, {2: LINE})
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 * RATE, limits[1]))
        try:
            source.give(room)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        items = listener.stop()
    assert [notice.kind for notice in only(Notice, items)] == ["not_saved"]
    assert len(only(SpeechHeard, items)) == 1
    assert check_audio(path) == pytest.approx(1, abs=0.05)


def test_the_level_follows_the_room(source):
    with Listener(source, lambda: PARROT) as listener:
        source.give(0.1 * noise(1))
        assert listener.level == pytest.approx(-20, abs=3)


def test_a_model_that_fails_to_load_closes_the_microphone(source):
    def load():
        raise ForecueError("no model")

    with pytest.raises(ForecueError, match="no model"), Listener(source, load):
        pass
    assert not source.is_open


def test_a_failure_in_recognition_reaches_the_caller(source):
    def poll_for_a_while():
        until = time.monotonic() + 10
        while time.monotonic() < until:
            listener.poll(0.1)

    with Listener(source, lambda: SimpleNamespace(transcribe=lambda samples: 1 / 0)) as listener:
        source.give(scene(4, {1: LINE}))
        with pytest.raises(ZeroDivisionError):
            poll_for_a_while()
