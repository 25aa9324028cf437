import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from forecue.errors import ForecueError
from forecue.models.risk.interface import Setup
from forecue.models.risk.learners import MODELS, Fits, model_names
from forecue.records.histories import History
from tests.models.risk.samples import marked

BASELINES = "lr rf svm gru lstm retain gram kame".split()


@pytest.mark.parametrize("name", BASELINES)
def test_a_baseline_learns_a_code_and_scores_each_patient_alone(name, monkeypatch):
    monkeypatch.setattr("forecue.models.risk.training.LEAST_STEPS", 4)
    model, tested = Fits(marked(80, 0), Setup())[name], marked(24, 1)
    histories = [*tested.histories, History("empty", (), ()), History("new", ("X:1",), (1,))]
    together = model.logits(histories)
    assert roc_auc_score(tested.labels, together[:-2]) > 0.9
    alone = [model.logits([history])[0] for history in histories[-6:]]
    np.testing.assert_allclose(alone, together[-6:], atol=1e-4)


def test_models_are_named_in_any_case():
    assert model_names(["RETAIN, Lr", "lr"]) == ["lr", "retain"]
    assert model_names(["All"]) == list(MODELS)
    with pytest.raises(ForecueError, match="no model 'bert'"):
        model_names(["bert"])
