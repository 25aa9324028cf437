from contextlib import closing, suppress

import pytest

from forecue.engine import fitting
from forecue.engine.fitting import BackgroundModels, ModelPendingError
from forecue.errors import ForecueError
from forecue.procedure.scenario import Stage
from tests.agents.test_worker import own_pack
from tests.agents.workers import until


def model_if_ready(models, pack):
    with suppress(ModelPendingError):
        return models(pack)


def test_a_new_pack_gets_its_model_from_another_process(tmp_path):
    pack = own_pack(course=Stage(steps=("vf", "shock")))
    with closing(BackgroundModels(tmp_path)) as models:
        assert model_if_ready(models, pack) is None
        assert set(until(lambda: model_if_ready(models, pack)).labels) == {"vf", "shock"}


def test_a_fit_that_takes_too_long_is_stopped_and_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "FIT_S", -1)
    pack = own_pack(course=Stage(steps=("vf", "shock")))
    with closing(BackgroundModels(tmp_path)) as models:
        with pytest.raises(ModelPendingError):
            models(pack)
        with pytest.raises(ForecueError, match="could not fit a model to the scenario our-own"):
            until(lambda: model_if_ready(models, pack))
