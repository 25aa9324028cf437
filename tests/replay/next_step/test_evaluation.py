from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

from forecue.errors import ForecueError
from forecue.formats.logs import read_traces
from forecue.replay.next_step.evaluation import DEFAULT_MODEL, evaluate_anticipation
from forecue.replay.next_step.metrics import Measures
from tests.models.anticipator.procedures import noise, resuscitations, traces
from tests.needs import shared_data

BASELINES = ["markov", "n-gram", "logistic"]


@pytest.fixture(scope="module")
def reports():
    return []


@pytest.fixture(scope="module")
def result(reports):
    sessions = [replace(t, participant=f"p{i // 2}") for i, t in enumerate(resuscitations(24))]
    return evaluate_anticipation(sessions, progress=lambda done, of: reports.append(done / of))


def test_the_usual_models_are_the_default_the_paper_its_ablations_and_the_baselines(result):
    assert result.default == DEFAULT_MODEL
    assert {*result.models} == {DEFAULT_MODEL, "ipg", "ipg-no-links", "ipg-no-node2vec", *BASELINES}
    assert (result.sessions, result.groups, result.targets) == (24, 12, (24 * 6, 24 * 5))


def test_progress_rises_to_the_end(result, reports):
    assert reports == sorted(reports)
    assert reports[-1] == 1


def test_participants_are_dealt_into_folds_in_string_order(result):
    folds = {p.session: p.fold for p in result.predictions()}
    # Sorted: p0, p1, p10, p11, p2, p3, ...
    assert [folds[f"s{2 * p:03}"] for p in (0, 1, 10, 11, 2, 3)] == [0, 1, 2, 3, 4, 0]
    assert folds["s000"] == folds["s001"]


@pytest.mark.parametrize("name", [DEFAULT_MODEL, "markov"])
def test_the_scores_are_those_of_the_listed_predictions(result, name):
    scored = result.models[name]
    tasks = (scored.one_step, 1, 1), (scored.two_step, 2, 1), (scored.two_step_given_first, 1, 2)
    for score, horizon, first in tasks:
        own = [p for p in result.predictions() if (p.model, p.horizon) == (name, horizon)]
        truth, guessed = zip(
            *((p.truth, p.predicted) for p in own if p.steps_done >= first), strict=True
        )
        macro = f1_score(truth, guessed, labels=sorted(set(truth)), average="macro")
        assert score.micro_f1.value == pytest.approx(f1_score(truth, guessed, average="micro"))
        assert score.macro_f1.value == pytest.approx(macro)


def test_a_model_that_reads_the_history_is_clearly_ahead_of_markov(result):
    default, markov = result.models[DEFAULT_MODEL].one_step, result.models["markov"].one_step
    assert default.micro_f1.low > markov.micro_f1.high
    best = result.models[markov.best_baseline].one_step
    assert markov.over_baseline.value == pytest.approx(markov.micro_f1.value - best.micro_f1.value)
    assert markov.over_baseline.high < 0
    assert (best.over_baseline.value, best.over_baseline.low) == (0, None)


def test_the_certain_steps_are_the_confident_ones(result):
    default = result.models[DEFAULT_MODEL]
    assert default.next_step.precision.value == 1
    assert default.next_step.coverage.value == pytest.approx(4 / 6, abs=0.02)
    assert sum(b.count for b in default.next_step.bins) == result.targets[0]
    assert default.within_two.precision.value > 0.95
    assert result.models["markov"].within_two is None


def test_random_sequences_score_chance():
    result = evaluate_anticipation(noise(40, 30, labels=5), models=[DEFAULT_MODEL, "ipg", "n-gram"])
    for scored in result.models.values():
        assert scored.one_step.micro_f1.value == pytest.approx(0.2, abs=0.04)
        assert scored.two_step.micro_f1.value == pytest.approx(0.2, abs=0.04)
    assert result.models[DEFAULT_MODEL].next_step.precision is None


def test_a_step_that_no_other_session_has_is_always_missed():
    result = evaluate_anticipation(
        traces(["a", f"own {i}", "b"] for i in range(3)), models=[DEFAULT_MODEL, "logistic"]
    )
    assert not [p for p in result.predictions() if p.predicted == p.truth != "b"]
    assert result.folds == 3


def test_one_participants_sessions_are_held_out_one_by_one():
    sessions = [replace(t, participant="only") for t in resuscitations(6)]
    result = evaluate_anticipation(sessions, models=["markov"])
    assert (result.grouped_by, result.groups) == ("session", 6)


def test_baselines_cope_with_a_fold_that_has_nothing_to_learn_from():
    result = evaluate_anticipation(traces(["abc", "a", "a"]), models=BASELINES)
    assert {scored.two_step.micro_f1.value for scored in result.models.values()} == {0}


@pytest.mark.parametrize(
    ("sequences", "options", "message"),
    [
        ([], {}, "at least 2 with steps, and got 0"),
        (["abc"], {}, "at least 2 with steps, and got 1"),
        (["abc"] * 2, {}, "Too few sessions"),
        (["ab"] * 6, {}, "No session has three steps"),
        (["abc"] * 6, {"models": ["gru"]}, "No model is called 'gru'. Choose from ipg-plus"),
        (["abc"] * 6, {"tau": 75}, "not a probability"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(sequences, options, message):
    with pytest.raises(ForecueError, match=message):
        evaluate_anticipation(traces(sequences), **options)


def test_intervals_resample_groups_and_not_steps():
    right = np.repeat([True, False] * 5, 100)
    by_group = Measures(10, seed=0).mean(np.repeat(np.arange(10), 100), right)
    by_step = Measures(1000, seed=0).mean(np.arange(1000), right)
    assert (by_group.low, by_group.value, by_group.high) == pytest.approx((0.2, 0.5, 0.8))
    assert (by_step.low, by_step.high) == pytest.approx((0.469, 0.531), abs=0.005)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("50salads", [0.490, 0.289, 0.535, 0.282, 0.686, 0.428]),
        ("ccc19", [0.576, 0.411, 0.612, 0.466, 0.679, 0.518]),
    ],
)
def test_the_baselines_reproduce_the_reference_figures(name, expected):
    sessions = read_traces(shared_data(f"procedures/{name}.csv"))
    models = evaluate_anticipation(sessions, models=BASELINES).models.values()
    found = [score.micro_f1.value for m in models for score in (m.one_step, m.two_step)]
    assert found == pytest.approx(expected, abs=0.003)


def test_on_50salads_the_ipg_reaches_the_papers_figure_and_the_default_beats_the_baselines():
    sessions = read_traces(shared_data("procedures/50salads.csv"))
    models = evaluate_anticipation(sessions, models=[DEFAULT_MODEL, "ipg", "logistic"]).models
    assert models["ipg"].one_step.micro_f1.value >= 0.611
    assert models[DEFAULT_MODEL].one_step.over_baseline.value > -0.02
    assert models[DEFAULT_MODEL].two_step.over_baseline.low > 0
    assert models[DEFAULT_MODEL].within_two.error < 0.02
