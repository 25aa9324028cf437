from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.compressions import agreement, bouts_in, keysteps
from forecue.procedure.events import CompressionsChanged
from forecue.speech.audio import read_audio
from forecue.speech.compressions import find_compressions
from forecue.speech.listener import Listener
from forecue.speech.samples import as_saved
from tests.needs import shared_data
from tests.speech.chest import MACHINES, compressions, machine
from tests.speech.scripted_source import ScriptedSource
from tests.speech.sounds import RATE, silence, spoken

LINE = "Can somebody bring the trolley, and then tell me what the last pressure was?"


@pytest.mark.parametrize("rate", [80, 110, 145])
def test_bouts_are_found_with_their_times_and_rate(rate):
    changes = list(find_compressions([compressions(42, [(5, 20), (25, 38)], rate)]))
    assert [each.state for each in changes] == ["started", "stopped"] * 2
    assert [each.time_s for each in changes] == pytest.approx([5, 20, 25, 38], abs=1)
    assert [each.rate for each in changes[1::2]] == pytest.approx([rate] * 2, abs=2)


def test_a_bout_can_fill_the_whole_recording():
    [(start_s, end_s)] = bouts_in([compressions(12, [(0, 12)])])
    assert (start_s, end_s) == pytest.approx((0, 12), abs=0.3)


def test_a_live_room_hears_the_bouts_that_its_recording_holds():
    sound, source = as_saved(compressions(20, [(3, 15)])), ScriptedSource()
    with Listener(source, lambda: SimpleNamespace(transcribe=lambda _: "")) as listener:
        source.give(sound)
        live = [each for each in listener.stop() if isinstance(each, CompressionsChanged)]
    assert len(live) == 2
    assert live == list(find_compressions(np.array_split(sound, 77)))


@pytest.mark.parametrize("echoing", [False, True])
@pytest.mark.parametrize("name", MACHINES)
def test_a_monitor_or_a_metronome_is_no_bout(name, echoing):
    assert bouts_in([machine(name, 20, echoing=echoing)]) == []


@pytest.mark.parametrize("name", ["buzzer", "click"])
def test_talk_over_a_monitor_or_a_metronome_is_no_bout(name):
    talk = np.resize(spoken(LINE), 30 * RATE)
    assert bouts_in([machine(name, 30, echoing=False) + talk / 4]) == []


def test_talk_and_silence_are_no_bout():
    line = spoken(LINE)
    assert bouts_in([silence(5), line, line, line, silence(5)]) == []


@pytest.mark.parametrize("name", ["coffee-shop.ogg", "dishes.opus"])
def test_real_noise_is_no_bout(name):
    assert bouts_in(read_audio(shared_data(f"noise/{name}"))) == []


@pytest.mark.parametrize("name", ["GX010319.mp3", "GX010336.opus"])
def test_real_compressions_agree_with_their_keysteps(name):
    path = shared_data(f"speech/egoems/{name}")
    assert agreement(bouts_in(read_audio(path)), keysteps(path), 130) >= 0.92
