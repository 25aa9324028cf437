import json
import zipfile

import pytest

from forecue.errors import FileError
from forecue.formats.logs import read_traces
from forecue.formats.recordings import Columns, read_recording
from forecue.formats.utterances import read_lines

HEARD = [(0, "Ann Lee", "Pads on, please."), (65, "Bo", "Last dose was at 2:50")]
(_, A, FIRST), (_, B, SECOND) = HEARD
SEGMENTS = [
    {"start": at, "end": at + 2, "text": f" {said}", "speaker": by} for at, by, said in HEARD
]

TRANSCRIPTS = {
    "otter.txt": f"Drill 4\nMon, Jan 4, 2027 9:00AM\n\n{A}  0:00  \nPads on,\nplease.\n\n"
    f"{B}  1:05  \n{SECOND}\n\nTranscribed by https://otter.ai\n",
    "teams.txt": f"{A} started transcription\n\n{A}   0:00\n{FIRST}\n{B}   1:05\n{SECOND}\n",
    "zoom.txt": f"[{A}] 23:59:30\n{FIRST}\n\n[{B}] 00:00:35\n{SECOND}\n",
    "inline.txt": f"[00:00:00] {A}: {FIRST}\n[00:01:05] {B}: {SECOND}\n",
    "whisper.txt": f"[00:00.000 --> 00:02.000]  {A}: {FIRST}\n"
    f"[01:05.000 --> 01:07.000]  {B}: {SECOND}",
    "cues.txt": f"0:0:0.0 --> 0:0:2.0\n{A}: {FIRST}\n\n0:1:5.0 --> 0:1:7.0\n{B}: {SECOND}\n",
    "whisperx.json": json.dumps({"segments": SEGMENTS, "language": "en"}),
    "cpp.json": json.dumps(
        {
            "transcription": [
                {"offsets": {"from": at * 1000, "to": at * 1000 + 900}, "text": f"{by}: {said}"}
                for at, by, said in HEARD
            ]
        }
    ),
    "elan.txt": f"Speech\t{A}\t00:00:00.000\t0.0\t00:00:02.000\t2.0\t{FIRST}\n"
    f"Talk\t{B}\t00:01:05.000\t65.0\t00:01:07.000\t67.0\t{SECOND}\n",
    "elan_ms.txt": f"{A}\t\t0\t2000\t2000\t{FIRST}\n{B}\t\t65000\t67000\t2000\t{SECOND}\n"
    "Comments\t\t0\t1000\t1000\tgood start\nActions\t\t0\t1000\t1000\tpads\n",
    "elan_tiers.txt": f"Begin Time - ss.msec\tEnd Time - ss.msec\t{A}\t{B}\tActions\n"
    f"0.0\t2.0\t{FIRST}\t\tpads\n65.0\t67.0\t\t{SECOND}\t\n",
}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_each_tools_export_gives_the_same_speech(saved, name):
    path = saved(TRANSCRIPTS[name], name)
    assert [(e.time_s, e.speaker, e.text) for e in read_recording(path)] == HEARD
    assert read_lines(path) == [FIRST, SECOND]


@pytest.mark.parametrize("name", ["elan_ms.txt", "elan_tiers.txt"])
def test_an_elan_tables_tiers_are_chosen_as_in_its_own_files(saved, name):
    path = saved(TRANSCRIPTS[name], name)
    assert [step.action for step in read_traces(path)[0].steps] == ["pads"]
    assert [e.text for e in read_recording(path, Columns(tiers=("bo",)))] == [SECOND]


@pytest.mark.parametrize("separator", ["\t", ", ", " , "])
def test_a_table_with_clock_times_is_still_a_table(saved, separator):
    for text in ("action|time\npads|0:02\nshock|0:09\n", "time|action\n0:02|pads\n0:09|shock\n"):
        events = read_recording(saved(text.replace("|", separator), "a.txt"))
        assert [(e.time_s, e.concept) for e in events] == [(2, "pads"), (9, "shock")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{"segments":\n[{"start": 1', "line 2: the JSON is cut off"),
        ("a.json", '{"resourceType": "Bundle"}', "not a transcript"),
        ("a.json", '[{"start": 1, "text": "a"}, {"text": "b"}]', "segment 2 lacks"),
        ("a.txt", "Ann  0:02\nClear.\n\nBo  0:05\n", "line 4: the last time has no text"),
        ("a.txt", TRANSCRIPTS["elan.txt"] + "Talk\tBo\t00:0", "line 3: the row has no annotation"),
    ],
)
def test_a_broken_transcript_says_where(saved, name, text, cause):
    with pytest.raises(FileError, match=cause):
        read_recording(saved(text, name))


def test_a_word_document_from_teams_gives_the_same_speech(tmp_path):
    turn = "<p><r><br/><t>{1}</t></r><r><t>   {0}</t></r><r><br/><t>{2}</t></r></p>"
    body = turn.format("0:00", A, FIRST) + turn.format("1:05", B, SECOND)
    with zipfile.ZipFile(path := tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", f"<document><p><t>Drill</t></p>{body}</document>")
    assert [(e.time_s, e.speaker, e.text) for e in read_recording(path)] == HEARD


def test_an_elan_tables_first_row_is_not_lost_for_a_stray_cell(saved):
    path = saved(TRANSCRIPTS["elan.txt"].replace("\t0.0\t", "\tn/a\t"), "a.txt")
    assert [e.text for e in read_recording(path)] == [FIRST, SECOND]
