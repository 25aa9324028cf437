import csv
from dataclasses import replace

import pytest

from forecue.replay.next_step.evaluation import DEFAULT_MODEL, MODELS
from tests.cli.researcher import SMALL, Page, as_json, drills, refusal, write_log

COMMAND = "evaluate", "anticipation"


@pytest.fixture
def log(tmp_path):
    return write_log(tmp_path / "log.csv", drills(["look", "charge", "clear", "shock"], 6))


@pytest.fixture
def two_scenarios(tmp_path):
    rows = [
        f"{scenario}{i},{action},{scenario}"
        for scenario, count in (("cardiac_arrest", 3), ("stroke", 4))
        for i in range(count)
        for action in ("look", "listen", "feel")
    ]
    path = tmp_path / "both.csv"
    path.write_text("\n".join(["session,action,scenario", *rows]))
    return path


def test_a_fixed_order_is_predicted_and_prompted_one_and_two_gaps_early(log, tmp_path, monkeypatch):
    monkeypatch.setitem(MODELS, DEFAULT_MODEL, replace(MODELS[DEFAULT_MODEL], method=SMALL))
    result = as_json(
        *(*COMMAND, log, "--model", f"{DEFAULT_MODEL},markov", "--lead-time", "Shock"),
        *("--preparation", 20, "--report", tmp_path / "r.html"),
    )
    assert result["default"] == DEFAULT_MODEL
    assert [(m["f1_1"], m["f1_2"]) for m in result["models"].values()] == [(1, 1), (1, 1)]
    leads = result["lead_times_before_safety"]["shock"]
    # The gaps are 10 to 15 s.
    assert [(k["n"], k["mean_s"], k["capped_mean_s"]) for k in leads.values()] == [
        (6, 12.5, 12.5),
        (6, 25, 20),
    ]
    page = Page(tmp_path / "r.html")
    assert page.stands_alone
    assert {"Two steps, given the first", "Lead time, before the safety rules"} <= set(page.texts)


def test_each_out_of_fold_prediction_is_written(log, tmp_path):
    as_json(*COMMAND, log, "--model", "markov", "--predictions", tmp_path / "p.csv")
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text().splitlines()))
    assert [row["horizon"] for row in rows] == ["1"] * 18 + ["2"] * 12
    assert [row["predicted"] for row in rows[:3]] == ["charge", "clear", "shock"]


def test_scenario_filters_the_files_own_column(two_scenarios):
    result = as_json(*COMMAND, two_scenarios, "--model", "markov", "--scenario", "cardiac-arrest")
    assert result["sessions"] == 3


def test_a_wrong_scenario_lists_those_present(two_scenarios, log):
    assert "'cardiac_arrest', 'stroke'" in refusal(*COMMAND, two_scenarios, "-s", "sepsis")
    assert "no column names scenarios" in refusal(*COMMAND, log, "-s", "sepsis")


def test_lead_times_need_times_a_known_action_and_an_anticipator(two_scenarios, log):
    assert "needs times" in refusal(*COMMAND, two_scenarios, "--lead-time", "feel")
    assert "'charge', 'clear'" in refusal(*COMMAND, log, "--lead-time", "feel")
    assert "baseline" in refusal(*COMMAND, log, "--lead-time", "shock", "--model", "markov")


def test_predictions_never_overwrite_the_log(log):
    assert "the file being read" in refusal(*COMMAND, log, "--predictions", log)
