import random
from dataclasses import replace

import pytest
import torch

from forecue.errors import ForecueError
from forecue.models.anticipator.manifest import IPG, PAPER
from forecue.models.anticipator.training import train
from forecue.procedure.traces import Step, Trace
from tests.models.anticipator.procedures import (
    QUICK,
    QUICK_IPG,
    noise,
    resuscitations,
    steps,
    traces,
)

BEFORE_TREATMENT = steps("check", "vf", "airway", "access", "cpr")


def test_the_seed_decides_the_model():
    first, again, other = (train(resuscitations(8), QUICK, seed=s).digest for s in (1, 1, 2))
    assert first == again != other


def test_the_manifest_names_what_the_model_was_trained_on(model):
    assert model.manifest.sessions == tuple(trace.session for trace in resuscitations(60))
    assert model.manifest.origin == "generated"


def test_training_stops_early_when_there_is_nothing_to_learn():
    reports = []
    train(noise(40, 30, labels=6), IPG, progress=lambda *report: reports.append(report))
    assert reports == sorted(reports)
    (last_update, total), finished = reports[-2:]
    assert last_update < total / 2
    assert finished == (total, total)


def test_a_step_taken_three_times_in_four_gets_about_that_probability():
    rng = random.Random(0)
    courses = [["a", "b", "usual" if i % 4 else "rare", "c"] for i in range(200)]
    rng.shuffle(courses)
    model = train(traces(courses))
    assert model.within(steps("a", "b"), 1)["usual"] == pytest.approx(0.75, abs=0.06)
    assert model.within(steps("a"), 2)["usual"] == pytest.approx(0.75, abs=0.06)


def test_the_time_that_a_step_took_can_decide_the_next():
    def attempt(seconds):
        return Step("intubate", 0), Step("listen", seconds)

    outcomes = [(15, "secure"), (200, "call for help")] * 20
    sessions = [Trace(str(i), (*attempt(s + i), Step(a, 300))) for i, (s, a) in enumerate(outcomes)]
    model = train(sessions)
    assert model.within(attempt(30), 1)["secure"] > 0.75
    assert model.within(attempt(220), 1)["call for help"] > 0.75


def test_a_team_that_keeps_skipping_a_step_is_expected_to_skip_it_again():
    model = train(traces([["cpr", "mask", "breaths"] * 4] * 9 + [["cpr", "breaths"] * 2]), QUICK)
    first, later = (model.within(steps(*["cpr", "breaths"] * n, "cpr"), 1) for n in (0, 8))
    assert later["breaths"] > 2 * first["breaths"]


def test_the_papers_model_needs_the_procedure_so_far_to_tell_rhythms_apart():
    blind = QUICK_IPG.model_copy(update={"visited": False})
    assert train(resuscitations(40), QUICK_IPG).within(BEFORE_TREATMENT, 1)["shock"] > 0.8
    assert train(resuscitations(40), blind).within(BEFORE_TREATMENT, 1)["shock"] < 0.7


def test_the_papers_sizes_train():
    brief = PAPER.model_copy(update={"link_updates": 1, "updates": 2})
    soon = train(traces([["a", "b", "c"]] * 4), brief).within(steps("a"), 1)
    assert max(soon, key=soon.get) == "b"


def test_training_on_from_a_model_learns_new_labels_and_keeps_the_old(model):
    recorded = traces([["check", "torsades", "magnesium", "handover"]] * 4, prefix="recorded")
    later = train(recorded, start_from=model)
    assert later.within(steps("check", "torsades"), 1)["magnesium"] > 0.75
    assert later.within(BEFORE_TREATMENT, 1)["shock"] > 0.75
    assert later.manifest.parent == model.digest
    assert {*later.manifest.sessions} == {*model.manifest.sessions, *(t.session for t in recorded)}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", [QUICK, QUICK_IPG], ids=["default", "ipg"])
@pytest.mark.parametrize(
    "sessions",
    [
        pytest.param(traces([["a"], ["a"]]), id="one step"),
        pytest.param(traces([["a", "b"], [], ["c"]]), id="nothing in common"),
        pytest.param(traces([["a", "b"] * 200, ["a"]]), id="longer than the window"),
        pytest.param([replace(t, participant="p") for t in noise(3, 4, 2)], id="one participant"),
        pytest.param([Trace(s, (Step("a", float("nan")),) * 3) for s in "xy"], id="no times"),
    ],
)
def test_scant_or_odd_sessions_give_a_usable_model(sessions, settings):
    model = train(sessions, settings.model_copy(update={"updates": 5}))
    assert 0 < sum(model.within([], 1).values()) <= 1.0001


@pytest.mark.parametrize("sequences", [[], [["a", "b"]], [["a", "b"], []]])
def test_fewer_than_two_sessions_are_refused(sequences):
    with pytest.raises(ForecueError, match="at least 2 sessions"):
        train(traces(sequences))


@pytest.mark.skipif(torch.cuda.is_available(), reason="a CUDA device is present")
def test_asking_for_a_gpu_that_is_absent_says_so():
    with pytest.raises(ForecueError, match="No CUDA device"):
        train(resuscitations(4), device="cuda")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_cuda_agrees_with_the_cpu():
    on_cpu, on_gpu = (train(resuscitations(20), QUICK, device=d) for d in ("cpu", "cuda"))
    for done in range(len(BEFORE_TREATMENT) + 1):
        history = BEFORE_TREATMENT[:done]
        assert on_gpu.within(history, 2) == pytest.approx(on_cpu.within(history, 2), abs=0.03)
