from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecue.speech.utterances import Segmenter
from forecue.speech.voice import FRAME
from tests.speech.sounds import RATE, beeps, in_a_noisy_room, noise, scene, silence, spoken

LINES = {1: "Start compressions now.", 5: "The pads are on his chest.", 9.5: "Stand clear."}


def segment(samples, start_s=0):
    segmenter = Segmenter(start_s)
    return segmenter.feed(samples) + segmenter.flush()


def assert_finds_the_lines(samples):
    found = [(each.start_s, each.end_s) for each in segment(samples)]
    said = [(start, start + len(spoken(text)) / RATE) for start, text in LINES.items()]
    assert np.array(found) == pytest.approx(np.array(said), abs=0.4)


@pytest.mark.parametrize("gain", [1, 0.01])
def test_each_line_is_one_utterance_however_quiet(gain):
    assert_finds_the_lines(gain * scene(12, LINES))


@pytest.mark.parametrize("seed", range(4))
def test_noise_and_beeps_at_10_db_change_nothing(seed):
    assert_finds_the_lines(in_a_noisy_room(scene(12, LINES), spoken(LINES[1]).std(), 10, seed))


@pytest.mark.parametrize("sound", [silence, noise, beeps])
def test_a_room_without_speech_has_no_utterances(sound):
    assert segment(0.05 * sound(30)) == []


def test_times_count_from_the_start_given():
    assert segment(scene(4, {1: LINES[1]}), start_s=600)[0].start_s == pytest.approx(601, abs=0.2)


def test_speech_that_never_pauses_is_divided_and_none_is_lost():
    monologue = spoken("keep pressing hard and fast on the middle of the chest " * 7)
    utterances = segment(monologue)
    assert max(len(each.samples) for each in utterances) < 10 * RATE
    assert sum(len(each.samples) for each in utterances) > len(monologue) - FRAME


@settings(max_examples=15)
@given(st.lists(st.integers(0, 12 * RATE), max_size=40))
def test_the_size_of_the_blocks_makes_no_difference(cuts):
    samples = scene(12, LINES)
    segmenter = Segmenter()
    streamed = [each for block in np.split(samples, sorted(cuts)) for each in segmenter.feed(block)]
    for ours, whole in zip(streamed + segmenter.flush(), segment(samples), strict=True):
        assert ours == whole
        assert np.array_equal(ours.samples, whole.samples)


@given(st.lists(st.tuples(st.sampled_from([0.1, 0.9]), st.integers(1, 330)), max_size=12))
def test_for_any_voice_activity_the_watermark_and_the_early_guess_hold(runs):
    segmenter = Segmenter(detect=lambda frame: frame[0])
    utterances = []
    for chance in [chance for chance, length in runs for _ in range(length)]:
        settled_s, likely = segmenter.settled_s, segmenter.likely_next()
        for utterance in segmenter.feed(np.full(FRAME, chance, np.float32)):
            assert settled_s <= utterance.start_s < utterance.end_s
            assert len(utterance.samples) < 10 * RATE
            if utterance == likely:
                assert np.array_equal(utterance.samples, likely.samples)
            utterances.append(utterance)
        assert segmenter.settled_s >= settled_s
    assert all(first.end_s <= second.start_s for first, second in pairwise(utterances))
