import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.errors import ForecueError
from forecue.models.anticipator.history import WINDOW
from forecue.procedure.traces import Step, Trace
from tests.models.anticipator.procedures import steps

ACTIONS = st.sampled_from(["check", "vf", "asystole", "airway", "access", "cpr", "shock", "tea"])
HISTORIES = st.lists(st.builds(Step, ACTIONS, st.floats()), max_size=12)


def test_an_empty_history_predicts_how_sessions_open(model):
    assert model.within([], 1)["check"] > 0.9


@pytest.mark.parametrize(("rhythm", "treatment"), [("vf", "shock"), ("asystole", "adrenaline")])
def test_a_step_long_past_decides_the_next(model, rhythm, treatment):
    assert model.within(steps("check", rhythm, "airway", "access", "cpr"), 1)[treatment] > 0.9


def test_a_step_that_comes_by_either_of_two_paths_is_nearly_sure(model):
    history = steps("check", "vf")
    assert 0.3 < model.within(history, 1)["airway"] < 0.7
    assert model.within(history, 2)["airway"] > 0.85
    assert model.within(history, 2)["access"] > 0.85
    assert model.within(history, 2)["cpr"] < 0.1
    assert model.within(history, 4)["shock"] > 0.8


def test_a_finished_session_is_not_given_a_next_step(model):
    finished = steps("check", "vf", "airway", "access", "cpr", "shock", "handover")
    assert sum(model.within(finished, 1).values()) < 0.1
    assert max(model.within(finished, 3).values()) < 0.1


def test_the_treatment_is_foreseen_when_steps_go_unheard(model):
    soon = model.within(steps("vf", "cpr"), 1)
    assert max(soon, key=soon.get) == "shock"


def test_an_unseen_action_changes_nothing(model):
    history = steps("check", "vf")
    assert model.within([*history, Step("tea", 15)], 2) == model.within(history, 2)


def test_end_times_are_never_read(model):
    history = steps("check", "vf", "airway")
    ended = [Step(step.action, step.start_s, step.start_s + 500) for step in history]
    assert model.within(ended, 2) == model.within(history, 2)


def test_only_the_latest_steps_of_a_very_long_session_are_read(model):
    history = steps("vf", *["cpr", "shock"] * WINDOW)
    assert model.within(history, 2) == model.within(history[-WINDOW:], 2)


def test_looking_no_steps_ahead_is_refused(model):
    with pytest.raises(ForecueError, match="1 or more"):
        model.within([], 0)


@pytest.mark.filterwarnings("error")
@given(history=HISTORIES)
def test_any_history_gives_probabilities_that_grow_with_the_horizon(model, history):
    outlooks = [model.within(history, k) for k in range(1, 6)]
    assert sum(outlooks[0].values()) <= 1.0001
    for soon in outlooks:
        assert tuple(soon) == model.labels
        assert all(math.isfinite(p) and 0 <= p <= 1 for p in soon.values())
    assert (np.diff([list(soon.values()) for soon in outlooks], axis=0) >= 0).all()


@given(actions=st.lists(ACTIONS, max_size=6))
def test_scoring_a_whole_session_sees_no_more_than_a_live_one(model, actions):
    session = steps(*actions)
    together = model.along([Trace("s", session)], 2)[-1].within[:, :-1]
    live = [list(model.within(session[:done], 2).values()) for done in range(len(session) + 1)]
    np.testing.assert_allclose(together, live, atol=1e-3)


def test_loading_and_predicting_do_not_import_torch(model, tmp_path):
    model.save(tmp_path / "model.safetensors")
    script = (
        "import sys; from forecue.models.anticipator.model import Anticipator;"
        "Anticipator.load(sys.argv[1]).within([], 2); print('torch' in sys.modules)"
    )
    command = [sys.executable, "-c", script, tmp_path / "model.safetensors"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "False\n"
