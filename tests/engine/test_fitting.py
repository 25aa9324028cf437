from contextlib import closing

import pytest

from forecue.engine import fitting
from forecue.engine.fitting import BackgroundModels, ModelPendingError
from forecue.errors import ForecueError
from forecue.procedure.scenario import Stage
from tests.agents.test_worker import own_pack


def test_a_fit_that_takes_too_long_is_stopped_and_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "FIT_S", -1)
    pack = own_pack(course=Stage(steps=("vf", "shock")))
    with closing(BackgroundModels(tmp_path)) as models:
        with pytest.raises(ModelPendingError):
            models(pack)
        with pytest.raises(ForecueError, match="could not fit a model to the scenario our-own"):
            models(pack)
