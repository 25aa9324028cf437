import shutil
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from forecue.errors import ForecueError
from forecue.models.risk.assessment import assess
from forecue.models.risk.demo import DEMO_MODEL, demo_events
from forecue.models.risk.model import RiskModel
from forecue.models.risk.scoring import RiskModels, own_model
from forecue.records.events import HealthEvent, usual_kind
from forecue.records.synthetic import synthetic_cohort

NOW = datetime(2027, 1, 2, 12, tzinfo=UTC)


@pytest.fixture(scope="module")
def model():
    return RiskModel.load(DEMO_MODEL)


def record(*codes, days_ago=100):
    return [HealthEvent("p", code, usual_kind(code), NOW - timedelta(days_ago)) for code in codes]


def risk(model, events, now=NOW, prevalence=None):
    return next(assess(model, [("p", events)], now, prevalence)).risk


def test_risk_factors_raise_the_rank_and_are_named(model):
    ill = risk(model, record("ICD10:I42.0", "ICD10:M54.2", "ICD10:J30.9"))
    well = risk(model, record("ICD10:J06.9", "ICD10:M54.2", "ICD10:J30.9"))
    assert ill.rank > 0.7 > 0.5 > well.rank
    assert [reason.code for reason in ill.reasons] == ["ICD10:I42.0"]
    assert "cardiomyopathy" in ill.why
    assert "synthetic" in ill.text


def test_a_reason_is_how_far_the_score_falls_without_its_code(model):
    events = record("ICD10:I10") + record("ICD10:I48.91", "ICD10:I10", days_ago=10)
    whole, without = assess(model, [("p", events), ("p", [events[0], events[2]])], NOW)
    [effect] = (each.contribution for each in whole.drivers if each.code == "ICD10:I48.91")
    assert effect == pytest.approx(whole.explanation.logit - without.explanation.logit, abs=1e-3)


def test_without_a_code_a_long_history_reads_further_back(model, monkeypatch):
    monkeypatch.setattr("forecue.models.risk.vocabulary.MAX_EVENTS", 2)
    codes = {"ICD10:I42.0": 300, "ICD10:I10": 200, "SNOMED:1": 150, "ICD10:I48.91": 100}
    events = [event for code, days in codes.items() for event in record(code, days_ago=days)]
    whole, without = assess(model, [("p", events), ("p", events[:1] + events[2:])], NOW)
    [effect] = (each.contribution for each in whole.drivers if each.code == "ICD10:I10")
    assert effect == pytest.approx(whole.explanation.logit - without.explanation.logit, abs=1e-3)


def test_the_highest_get_the_same_reasons_when_the_rest_go_without(model):
    records = [("p", record("ICD10:J06.9")), ("p", []), ("p", record("ICD10:I42.0"))]
    every, top = (list(assess(model, records, NOW, reasons_for=most)) for most in (None, 1))
    assert [each.risk.rank for each in top] == [each.risk.rank for each in every]
    assert [bool(each.drivers) for each in top] == [False, False, True]
    assert top[2].risk.why == every[2].risk.why != "Nothing raised it"


def test_the_ensembles_contributions_add_up_to_its_logit(model):
    [found] = assess(model, [("demo", demo_events(NOW))], NOW)
    [logit] = model.ensemble.logits([found.history])
    assert found.explanation.logit == pytest.approx(logit, abs=1e-5)
    assert found.explanation.so_far[-1] == pytest.approx(logit, abs=1e-5)


def test_there_is_no_probability_without_a_prevalence_and_it_scales_the_odds(model):
    events = record("ICD10:I10")
    rare, common = (risk(model, events, prevalence=share).probability for share in (0.01, 0.2))
    assert risk(model, events).probability is None
    assert (common / (1 - common)) / (rare / (1 - rare)) == pytest.approx((0.2 / 0.8) / (1 / 99))


def test_ranks_of_new_controls_are_spread_evenly(model):
    controls = [m.history for m in synthetic_cohort(1500, seed=7).members if not m.case]
    ranks = [model.rank(logit) for logit in model.ensemble.logits(controls)]
    assert np.quantile(ranks, [0.1, 0.5, 0.9]) == pytest.approx([0.1, 0.5, 0.9], abs=0.1)


@pytest.mark.parametrize(
    ("events", "reason"),
    [
        ([], "holds no diagnosis"),
        (record("ICD10:I10", days_ago=-5), "after 2027-01-02"),
        ([HealthEvent("p", "DRUG:latex", "allergy", NOW)], "holds no diagnosis"),
        (record("ICD10:I10", "SNOMED:44054006", "SNOMED:55822004"), "only 1 of the record's 3"),
        (record("LOINC:2345-7"), "only 0 of the record's 1"),
        (record("ICD10:I10", "ICD9:428.0"), "already holds"),
        ([HealthEvent("p", "ICD10:I10", "diagnosis", None, 1)], "has no dates"),
    ],
)
def test_a_record_that_cannot_be_scored_says_why(model, events, reason):
    refused = risk(model, events, prevalence=0.1)
    assert (refused.rank, refused.probability, refused.reasons) == (None, None, ())
    assert "cannot score" in refused.text
    assert reason in refused.why


def test_tests_repeats_order_and_later_events_change_no_score(model):
    events = record("ICD10:I10", "ICD10:E11.9")
    noise = record("LOINC:1-8", "LOINC:2-6", "LOINC:3-4") + record("ICD10:I50.9", days_ago=-1)
    assert risk(model, [*noise, *events[::-1], *events]) == risk(model, events)


def test_a_record_older_than_any_in_training_is_read_as_one_of_the_oldest(model):
    [found] = assess(model, [("p", record("ICD10:I10", days_ago=6000))], NOW)
    assert found.history.before == (model.manifest.stalest,)
    assert found.history.before[0] - found.today == 6000


def test_an_event_of_today_counts(model):
    events = record("ICD10:I10")
    assert risk(model, events + record("ICD10:I42.0", days_ago=0)).rank > risk(model, events).rank


def test_the_synthetic_model_scores_the_demo_and_no_one_else_unless_chosen(tmp_path):
    models, events = RiskModels(tmp_path, None, None), record("ICD10:I10")
    assert models.score("demo", demo_events(NOW), NOW).synthetic
    own_model(tmp_path).parent.mkdir()
    for _ in ("with no model", "with the synthetic one in its place"):
        with pytest.raises(ForecueError, match="forecue train risk"):
            models.score("p", events, NOW)
        shutil.copy(DEMO_MODEL, own_model(tmp_path))
    assert "synthetic" in RiskModels(tmp_path, DEMO_MODEL, None).score("p", events, NOW).text


def test_a_saved_model_is_the_same_model(model, tmp_path):
    model.save(tmp_path / "copy.safetensors")
    assert (tmp_path / "copy.safetensors").read_bytes() == DEMO_MODEL.read_bytes()
