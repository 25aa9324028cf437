from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from forecue.models.risk import dgrnn
from forecue.models.risk.interface import Setup
from forecue.models.risk.learners import Fits
from forecue.models.risk.model import RiskModel
from forecue.models.risk.reasons import reasons
from forecue.models.risk.training import held_out
from forecue.records.histories import Triple
from forecue.training.risk.training import train
from tests.models.risk.samples import marked


@pytest.fixture(autouse=True)
def short_epochs(monkeypatch):
    monkeypatch.setattr("forecue.models.risk.training.LEAST_STEPS", 2)


@pytest.mark.parametrize("name", ["ensemble", "dg-rnn-nk", "dg-rnn-np"])
def test_it_learns_the_code_that_marks_a_case_and_gives_it_as_the_reason(name):
    model, tested = Fits(marked(80, 0), Setup())[name], marked(24, 1)
    assert roc_auc_score(tested.labels, model.logits(tested.histories)) > 0.95
    case = tested.histories[0]
    [drivers] = reasons(model, [(case, model.explain([case])[0], {c: c for c in case.codes})])
    assert drivers[0].code == "ICD10:I42.0"


def test_a_model_reads_back_from_its_file_with_the_same_scores(tmp_path):
    cohort, path = marked(80, 0), tmp_path / "risk.safetensors"
    trained = train(cohort, "ensemble", Setup([Triple("ICD10:I42.0", "causes", "X:strain")]))
    trained.save(path)
    read = RiskModel.load(path)
    assert read.digest == trained.digest
    scores = trained.ensemble.logits(cohort.histories)
    assert read.ensemble.logits(cohort.histories) == pytest.approx(scores, abs=1e-5)


def test_a_seed_gives_one_model():
    cohort = marked(40, 0)
    first, again, other = (
        list(dgrnn.learn(cohort, Setup(seed=seed)).logits(cohort.histories)) for seed in (0, 0, 1)
    )
    assert first == again != other


def test_the_papers_preset_trains_at_its_size(monkeypatch):
    paper = dgrnn.RECIPES["paper"]
    brief = replace(paper, schedule=replace(paper.schedule, epochs=3), transe_steps=2)
    monkeypatch.setitem(dgrnn.RECIPES, "paper", brief)
    cohort = marked(64, 0)
    model = dgrnn.learn(cohort, Setup(preset="paper"))
    assert model.network.entity.embedding_dim == 512
    assert roc_auc_score(cohort.labels, model.logits(cohort.histories)) > 0.9


@pytest.mark.parametrize("size", [8, 12, 400])
def test_whole_groups_are_held_out_and_cases_are_left_on_both_sides(size):
    cohort = marked(size, 0)
    held, groups, labels = held_out(cohort, 0), np.array(cohort.groups), np.array(cohort.labels)
    assert set(groups[held]).isdisjoint(groups[~held])
    assert labels[held].any()
    assert labels[~held].any()
