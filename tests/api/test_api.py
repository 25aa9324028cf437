"""The Python API gives what the commands give, and the examples of its page run."""

import re
import shutil
import subprocess
import sys

import pytest

import forecue
from forecue.cli.demo import DEMO
from forecue.store.database import DatabaseError
from forecue.store.log import EventLog
from tests.cli import commands
from tests.needs import ROOT

PAGE = (ROOT / "docs" / "python.md").read_text("utf-8")


def test_importing_the_package_loads_nothing_else():
    script = "import sys; a = {*sys.modules}; import forecue; print(*{*sys.modules} - a)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in loaded if name.split(".")[0] not in sys.stdlib_module_names] == [
        "forecue"
    ]


def test_every_name_loads_and_is_documented():
    assert [n for n in dir(forecue) if not (getattr(forecue, n).__doc__ and n in PAGE)] == []


def test_the_examples_of_the_page_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DEMO, "recording.vtt")
    steps = [f"s{n},{t},{act}" for n in range(6) for t, act in enumerate("abcd")]
    (tmp_path / "actions.csv").write_text("\n".join(["session,start,action", *steps]))
    rows = [f"p{n},2020-01-01,ICD10:{'I10' if n % 2 else 'J06.9'}" for n in range(40)]
    (tmp_path / "events.csv").write_text("\n".join(["patient,time,code", *rows]))
    labels = [f"p{n},{n % 2}" for n in range(40)]
    (tmp_path / "cohort.csv").write_text("\n".join(["patient,label", *labels]))
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
    assert "synthetic model" in capsys.readouterr().out
    assert names["stored"] == names["room"].summary()
    assert ("adrenaline", "due") in [(each.concept, each.kind) for each in names["advice"]]
    assert names["steps"].models["markov"].one_step.micro_f1.value == 1
    assert names["scores"].models["lr"].auroc.value == 1


def test_a_replay_is_the_command_s_whatever_kafka_is_set_to(monkeypatch):
    printed = commands.forecue("replay", DEMO, "-s", "bradycardia", "--json").json
    monkeypatch.setenv("FORECUE_KAFKA", "unused")
    replayed = forecue.replay_file(DEMO, "bradycardia")
    with forecue.open_session("bradycardia") as room:
        for line in replayed.transcript:
            room.hear(line.text, at=line.time_s, speaker=line.speaker)
        room.tick(at=replayed.duration_s)
    document = replayed.model_dump(mode="json")
    assert document == printed | {name: document[name] for name in ("session", "started_at")}
    assert (room.summary().actions, room.summary().advisories) == (
        replayed.actions,
        replayed.advisories,
    )


def test_advice_that_came_and_went_between_two_calls_is_not_returned():
    with forecue.open_session("cardiac-arrest") as room:
        room.hear("That's asystole.", at=1)
        assert "adrenaline" not in [each.concept for each in room.hear("We have ROSC.", at=60)]
    assert ("adrenaline", "due") in [(a.concept, a.kind) for a in room.summary().advisories]


def test_a_session_ends_on_an_exception_and_then_takes_nothing():
    with (
        pytest.raises(forecue.ForecueError, match="time_s"),
        forecue.open_session("anaphylaxis", learners="Learner A") as room,
    ):
        room.hear("Hello.", at=-1)
    stored = forecue.read_session(room.id)
    assert (stored.ended, stored.attendance.learners) == (True, ("Learner A",))
    with pytest.raises(forecue.ForecueError, match="has ended"):
        room.tick(at=5)


def test_an_input_that_the_database_refused_raises_and_is_stored_with_the_next(monkeypatch):
    def refuse(*_):
        raise DatabaseError("The disk is full.")

    with forecue.open_session("cardiac-arrest") as room:
        with monkeypatch.context() as patched:
            patched.setattr(EventLog, "append", refuse)
            with pytest.raises(forecue.ForecueError, match="disk is full"):
                room.report("vf", at=1)
        assert "shock" in [each.concept for each in room.tick(at=2)]


def test_an_action_that_the_pack_lacks_is_kept_with_a_warning(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("time,action\n1,asystole\n5,Epinephrine\n9,drug42\n")
    with pytest.warns(UserWarning, match="does not know .?drug42.?\\. "):
        session = forecue.replay_file(log, "cardiac-arrest")
    assert [action.concept for action in session.done] == ["asystole", "adrenaline", "drug42"]
    assert "drug42" in commands.forecue("replay", log, "-s", "cardiac-arrest").err


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: forecue.score_patient("nobody"), "No record of the patient"),
        (lambda: forecue.replay_file(DEMO, "bradycardia", patient="nobody"), "No record"),
        (lambda: forecue.replay_file("absent.vtt", "bradycardia"), r"absent\.vtt"),
        (lambda: forecue.replay_file(DEMO, "bradycardia", guideline="nice"), "aha"),
        (lambda: forecue.read_session("absent"), "There is no session"),
    ],
)
def test_bad_input_raises_the_one_kind_of_error(call, cause):
    with pytest.raises(forecue.ForecueError, match=cause):
        call()
