from forecue.records.synthetic import synthetic_cohort
from forecue.stats.folds import deal_folds


def test_without_a_seed_groups_are_dealt_in_the_order_of_their_names():
    assert deal_folds(["b", "10", "a", "9", "b"], 3).tolist() == [0, 0, 2, 1, 0]


def test_folds_keep_groups_whole_and_cases_even():
    cohort = synthetic_cohort(600)
    folds = deal_folds(cohort.groups, 5, seed=1, cases=cohort.labels)
    assert len(set(zip(cohort.groups, folds, strict=True))) == len(set(cohort.groups))
    cases = [sum(c for c, f in zip(cohort.labels, folds, strict=True) if f == n) for n in range(5)]
    assert max(cases) - min(cases) <= 1
