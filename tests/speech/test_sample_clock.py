import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.speech.sample_clock import SampleClock
from tests.speech.sounds import RATE

BLOCK = 320
ON_TIME = np.arange(1, 501) * BLOCK / RATE


def lost_s(arrivals):
    clock = SampleClock(0)
    return sum(clock.count(BLOCK, at) for at in arrivals) / RATE


@given(st.floats(1, 6), st.floats(0.35, 600))
def test_sound_that_never_arrives_is_made_up_exactly(at_s, gap_s):
    assert lost_s(ON_TIME + gap_s * (at_s < ON_TIME)) == pytest.approx(gap_s, abs=0.01)


@given(st.lists(st.tuples(st.floats(0, 9), st.floats(0, 5)), max_size=5))
def test_sound_that_is_only_late_is_not_a_loss(stalls):
    arrivals = ON_TIME.copy()
    for at_s, length_s in stalls:
        arrivals[(arrivals > at_s) & (arrivals < at_s + length_s)] = at_s + length_s
    assert lost_s(arrivals) == 0


def test_a_slow_sound_card_is_not_a_loss():
    assert lost_s(np.arange(1, 50 * 3600) * BLOCK / RATE * 1.0003) == 0


def test_a_reported_loss_is_counted_once():
    clock = SampleClock(100)
    assert clock.skip_to(103) == 3 * RATE
    assert clock.skip_to(103) == 0
