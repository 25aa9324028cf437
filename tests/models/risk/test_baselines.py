import random

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from forecue.errors import ForecueError
from forecue.models.risk.interface import Setup
from forecue.models.risk.learners import MODELS, Fits, model_names
from forecue.records.histories import Cohort, History, Member

BASELINES = "lr rf svm gru lstm retain gram kame".split()


def marked(size, seed):
    """Cases have a heart code where controls have a skin code, among the same noise."""
    rng, members = random.Random(seed), []
    for n in range(size):
        noise = [
            (f"ICD10:K2{rng.randrange(3)}", rng.randint(1, 3)) for _ in range(rng.randint(1, 4))
        ]
        sign = ("ICD10:I42.0" if n % 4 == 0 else "ICD10:L30.9", rng.randint(1, 3))
        members.append(Member(History.of(str(n), [*noise, sign]), n % 4 == 0, str(n // 4)))
    return Cohort(tuple(members), unit="visits")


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
