from dataclasses import replace

import pytest

from benchmarks.risk_mechanism import WITHOUT, measure, recovered
from forecue.errors import ForecueError
from forecue.models.risk.interface import Setup
from forecue.records.histories import Cohort, History, Member
from forecue.records.planted import planted_cohort
from forecue.records.synthetic import synthetic_cohort
from forecue.training.risk.contributions import PatientRates, averaged
from forecue.training.risk.evaluation import evaluate
from forecue.training.risk.fitting import Plan
from forecue.training.risk.folds import rows_by_fold, shuffled_labels, training_part, with_folds

LINEAR = Plan(["lr"], Setup(), jobs=1)


@pytest.fixture(scope="module")
def cohort():
    drawn = synthetic_cohort(1500)
    return replace(drawn, members=tuple(replace(m, fold=int(m.group) % 2) for m in drawn.members))


def test_codes_beat_chance_while_length_and_shuffled_labels_do_not(cohort):
    result = evaluate(cohort, LINEAR)
    shuffled = evaluate(shuffled_labels(cohort, 0), LINEAR).models["lr"]
    assert result.models["lr"].auroc.low > 0.6
    for chance in (*result.length.values(), shuffled.auroc):
        assert chance.value == pytest.approx(0.5, abs=0.07)
    assert not result.notes


def test_length_is_reported_as_it_is_even_where_cases_are_the_shorter():
    def member(n):
        codes = [(f"X:{at}", 1.0) for at in range(1 + n % 3 + n % 2 * 5)]
        return Member(History.of(str(n), codes), n % 2 == 0, str(n // 2), n // 2 % 2)

    result = evaluate(Cohort(tuple(map(member, range(40)))), LINEAR)
    assert {unit: each.value for unit, each in result.length.items()} == {
        "events": 0,
        "visits": 0.5,
    }
    assert "events alone scores 0.000" in result.notes[-1]


def test_a_patient_with_almost_nothing_raised_does_not_swamp_a_codes_rate():
    usual = [PatientRates(str(n), {"X:1": 0.5}, 1, 0) for n in range(10)]
    rate = averaged([*usual, PatientRates("odd", {"X:1": -0.5}, 1e-9, 0)], Cohort(())).codes[0].rate
    assert rate.value == pytest.approx(0.45)


def test_a_folds_own_labels_do_not_move_its_scores(cohort):
    flipped = tuple(replace(m, case=m.case != (m.fold == 0)) for m in cohort.members)
    plan = replace(LINEAR, only=[0])
    one, other = (
        evaluate(each, plan).logits for each in (cohort, replace(cohort, members=flipped))
    )
    assert one["lr"].tolist() == other["lr"].tolist()


def test_a_smaller_training_set_is_whole_groups_of_other_folds(cohort):
    whole, part = (training_part(cohort, 0, share, 0) for share in (1, 0.4))
    assert len(part) == pytest.approx(0.4 * len(whole), abs=4)
    assert len(part) == 4 * len(set(part.groups))
    assert {member.fold for member in whole.members} == {1}


def test_small_cohorts_get_fewer_folds_and_then_a_message():
    sizes = [len(rows_by_fold(with_folds(planted_cohort("timing", n)[0], 0))) for n in (4, 20, 80)]
    assert sizes == [2, 4, 10]
    with pytest.raises(ForecueError, match="3 cases and 9 controls"):
        with_folds(planted_cohort("timing", 3)[0], 0)


@pytest.mark.parametrize("effect", WITHOUT)
def test_mechanism_each_part_recovers_its_planted_effect(effect):
    assert recovered(measure(effect, cases=300, folds=1), effect)
