import pytest

from tests.cli.commands import forecue


def test_recognize_reads_each_line_on_its_own(tmp_path):
    path = tmp_path / "lines.txt"
    path.write_text("Give one milligram of epi, please.\n\nIt's in.\nVF, so no atropine.\n")
    lines = forecue("recognize", path, "--json").json
    assert [[(f["concept"], f["status"]) for f in line["found"]] for line in lines] == [
        [("adrenaline", "ordered")],
        [],
        [("vf", "done"), ("atropine", "negated")],
    ]
    assert lines[0]["found"][0]["dose"] == {"amount": 1, "unit": "mg"}
    assert "adrenaline 1 mg: ordered" in forecue("recognize", path).out


def test_a_scenario_adds_its_own_concepts(tmp_path):
    path = tmp_path / "lines.txt"
    path.write_text("This is anaphylaxis.\n")
    assert forecue("recognize", path, "--json").json[0]["found"] == []
    [line] = forecue("recognize", path, "--scenario", "anaphylaxis", "--json").json
    assert line["found"] == [{"concept": "anaphylaxis", "status": "done"}]


def test_utterances_are_scored_on_concept_and_status_together(tmp_path):
    path = tmp_path / "labelled.tsv"
    path.write_text(
        "utterance\tconcept\tstatus\n"
        "Pads are on.\tpads\tdone\n"
        "Epi's in.\tadrenaline\tordered\n"
        "<b>Hello</b>\tshock\tdone\n"
        "Good morning.\tnone\tnone\n"
    )
    report = tmp_path / "report.html"
    score = forecue("evaluate", "recognition", path, "--json", "--report", report).json
    assert (score["hits"], score["invented"], score["missed"]) == (1, 1, 2)
    assert (score["f1"], score["false_done_share"]) == (pytest.approx(0.4), 0.25)
    assert "&lt;b&gt;Hello" in report.read_text()


def test_a_recording_is_scored_by_each_action_once_and_in_time(tmp_path):
    (tmp_path / "one.csv").write_text(
        "start_s,text\n10,Pads are on.\n50,Shock delivered.\n90,Atropine given.\n"
    )
    truth = tmp_path / "truth.csv"
    truth.write_text(
        "session,action,start_s\none,attach_defib_pads,4\none,pads,12\none,shock,35\none,nap,1\n"
    )
    command = "evaluate", "recognition", tmp_path, "--truth", truth, "-s", "bradycardia", "--json"
    score = forecue(*command).json
    assert (score["hits"], score["invented"], score["missed"]) == (1, 2, 2)
    assert forecue(*command, "--tolerance", "15").json["concepts"]["shock"]["f1"] == 1
    assert "--truth" in forecue("evaluate", "recognition", tmp_path).refusal


def test_recordings_that_were_not_scored_are_named(tmp_path):
    for name in "one", "unlabelled":
        (tmp_path / f"{name}.csv").write_text("start_s,text\n10,Pads are on.\n")
    (tmp_path / "cut.vtt").write_text("WEBVTT\n\n00:00:01.000 --> 00:0")
    truth = tmp_path / "truth.csv"
    truth.write_text("session,action,start_s\none,pads,10\ncut,pads,1\nlost,pads,1\n")
    command = "evaluate", "recognition", tmp_path, "--truth", truth, "-s", "bradycardia"
    skipped = {each["name"] for each in forecue(*command, "--json").json["skipped"]}
    assert skipped >= {"cut.vtt", "unlabelled", "lost"}
    assert "cut.vtt" in forecue(*command).out
