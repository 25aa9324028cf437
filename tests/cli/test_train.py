import pytest

from forecue.models.anticipator.manifest import PRESETS
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.traces import Step
from tests.cli.researcher import SMALL, as_json, drills, forecue, refusal, write_log
from tests.needs import ROOT

COMMAND = "train", "anticipator"
ORDER = ["history", "monitor", "oxygen", "fluids"]
SAMPLES = ROOT / "tests" / "data" / "sessions"


@pytest.fixture(autouse=True)
def small_models(monkeypatch):
    monkeypatch.setitem(PRESETS, "default", SMALL)


@pytest.fixture
def log(tmp_path):
    return write_log(tmp_path / "log.csv", drills(ORDER, 8))


@pytest.fixture
def output(tmp_path):
    return tmp_path / "m.safetensors"


def test_a_log_trains_a_model_that_is_first_tested_on_a_quarter_of_it(log, output):
    result = as_json(*COMMAND, log, "-o", output)
    assert (result["sessions"], len(result["held_out"]["sessions"])) == (8, 2)
    assert result["held_out"]["new"]["accuracy"]["value"] == 1
    assert Anticipator.load(output).within([Step("history", 0)], 1)["monitor"] > 0.75


def test_the_seed_fixes_the_model(log):
    digests = [as_json(*COMMAND, log, "--holdout", 0, "--seed", s)["digest"] for s in (1, 1, 2)]
    assert digests[0] == digests[1] != digests[2]


def test_a_better_model_becomes_the_packs_and_is_never_scored_on_its_own_sessions(log, tmp_path):
    result = as_json(*COMMAND, log, "-s", "anaphylaxis", "--start-from", "none")
    assert (result["held_out"]["better"], result["installed"]) == (True, True)
    renamed = write_log(tmp_path / "copy.csv", {"other": drills(ORDER, 1)["drill0"]})
    assert "trained on it" in refusal("evaluate", "sessions", renamed, "-s", "anaphylaxis")
    session = as_json("replay", renamed, "-s", "anaphylaxis")
    assert ("fluids", 10) in [(each["concept"], each["time_s"]) for each in session["advisories"]]
    assert "trained on it" in refusal("evaluate", "sessions", "-s", "anaphylaxis")


def test_a_worse_model_replaces_nothing_unless_forced(log, output, tmp_path, monkeypatch):
    forecue(*COMMAND, log, "-o", output, "--holdout", 0)
    before = output.read_bytes()
    monkeypatch.setitem(PRESETS, "default", SMALL.model_copy(update={"scorer": 0, "updates": 1}))
    more = write_log(tmp_path / "more.csv", drills(ORDER, 4, first=8))
    assert "did no better" in refusal(*COMMAND, more, "-o", output)
    assert "could not be compared" in refusal(*COMMAND, log, "-o", output)
    assert output.read_bytes() == before
    forced = as_json(*COMMAND, more, "-o", output, "--force")
    assert Anticipator.load(output).digest == forced["digest"]


def test_stored_sessions_start_from_the_packs_model_which_stays_if_untested(tmp_path):
    forecue("replay", SAMPLES / "hypo_floor.vtt", "-s", "hypoglycaemia")
    result = as_json(*COMMAND)
    assert (result["sessions"], result["held_out"], result["installed"]) == (1, None, False)
    assert Anticipator.load(result["model"]).manifest.parent is not None
    evaluation = "evaluate", "sessions", "-s", "hypoglycaemia"
    assert as_json(*evaluation)["sessions"] == 1
    for source in ([], [SAMPLES / "hypo_floor.vtt"]):
        assert "trained on it" in refusal(*evaluation, *source, "--model", result["model"])


def test_training_on_from_a_file_keeps_its_actions_and_skips_its_sessions(log, output, tmp_path):
    forecue(*COMMAND, log, "-o", output, "--holdout", 0)
    more = write_log(tmp_path / "more.csv", drills(["history", "juggle"], 1, first=8))
    result = as_json(*COMMAND, log, more, "--start-from", output)
    assert (result["sessions"], len(result["skipped"]), result["labels"]) == (1, 8, 5)


def test_what_cannot_be_trained_on_is_refused_with_the_fix(log, output):
    assert "--scenario" in refusal(*COMMAND, SAMPLES / "hypo_floor.vtt")
    assert "--scenario" in refusal(*COMMAND, log, "--start-from", "pack")
    assert "No session is stored" in refusal(*COMMAND)
    output.write_text("notes")
    assert "--force" in refusal(*COMMAND, log, "-o", output)
