import shutil
from collections import defaultdict

import pytest

from forecue.models.anticipator.manifest import PRESETS
from forecue.models.anticipator.training import train
from forecue.procedure.traces import Step, Trace
from tests.cli.researcher import SMALL, Page, as_json, drills, forecue, refusal, write_log
from tests.needs import ROOT

COMMAND = "evaluate", "sessions"
SAMPLES = ROOT / "tests" / "data" / "sessions"
ORDER = ["history", "monitor", "oxygen", "fluids"]
PACK = """
id: drill
title: A drill
source: none
checklist: [{concept: fluids, text: Gives fluids}]
treatments:
  - {concept: fluids, dose: {amount: 500, unit: mL, route: IV}, preparation_s: 15}
timers:
  - {advise: fluids, why: the story suggests it, after: [history], prepare_s: 5}
"""


@pytest.fixture(scope="module")
def drill(tmp_path_factory):
    """The options for a pack with one timer, and a model that has learned ``ORDER``."""
    folder = tmp_path_factory.mktemp("drill")
    (folder / "drill.yaml").write_text(PACK)
    traces = [
        Trace(name, tuple(Step(action, time) for time, action in steps))
        for name, steps in drills(ORDER, 8, first=2).items()
    ]
    train(traces, SMALL).save(folder / "m.safetensors")
    return "--scenario", folder / "drill.yaml", "--model", folder / "m.safetensors"


def test_each_source_is_measured_alone_though_the_timer_speaks_first(drill, tmp_path):
    result = as_json(*COMMAND, write_log(tmp_path / "a.csv", drills(ORDER, 2)), *drill)
    # Fluids go in at 30 and 33 s. The timer fires at 5 s, and the model k steps before.
    fluids = result["lead_times"]["fluids"]
    assert (fluids["n"], fluids["mean_s"], fluids["capped_mean_s"]) == (2, 26.5, 15)
    assert {who: a["overall"]["mean_s"] for who, a in result["advice"].items()} == {
        "system": 26.5,
        "model": 21,
        "timers": 26.5,
    }
    assert result["by_k"]["1"]["model"]["actions"]["fluids"]["mean_s"] == 10.5
    assert not (tmp_path / "home" / "forecue.db").exists()


def test_advice_that_is_never_followed_is_a_false_prompt(drill, tmp_path):
    sessions = drills(ORDER, 1) | drills(ORDER[:-1], 1, first=1)
    result = as_json(*COMMAND, write_log(tmp_path / "a.csv", sessions), *drill)
    overall = result["advice"]["system"]["overall"]
    assert (overall["n"], overall["done"], overall["false_per_session"]["value"]) == (1, 1, 0.5)


def test_the_sweep_agrees_with_a_run_at_that_threshold():
    recording = SAMPLES / "vf_five_shocks.vtt", "-s", "cardiac-arrest"
    swept = as_json(*COMMAND, *recording)["sweep"]
    direct = as_json(*COMMAND, *recording, "--tau", 0.4, "-k", 1)["advice"]["model"]["overall"]
    assert direct["n"] > 0
    assert [point["model"] for point in swept if (point["k"], point["tau"]) == (1, 0.4)] == [direct]


def test_lead_times_agree_with_the_sessions_own_advisories():
    recording = SAMPLES / "vf_five_shocks.vtt", "-s", "cardiac-arrest", "--guideline", "erc"
    session = as_json("replay", *recording)
    leads = defaultdict(list)
    for action in (action for action in session["actions"] if action["status"] == "done"):
        stood = [
            action["time_s"] - advisory["time_s"]
            for advisory in session["advisories"]
            if (advisory["concept"], advisory["until_s"]) == (action["concept"], action["time_s"])
        ]
        leads[action["concept"]] += [max(stood)] if stood else []
    expected = {
        name: (len(of), pytest.approx(sum(of) / len(of))) for name, of in leads.items() if of
    }
    assert "shock" in expected
    for source in (recording, ("-s", "cardiac-arrest")):
        result = as_json(*COMMAND, *source)
        assert {c: (f["n"], f["mean_s"]) for c, f in result["lead_times"].items()} == expected
        assert result["guideline"] == "erc"
    assert len(as_json("sessions", "list")) == 1


def test_shocks_and_doses_are_counted_against_the_guideline(tmp_path):
    sessions = {
        "vf": [(0, "vf"), (10, "shock"), (130, "shock"), (140, "adrenaline"), (200, "rosc")],
        "flat": [(0, "asystole"), (20, "adrenaline"), (280, "adrenaline"), (400, "rosc")],
        "slack": [(0, "pea"), (30, "shock"), (60, "adrenaline"), (500, "rosc")],
        "well": [(0, "oxygen"), (20, "monitor")],
    }
    result = as_json(*COMMAND, write_log(tmp_path / "a.csv", sessions), "-s", "cardiac-arrest")
    doses = [each["adrenaline"] for each in result["per_session"]]
    assert [d and (d["guideline"], d["team"]) for d in doses] == [(1, 1), (2, 2), (3, 1), None]
    # MSR = 2/3, MSC = 2/3 and MSE = 2/3, so nothing is left for the sessions.
    assert result["adrenaline"]["team"]["ICC(2,1)"]["value"] == pytest.approx(0, abs=1e-9)
    outcomes = "rightly", "missed", "wrongly", "rightly_not"
    assert [result["defibrillator"]["system"][name] for name in outcomes] == [1, 0, 0, 3]
    assert [result["defibrillator"]["team"][name] for name in outcomes] == [1, 0, 1, 2]


def test_a_folders_other_files_are_named_and_its_names_stay_text(drill, tmp_path):
    folder, name = tmp_path / "study", "<b>$\\frac$"
    write_log(folder / "a.csv", {name: drills(ORDER, 1)["drill0"]})
    write_log(folder / "lunch.csv", {"lunch": [(0, "chop"), (5, "fry")]})
    shutil.copy(SAMPLES / "truth.csv", folder)
    (folder / "README.md").write_text("# A study")
    result = as_json(*COMMAND, folder, *drill, "--report", tmp_path / "r.html")
    assert result["sessions"] == 1
    assert {each["name"] for each in result["skipped"]} == {"README.md", "truth.csv", "lunch"}
    page = Page(tmp_path / "r.html")
    assert page.stands_alone
    assert name in page.texts
    assert "upper bound on time saved" in " ".join(forecue(*COMMAND, folder, *drill).stdout.split())


def test_a_session_named_in_the_models_manifest_is_left_out(drill, tmp_path):
    result = as_json(*COMMAND, write_log(tmp_path / "a.csv", drills(ORDER, 3)), *drill)
    assert [each["session"] for each in result["per_session"]] == ["drill0", "drill1"]
    assert [each["name"] for each in result["skipped"]] == ["drill2"]


def test_a_model_that_knows_nothing_that_the_pack_prepares_is_flagged(drill, tmp_path):
    log = write_log(tmp_path / "a.csv", drills(ORDER, 1))
    assert not as_json(*COMMAND, log, *drill)["caveats"]
    assert "knows none" in as_json(*COMMAND, log, "-s", "cardiac-arrest", *drill[2:])["caveats"][0]


def test_a_rerun_counts_once_and_an_unknown_model_is_flagged(drill, tmp_path):
    log = write_log(tmp_path / "a.csv", drills(ORDER, 1))
    forecue("replay", log, "-s", "anaphylaxis")
    rerun = as_json("sessions", "rerun", *drill[2:])
    result = as_json(*COMMAND, "-s", "anaphylaxis")
    assert [each["session"] for each in result["per_session"]] == [rerun["session"]]
    assert "same recording" in result["skipped"][0]["reason"]
    assert "cannot be checked" in result["caveats"][0]


def test_cross_validation_scores_each_session_on_a_model_of_the_others(tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS, "default", SMALL)
    sessions = drills(ORDER, 8)
    sessions["odd"] = [(0, "history"), (9, "monitor"), (19, "rash"), (30, "adrenaline")]
    log = write_log(tmp_path / "a.csv", sessions)
    result = as_json(*COMMAND, log, "-s", "anaphylaxis", "--cross-validate")
    actions = result["advice"]["model"]["actions"]
    assert (actions["fluids"]["n"], actions["fluids"]["done"]) == (8, 8)
    assert (actions["adrenaline"]["n"], actions["adrenaline"]["done"]) == (0, 1)


def test_too_little_to_measure_is_refused_with_the_cause(tmp_path):
    log = write_log(tmp_path / "a.csv", drills(ORDER, 2))
    assert "No session of anaphylaxis is stored" in refusal(*COMMAND, "-s", "anaphylaxis")
    assert "Too few" in refusal(*COMMAND, log, "-s", "anaphylaxis", "--cross-validate")
