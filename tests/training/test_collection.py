import os

import pytest

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.packs.loading import load_scenario
from forecue.training.collection import collect
from forecue.training.recordings import read_recordings

SPEECH = "WEBVTT\n\n00:01.000 --> 00:02.000\nOxygen is on\n"
LOG = "session,time_s,concept\n"


@pytest.fixture
def gather(tmp_path):
    def written(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return collect([tmp_path], lambda path: read_recordings(path, Columns(), timed=True))

    return written


def names(collection):
    return [recording.name for recording in collection.recordings]


def reasons(collection):
    return {each.name: each.reason for each in collection.skipped}


def test_a_table_about_the_recordings_beside_it_is_not_a_session(gather):
    found = gather({"a.vtt": SPEECH, "labels.csv": LOG + "a,1,oxygen\nb,2,shock\n"})
    assert names(found) == ["a"]
    assert "about other recordings, such as a.vtt" in reasons(found)["labels.csv"]


def test_what_cannot_be_read_is_named_and_stops_nothing(gather):
    files = {"a.vtt": SPEECH, "a.wav": "", "a.json": "{}", "cut.csv": LOG + "b,soon,shock\n"}
    found = gather({**files, "forbidden.csv": LOG + "c,1,shock\n", ".hidden/b.vtt": SPEECH})
    assert names(found) == ["a"]
    assert reasons(found).keys() == {"a.wav", "a.json", "cut.csv", "forbidden.csv"}
    assert reasons(found)["a.wav"] == "its transcript is used"
    assert reasons(found)["cut.csv"].startswith("line 2")


def test_a_fault_in_a_file_named_alone_or_a_wrong_path_is_an_error(tmp_path):
    for paths in ([tmp_path / "a.csv"], [tmp_path, tmp_path / "absent"], [tmp_path]):
        with pytest.raises(FileError):
            collect(paths, lambda path: read_recordings(path, Columns(), timed=True))


def test_sessions_of_one_name_in_two_logs_stay_apart(gather):
    found = gather({"mon.csv": LOG + "1,0,oxygen\n", "tue.csv": LOG + "1,0,shock\n"})
    assert names(found.distinct()) == ["1 in mon.csv", "1 in tue.csv"]


def test_a_copy_counts_once_even_with_its_clock_shifted(gather):
    log = LOG + "a,0,vf\na,9,shock\nb,0,vf\nb,9,shock\n"
    found = gather({"1.csv": log, "2.csv": LOG + "c,100,VF\nc,109,Shock\n"}).distinct()
    assert (names(found), reasons(found)) == (["a", "b"], {"c": "it is the same recording as 'a'"})


def test_a_scenario_column_filters_only_where_it_names_packs(gather):
    header = "session,time_s,concept,scenario\n"
    packs = header + "a,0,vf,cardiac_arrest\nb,0,vf,stroke\n"
    found = gather({"1.csv": packs, "2.csv": header + "c,0,vf,Pre\n"})
    assert names(found.of_scenario(load_scenario("cardiac-arrest"))) == ["a", "c"]


def test_a_file_name_need_not_be_utf8(gather):
    found = gather({os.fsdecode(b"s\xe9ance.vtt"): SPEECH, os.fsdecode(b"\xe9.md"): ""})
    assert (names(found), list(reasons(found))) == (["s?ance"], ["?.md"])
