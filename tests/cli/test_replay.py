import csv
import subprocess
import sys

import pytest

from forecue.models.anticipator.manifest import AnticipatorSettings
from forecue.models.anticipator.training import train
from forecue.procedure.traces import Step, Trace
from tests.cli.commands import done, forecue
from tests.needs import shared_data
from tests.packs.test_loading import PACK
from tests.speech.sounds import scene, write_wav

LINES = {5: "That's VF.", 12: "Shock delivered.", 20: "Give adrenaline.", 31: "It's in."}
FILES = {
    "talk.csv": "start_s,text\n" + "".join(f'{t},"{text}"\n' for t, text in LINES.items()),
    "excel.CSV": "\ufeffRoom 2\r\n\r\nText;Start_S\r\n"
    + "".join(f"{text};{t},0\r\n" for t, text in LINES.items()),
    "talk.vtt": "WEBVTT\n\n"
    + "".join(f"00:{t:02}.000 --> 00:{t + 1:02}.000\n{text}\n\n" for t, text in LINES.items()),
    "talk.srt": "".join(
        f"{t}\n00:00:{t:02},000 --> 00:00:{t + 1:02},000\n{text}\n\n" for t, text in LINES.items()
    ),
    "log.csv": "start_s,action\n5,VF\n12,shock\n31,Epinephrine\n",
}


def replay(path, *options, scenario="cardiac-arrest"):
    return forecue("replay", path, "--scenario", scenario, *options)


@pytest.fixture
def talk(tmp_path):
    path = tmp_path / "talk.csv"
    path.write_text(FILES["talk.csv"])
    return path


def test_the_demo_prints_a_timeline_a_checklist_and_lead_times(monkeypatch):
    monkeypatch.setenv("FORECUE_KAFKA", "127.0.0.1:1")  # it needs no broker, even if one is set
    result = forecue("demo")
    assert result.code == 0
    for part in (
        "Timeline",
        "Checklist",
        "Lead time",
        "not heard",
        "Prepare adrenaline 1 mg IV/IO",
    ):
        assert part in result.out


def test_the_demo_has_advice_from_both_sources_and_is_stored():
    session = forecue("demo", "--json").json
    assert session["ended"]
    assert (done(session, "shock"), done(session, "adrenaline")) == ([128, 264, 399], [418])
    assert {advisory["source"] for advisory in session["advisories"]} == {"guideline", "model"}
    assert forecue("sessions", "show", session["session"], "--json").json == session


def test_neither_help_nor_a_transcript_imports_torch():
    script = "import sys; from forecue.cli.app import app; app(['demo'], standalone_mode=False); "
    script += "sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize("name", FILES)
def test_every_form_of_one_session_gives_the_same_actions(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode())
    session = replay(tmp_path / name, "--json").json
    assert [done(session, each) for each in ("vf", "shock", "adrenaline")] == [[5], [12], [31]]


def test_a_recording_is_transcribed_with_progress_on_stderr(tmp_path):
    sound = scene(12, {1: "Starting chest compressions.", 7: "Shock delivered."})
    result = replay(write_wav(tmp_path / "room.wav", sound), "--json")
    assert done(result.json, "shock") == [pytest.approx(7, abs=1)]
    assert result.json["duration_s"] == pytest.approx(12, abs=0.1)
    assert "Transcribing" in result.err


@pytest.mark.parametrize(
    "name", ["GX010318.opus", "GX010319.mp3", "GX010336.opus", "GX010364.opus"]
)
def test_the_shock_of_a_real_recording_is_found_once(name):
    folder = shared_data("speech/egoems")
    with (folder / "keysteps.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if name.startswith(row["session"])]
    [start_s] = [float(row["start_s"]) for row in rows if row["action"] == "administer_shock_aed"]
    assert done(replay(folder / name, "--json").json, "shock") == [pytest.approx(start_s, abs=10)]


def test_tau_and_k_are_pinned_and_change_the_models_advice(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("start_s,action\n5,bradycardia\n15,blood_pressure\n25,oxygen\n45,atropine\n")

    def from_model(*options):
        session = replay(path, "--json", *options, scenario="bradycardia").json
        return session["options"], [a for a in session["advisories"] if a["source"] == "model"]

    options, advice = from_model("--tau", "0.1", "--k", "3")
    assert (options["tau"], options["k"]) == (0.1, 3)
    assert advice
    assert from_model("--tau", "1")[1] == []


def test_a_new_pack_works_at_once_and_its_model_is_fitted_only_once(tmp_path):
    (tmp_path / "asthma.yaml").write_text(PACK)
    (tmp_path / "talk.csv").write_text("start_s,text\n5,Peak flow is 200.\n40,Ventolin is on.\n")
    first, again = (
        replay(tmp_path / "talk.csv", "--json", scenario=tmp_path / "asthma.yaml") for _ in "12"
    )
    assert [advisory["lead_s"] for advisory in first.json["advisories"]] == [25]
    assert "Fitting" in first.err
    assert again.err == ""


def test_speech_cannot_drive_the_terminal(tmp_path):
    path = tmp_path / "talk.csv"
    path.write_text("start_s,text\n5,[bold]Pads are on[/x] \x1b[2J\x9b0m\n")
    result = replay(path)
    assert "[bold]Pads are on[/x]" in result.out
    assert not {"\x1b", "\x9b"} & set(result.out)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("missing.vtt", None),
        ("missing.mp3", None),
        ("missing", None),
        ("empty.csv", b""),
        ("empty.wav", b""),
        ("header.csv", b"start_s,text\n"),
        ("cut.vtt", FILES["talk.vtt"].encode()[:-28]),
        ("text.mp3", b"This is not sound." * 100),
        ("picture.vtt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
        ("notes.docx", b"PK\x03\x04"),
        ("late.csv", b"start_s,text\n5,That's VF.\nsoon,Shock delivered.\n"),
    ],
)
def test_a_bad_file_gets_one_message_and_leaves_no_session(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert name in replay(tmp_path / name).refusal
    assert forecue("sessions", "list", "--json").json == []


def test_a_cut_off_recording_leaves_no_session(tmp_path):
    whole = write_wav(tmp_path / "cut.wav", scene(3, {}))
    whole.write_bytes(whole.read_bytes()[:50_000])
    assert "cut" in replay(whole).refusal.partition("cut.wav")[2]
    assert forecue("sessions", "list", "--json").json == []


def test_a_bad_scenario_or_option_gets_one_message_and_leaves_no_session(talk, tmp_path):
    (tmp_path / "broken.yaml").write_text(PACK.replace("due_s: 10", "due_s: soon"))
    assert "cardiac-arrest" in replay(talk, scenario="snakebite").refusal
    assert "broken.yaml, line 15" in replay(talk, scenario=tmp_path / "broken.yaml").refusal
    assert "--tau" in replay(talk, "--tau", "7").refusal
    assert "talk.csv" in replay(talk, "--model", talk).refusal
    assert "FORECUE_DATABASE" in replay(talk, "--database", "sessions.db").refusal
    assert forecue("sessions", "list", "--json").json == []


def test_a_model_that_knows_nothing_of_the_scenario_is_called_out(talk, tmp_path):
    chores = [Trace(name, (Step("wash", 0), Step("dry", 5))) for name in "abcd"]
    train(chores, AnticipatorSettings(updates=2)).save(tmp_path / "chores.safetensors")
    result = replay(talk, "--model", tmp_path / "chores.safetensors")
    assert (result.code, result.err.count("only timers will advise")) == (0, 1)
