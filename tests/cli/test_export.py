import pytest

from forecue.models.anticipator.manifest import PRESETS
from tests.cli.researcher import SMALL, as_json, drills, forecue, refusal, write_log
from tests.needs import ROOT

PACK = "-s", "cardiac-arrest"


def done(session):
    return [(a["concept"], a["time_s"]) for a in session["actions"] if a["status"] == "done"]


@pytest.fixture
def stored(tmp_path):
    log = write_log(tmp_path / "log.csv", drills(["vf", "shock"], 3))
    return [as_json("replay", log, *PACK, "--session", f"drill{i}")["session"] for i in range(3)]


@pytest.mark.parametrize("name", ["out.csv", "out.xes.gz", "out.vtt"])
def test_an_export_replays_as_the_same_actions_and_is_known_as_the_same_session(tmp_path, name):
    recording = ROOT / "tests" / "data" / "sessions" / "vf_five_shocks.vtt"
    original = as_json("replay", recording, *PACK)
    forecue("sessions", "export", original["session"][:8], "-o", tmp_path / name)
    again = as_json("replay", tmp_path / name, *PACK)
    assert done(again) == done(original)
    assert as_json("evaluate", "sessions", *PACK)["sessions"] == 1


def test_with_no_id_all_sessions_go_to_stdout_oldest_first(stored):
    lines = forecue("sessions", "export").stdout.splitlines()
    assert lines[0] == "session,action,start_s,end_s,scenario,participant"
    assert lines[2::2] == [
        f"{id_},shock,{10 + i}.0,,cardiac-arrest," for i, id_ in enumerate(stored)
    ]


@pytest.mark.parametrize("name", ["all.csv", "all.xes"])
def test_an_export_trains_the_model_that_the_store_does(stored, tmp_path, monkeypatch, name):
    monkeypatch.setitem(PRESETS, "default", SMALL.model_copy(update={"updates": 5}))
    forecue("sessions", "export", "-o", tmp_path / name)
    training = "train", "anticipator", *PACK, "--start-from", "none", "--holdout", 0
    assert as_json(*training, tmp_path / name)["digest"] == as_json(*training)["digest"]


def test_what_cannot_be_exported_is_refused(stored, tmp_path):
    assert "one session, not 3" in refusal("sessions", "export", "--format", "vtt")
    assert "nothing to export" in refusal("sessions", "export", "-s", "anaphylaxis")
    assert ".xes" in refusal("sessions", "export", "--format", "xes", "-o", tmp_path / "a.csv")
