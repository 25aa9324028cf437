from types import SimpleNamespace

import pytest

from forecue import replay_file
from forecue.api.runtime import Runtime
from tests.cli.commands import forecue
from tests.devices import code_stat
from tests.speech.chest import compressions
from tests.speech.sounds import write_wav

TALK = """start_s,text
8,"No pulse. Starting compressions."
70,"That's VF. Charging to 200."
77,"Shock delivered."
200,"Still VF. Charging."
211,"Shock delivered."
260,"Keep going."
"""
BOUTS, SHOCKS = [(1010, 1070), (1080, 1200), (1214, 1250)], [1078, 1210]


def replay(*arguments):
    return forecue("replay", *arguments, "--scenario", "cardiac-arrest")


def shocks(session):
    done = (a for a in session["actions"] if (a["concept"], a["status"]) == ("shock", "done"))
    return [(action["time_s"], action["dose"]["amount"]) for action in done]


@pytest.fixture
def talk(tmp_path):
    (path := tmp_path / "talk.csv").write_text(TALK)
    return path


@pytest.fixture
def log(tmp_path):
    return code_stat(tmp_path, BOUTS, SHOCKS)


def test_a_log_is_put_on_the_recordings_clock_and_each_shock_counts_once(talk, log):
    session = replay(talk, "--with", log, "--json").json
    [(first_s, joules), (second_s, _)] = shocks(session)
    assert (first_s, second_s - first_s, joules) == pytest.approx((78, 132, 200), abs=0.5)
    assert (session["cpr"]["source"], session["cpr"]["fraction"]) == ("device", 0.9)
    assert [bout["rate"] for bout in session["cpr"]["bouts"]] == [120] * 3


def test_a_users_shift_is_used_as_given(talk, log):
    session = replay(talk, "--with", log, "--shift", "-1003", "--json").json
    assert shocks(session) == [(75, 200), (207, 200)]


def test_a_shock_in_an_action_log_and_in_the_device_counts_once(tmp_path, log):
    (actions := tmp_path / "log.csv").write_text("start_s,action\n5,VF\n79,shock\n211,shock\n")
    assert shocks(replay(actions, "--with", log, "--json").json) == [(79, 200), (211, 200)]


def test_a_clock_that_cannot_be_told_is_asked_for(tmp_path, log):
    (actions := tmp_path / "log.csv").write_text("start_s,action\n79,shock\n")
    assert "--shift" in replay(actions, "--with", log).refusal
    actions.write_text("start_s,action\n79,adrenaline\n")
    assert "--shift" in replay(actions, "--with", log).refusal


def test_a_table_timed_from_the_recording_is_not_moved(tmp_path, talk):
    (table := tmp_path / "cpr.csv").write_text("start,stop\n10,70\n80,110\n")
    for files in ([talk, "--with", table], [table]):
        cpr = replay(*files, "--json").json["cpr"]
        assert (cpr["bouts"][0]["start_s"], cpr["fraction"]) == (10, 0.9)


def test_a_log_replays_alone_into_the_terminal_and_the_debrief(tmp_path, log):
    result = replay(log, "--report", report := tmp_path / "debrief.html")
    assert "90%" in result.out
    assert "8.2 s before, 1.8 s after" in report.read_text("utf-8")


def test_a_transcript_alone_is_not_measured(talk):
    assert replay(talk, "--json").json["cpr"] is None
    assert "CPR quality: not measured" in replay(talk).out


def test_heard_bouts_tick_their_item_and_set_a_logs_clock(tmp_path, monkeypatch):
    wordless = SimpleNamespace(transcribe=lambda _: "")
    monkeypatch.setattr(Runtime, "load_recognizer", lambda *_: wordless)
    sound = write_wav(tmp_path / "room.wav", compressions(36, [(4, 16), (24, 33)]))
    heard = replay(sound, "--json").json
    assert heard["cpr"]["source"] == "microphone"
    assert heard["cpr"]["fraction"] == pytest.approx(21 / 29, abs=0.05)
    [ticked] = (tick for tick in heard["checklist"] if tick["time_s"])
    assert (ticked["concept"], ticked["time_s"]) == ("compressions", pytest.approx(4, abs=1))
    log = code_stat(tmp_path, [(504, 516), (524, 533)], [521])
    session = replay(sound, "--with", log, "--json").json
    assert session["cpr"]["source"] == "device"
    assert shocks(session) == [(pytest.approx(21, abs=1), 200)]


def test_python_joins_a_log_too_and_a_log_alone_is_not_graded(talk, log):
    session = replay_file(talk, "cardiac-arrest", device_log=log, shift=-1003)
    assert [each.time_s for each in session.cpr.shocks] == [75, 207]
    assert session.debrief.proposal is not None
    assert replay_file(log, "cardiac-arrest").debrief.proposal is None
