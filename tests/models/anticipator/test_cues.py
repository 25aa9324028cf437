import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecue.models.anticipator.corpus import Corpus
from forecue.models.anticipator.cues import TIMED, Experience
from forecue.models.anticipator.history import NEVER, Histories, Run

LABELS = "abcd"
NODES = len(LABELS) + 1
ACTIONS = st.lists(st.integers(0, len(LABELS) - 1), min_size=1, max_size=10)
SESSIONS = st.lists(ACTIONS, min_size=2, max_size=5)


def run(actions):
    return Run(np.array(actions), 7.0 * np.arange(len(actions)) ** 2)


def corpus(sessions):
    return Corpus([run(each) for each in sessions], np.ones(len(sessions), np.float32), NODES)


@given(actions=ACTIONS)
def test_a_history_knows_how_often_and_how_long_ago(actions):
    history = Histories.after(run(actions), NODES)
    for action in range(NODES):
        assert history.counts[0, action] == actions.count(action)
        ago = actions[::-1].index(action) if action in actions else NEVER
        assert history.ago[0, action] == ago


@settings(max_examples=40)
@given(sessions=SESSIONS)
def test_a_forgotten_session_leaves_no_trace_in_its_own_cues(sessions):
    whole, own = corpus(sessions), corpus(sessions[:1]).histories
    forgetting = Experience.of(whole, LABELS).without(whole, np.array([0]))
    never_told = Experience.of(corpus(sessions[1:]), LABELS)
    np.testing.assert_allclose(forgetting.read(own).cues, never_told.read(own).cues, atol=1e-3)


@settings(max_examples=40)
@given(sessions=SESSIONS)
def test_a_step_on_a_path_ahead_differs_from_a_real_one_only_in_having_no_time(sessions):
    experience, actions = Experience.of(corpus(sessions), LABELS), [0, *sessions[0]]
    before = Histories.after(run(actions[:-1]), NODES)
    supposed = experience.read(before.followed_by(np.array([0]), np.array(actions[-1:]))).cues
    real = experience.read(Histories.after(run(actions), NODES)).cues
    np.testing.assert_allclose(supposed[..., : TIMED.start], real[..., : TIMED.start], atol=1e-5)
    assert not supposed[..., TIMED].any()


@given(actions=ACTIONS, seed=st.integers(0, 100))
def test_thinning_keeps_the_latest_step_and_the_order_and_times_of_the_rest(actions, seed):
    whole = run(actions)
    thinned = Histories.after(whole, NODES).thinned(np.random.default_rng(seed))
    heard = np.isin(whole.times, thinned.times)
    assert heard[-1]
    assert thinned.counts.sum() == heard.sum()
    assert thinned.actions[0, -heard.sum() :].tolist() == whole.actions[heard].tolist()


@given(sessions=SESSIONS)
def test_packing_keeps_the_actions_and_about_the_times(sessions):
    unpacked = Corpus.unpacked(corpus(sessions).packed(), NODES)
    assert [each.actions.tolist() for each in unpacked.runs] == sorted(sessions)
    for each in unpacked.runs:
        assert each.times == pytest.approx(run(each.actions).times, rel=0.05)
