import contextlib
import gzip
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forecue.errors import FileError
from forecue.formats.logs import read_traces
from forecue.formats.ratings import read_ratings
from forecue.formats.recordings import RECORDING_SUFFIXES, read_recording
from forecue.formats.utterances import read_labelled_utterances, read_lines
from forecue.tables import files
from tests.formats.test_elan import document, tier
from tests.formats.test_ordinary_files import XLS
from tests.formats.test_subtitles import SRT, VTT
from tests.formats.test_transcripts import TRANSCRIPTS
from tests.formats.test_xes import event, log

READERS = read_recording, read_traces, read_ratings, read_lines, read_labelled_utterances
TABLE = "start_s,action\n1,caf\xe9\n"
SAMPLES = {
    "doses.csv": "time,end,action,text,dose,status\n1.5,2,epi,,1 mg IV,done\n3,,pads,on,,start\n",
    "clocks.csv": "case;start;end;action\na;23:59:00;23:59:30;x\na;0:01:00;;y\n",
    "dates.csv": "start,action\n31/01/2024 10:00 +01:00,x\n2024-02-01T10:00Z,y\n",
    "ratings.csv": "id,a,b\n1,9,2\n2,6.5,1\n3,8,4\n",
    "long.csv": "team,rater,score\n1,a,2\n1,b,3\n2,a,4\n2,b,4\n",
    "boris.csv": "time,behavior,modifiers,done\n-1,drug,epi|1 mL 1:1000,y\n2,drug,2 mg/mL,n\n",
    **TRANSCRIPTS,
    "a.vtt": VTT,
    "a.srt": SRT,
    "a.xes": log(("a", event("x", "10:00", "start"), event("x", "10:01"))),
    "a.eaf": document(tier("A", "x"), tier("B", "y", refers_to="A")),
}
splices = st.binary(max_size=4) | st.text('019:.,;-e"\n\t <>/\xb2', max_size=6).map(str.encode)


@pytest.mark.parametrize("suffix", RECORDING_SUFFIXES)
@pytest.mark.parametrize("content", [None, b"", b" \n", b"\x89PNG\r\n\x1a\n\0\0"])
def test_a_missing_empty_or_binary_file_is_refused_by_name(tmp_path, suffix, content):
    path = tmp_path / f"drill{suffix}"
    if content is not None:
        path.write_bytes(content)
    for read in READERS:
        with pytest.raises(FileError, match=f"drill{suffix}"):
            read(path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_told_how_to_become_utf8(saved, encoding):
    with pytest.raises(FileError, match=r"line \d: this is not UTF-8 text.* CSV UTF-8"):
        read_recording(saved(TABLE.encode(encoding)))


def test_a_folder_and_an_unknown_ending_are_told_apart(saved, tmp_path):
    with pytest.raises(FileError, match="this is a folder"):
        read_recording(tmp_path)
    with pytest.raises(FileError, match=r"Use one of \.vtt, \.srt, \.csv"):
        read_recording(saved(TABLE, "a.pdf"))


def test_a_cut_off_gzip_file_is_refused(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(TABLE.encode())[:-4])
    with pytest.raises(FileError, match="cut off"):
        read_recording(tmp_path / "a.csv.gz")


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
def test_the_size_limit_applies_to_the_uncompressed_text(saved, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", files.MEGABYTE)
    with pytest.raises(FileError, match="limit of 1 MB, uncompressed"):
        read_recording(saved(TABLE + " " * files.MEGABYTE, name))


def test_too_many_lines_are_refused_before_any_is_parsed(saved):
    with pytest.raises(FileError, match="5,000,000 lines"):
        read_recording(saved(TABLE + "\n" * files.MAX_LINES))


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), splices), max_size=3))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(saved, name, edits):
    content = SAMPLES[name].encode()
    for share, length, splice in edits:
        at = int(share * len(content))
        content = content[:at] + splice + content[at + length :]
    for read in READERS:
        with contextlib.suppress(FileError):
            assert isinstance(read(saved(content, name)), list)


@pytest.mark.parametrize("name", ["a.xls", "a.xlsx"])
def test_a_damaged_workbook_is_read_or_refused_but_never_crashes(saved, workbook, name):
    whole = (XLS if name == "a.xls" else workbook({"Log": [["action"], ["x"]]})).read_bytes()
    chance = random.Random(0)
    for _ in range(25):
        at = chance.randrange(min(len(whole), 2000))
        with contextlib.suppress(FileError):
            assert read_traces(saved(whole[:at] + chance.randbytes(4) + whole[at + 4 :], name))
