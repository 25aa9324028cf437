import io
import os
import stat
import sys
import threading
import time
from datetime import UTC, datetime, timedelta

import pytest

from forecue.engine.engine import Engine, Submission
from forecue.models.anticipator.manifest import FILES
from forecue.models.anticipator.packs import BUNDLED, PackModels
from forecue.packs.loading import load_bundled
from forecue.privacy import erasure as privacy
from forecue.privacy.pseudonyms import Pseudonyms
from forecue.procedure.events import (
    ActionCorrected,
    ActionReported,
    Attendance,
    SessionEnded,
    SpeechHeard,
    StartRequested,
)
from forecue.records.events import HealthEvent
from forecue.settings import Settings
from forecue.store import patients
from forecue.store.database import Database
from forecue.store.log import EventLog
from forecue.store.tombstones import ErasedError
from tests.cli.commands import done, forecue
from tests.store.test_charts import about
from tests.store.test_erasure import bytes_under
from tests.store.test_log import NOON, write


@pytest.fixture
def settings():
    return Settings()


@pytest.fixture
def log(settings):
    with EventLog(settings.database_url) as opened:
        yield opened


@pytest.fixture
def record(log, settings):
    """Stores a session with its sound, in all of which one made-up word is heard and written."""
    engine = Engine(log, PackModels(settings.home))

    def record(session, word="zebra", days_ago=0, ended=True):
        attendance = Attendance(learners=(f"=Learner {word}",), room=word)
        pack = load_bundled("cardiac-arrest")
        messages = [
            StartRequested(scenario=pack, title=word, attendance=attendance),
            SpeechHeard(time_s=5, text=f"shock delivered, {word}", speaker=word),
            ActionReported(time_s=9, concept=f"asked {word}"),
            ActionCorrected(time_s=20, concept="adrenaline", to_s=15),
            *[SessionEnded(time_s=30)] * ended,
        ]
        at = datetime.now(UTC) - timedelta(days=days_ago)
        engine.submit(Submission(session, message, sent_at=at) for message in messages)
        settings.audio_folder.mkdir(exist_ok=True)
        settings.audio_path(session).write_text(word)
        return engine

    return record


@pytest.fixture
def answer(monkeypatch):
    def at_a_terminal(text):
        keyboard = io.StringIO(f"{text}\n")
        keyboard.isatty = lambda: True
        monkeypatch.setattr(sys, "stdin", keyboard)

    return at_a_terminal


def listed(*options):
    return [each["session"] for each in forecue("sessions", "list", "--json", *options).json]


def test_erasing_takes_every_byte_of_a_session_and_none_of_another(record, settings):
    record("ward/1", "zebra")
    record("ward/1.5", "okapi")
    settings.audio_path("ward/1", ".m4a").write_text("zebra")
    kept = forecue("sessions", "show", "ward/1.5", "--json").json
    assert forecue("sessions", "rebuild").code == 0
    assert forecue("sessions", "erase", "ward/1", "--yes").out == "Erased 1 session.\n"
    assert b"zebra" not in bytes_under(settings.home)
    assert forecue("sessions", "show", "--json").json == kept
    assert settings.saved_audio("ward/1.5").read_text() == "okapi"
    assert "was erased" in forecue("sessions", "show", "ward/1").refusal
    # Said again, it must not move on to the session whose id begins the same.
    assert "Erased before: 1" in forecue("sessions", "erase", "ward/1", "--yes").out
    assert listed() == ["ward/1.5"]


def test_erase_never_guesses(record, answer):
    record("abcdef-1")
    assert forecue("sessions", "erase", "--yes").code == 2
    assert "give --yes" in forecue("sessions", "erase", "abcdef-1").refusal
    assert "empty id" in forecue("sessions", "erase", "", "--yes").refusal
    assert "at least 6" in forecue("sessions", "erase", "a", "--yes").refusal
    assert "no session 'z'" in forecue("sessions", "erase", "abcdef-1", "z", "--yes").refusal
    answer("")
    declined = forecue("sessions", "erase", "a")
    assert (declined.code, "Learner zebra" in declined.err) == (1, True)
    assert listed() == ["abcdef-1"]
    answer("y")
    assert forecue("sessions", "erase", "a").code == 0
    assert listed() == []


def test_a_room_that_is_still_talking_cannot_bring_its_session_back(record, settings):
    engine = record("live", ended=False)
    forecue("sessions", "erase", "live", "--yes")
    for _ in ("from memory", "from the log"):
        with pytest.raises(ErasedError):
            engine.submit([Submission("live", SpeechHeard(time_s=40, text="zebra"))])
    assert b"zebra" not in bytes_under(settings.home)


def test_what_a_rerun_a_trained_model_and_kafka_keep_is_reported(record, settings, log):
    record("first")
    rerun = forecue("sessions", "rerun", "first", "--json").json["session"]
    manifest, arrays = FILES.read(BUNDLED / "cardiac-arrest.safetensors")
    for name, session in ("knows", "first #0123456789abcdef"), ("other", "first one"):
        path = settings.home / "models" / "trained" / f"{name}.safetensors"
        FILES.write(path, manifest.model_copy(update={"sessions": (session,)}), arrays)
    copy, model, kafka = privacy.erase_sessions(log, Settings(kafka="unused"), ["first"]).notes
    assert "retention" in kafka
    assert rerun in copy
    assert "knows.safetensors" in model


def test_a_patient_is_erased_to_the_byte_and_stays_out_until_readmitted(log, settings):
    events = [HealthEvent("MRN-77", "ICD10:B20", "diagnosis", NOON)]
    patients.add(log.database, events)
    write(log, "a", *about("MRN-77"))
    assert "no patient 'MRN'" in forecue("ehr", "erase", "MRN", "--yes").refusal
    assert "give --yes" in forecue("ehr", "erase", "MRN-77").refusal
    assert "No patient" in forecue("ehr", "readmit", "MRN-77").refusal
    erased = forecue("ehr", "erase", "MRN-77", "--yes", "--json").json
    assert erased["sessions"] == ["a"]
    assert "train risk" in erased["notes"][-1]
    assert patients.add(log.database, events).events == 0
    left = bytes_under(settings.home)
    assert not any(word in left for word in (b"MRN-77", b"ICD10:B20", b"Penicillin"))
    assert forecue("ehr", "readmit", "MRN-77").code == 0
    assert patients.add(log.database, events).events == 1


def test_nothing_is_pruned_until_a_period_is_set(record, settings, monkeypatch):
    for session, days in ("old", 31), ("recent", 29), ("today", 0):
        record(session, session * 3, days_ago=days)
    assert "No retention period" in forecue("prune").out
    assert "erase 1 session" in forecue("retention", "30").refusal
    assert forecue("retention", "30", "--yes", "--json").json == {"days": 30, "expired": 1}
    assert forecue("prune", "--dry-run", "--json").json["sessions"] == ["old"]
    assert listed() == ["today", "recent", "old"]
    assert forecue("prune", "--json").json["sessions"] == ["old"]
    assert b"oldoldold" not in bytes_under(settings.home)
    assert forecue("retention", "off", "--json").json["days"] is None
    monkeypatch.setenv("FORECUE_RETENTION_DAYS", "7")
    assert forecue("prune", "--json").json["sessions"] == ["recent"]


@pytest.mark.parametrize("period", ["0", "1.5", "9" * 30])
def test_a_period_that_is_not_one_is_refused(period, monkeypatch):
    assert "period" in forecue("retention", period, "--yes").refusal
    monkeypatch.setenv("FORECUE_RETENTION_DAYS", period)
    assert "FORECUE_RETENTION_DAYS" in forecue("prune").refusal


def test_a_server_prunes_at_its_start_and_daily_by_the_latest_period(
    record, log, settings, monkeypatch
):
    monkeypatch.setattr(privacy, "DAY_S", 0.05)
    monkeypatch.setattr(privacy, "LOOK_EVERY_S", 0.01)
    record("old", days_ago=31)
    record("recent", days_ago=3)
    privacy.set_retention_days(log, 30)
    with privacy.pruning_daily(settings):
        assert listed() == ["recent"]
        privacy.set_retention_days(log, 2)
        deadline = time.monotonic() + 30
        while log.sessions() and time.monotonic() < deadline:
            time.sleep(0.01)
    assert list(settings.audio_folder.iterdir()) == []


def test_a_server_erases_on_time_but_rewrites_the_file_only_once_no_room_is_live(
    record, log, settings, monkeypatch
):
    rewritten, rewrite = threading.Event(), Database.rewrite_file
    monkeypatch.setattr(Database, "rewrite_file", lambda db: (rewrite(db), rewritten.set()))
    monkeypatch.setattr(privacy, "LOOK_EVERY_S", 0.01)
    record("old", "quokka", days_ago=31)
    record("forgotten", days_ago=2, ended=False)
    engine = record("live", ended=False)
    privacy.set_retention_days(log, 30)
    with privacy.pruning_daily(settings):
        assert listed() == ["live", "forgotten"]
        assert not rewritten.wait(0.2)
        engine.submit([Submission("live", SessionEnded(time_s=30))])
        assert rewritten.wait(30)
    assert b"quokka" not in bytes_under(settings.home)


def test_a_database_that_cannot_be_pruned_does_not_stop_a_server(tmp_path, caplog):
    (tmp_path / "notes").write_text("notes " * 100)
    with privacy.pruning_daily(Settings(database=f"sqlite:///{tmp_path / 'notes'}")):
        assert "tried again" in caplog.text


def test_prune_finishes_an_erasure_that_was_interrupted(record, settings, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    record("a")
    settings.upload_folder.mkdir()
    for name, age_s in ("zebra", 2 * privacy.DAY_S), ("arriving", 60):
        (settings.upload_folder / name).mkdir()
        (settings.upload_folder / name / "room.vtt").write_text(name)
        os.utime(settings.upload_folder / name, (time.time() - age_s,) * 2)
    with monkeypatch.context() as patch:
        patch.setattr(privacy, "_remove_sound", interrupt)
        patch.setattr(privacy.erasure, "overwrite", interrupt)
        assert forecue("sessions", "erase", "a", "--yes").code == 130
    assert forecue("prune").code == 0
    assert b"zebra" not in bytes_under(settings.home)
    assert [path.name for path in settings.upload_folder.iterdir()] == ["arriving"]


@pytest.mark.parametrize("ending", ["csv", "xes", "vtt"])
def test_a_pseudonymised_export_holds_no_name_id_date_or_words(record, tmp_path, ending):
    record("zebra-1")
    path = tmp_path / f"out.{ending}"
    assert forecue("sessions", "export", "--pseudonymise", "-o", path).code == 0
    text = path.read_text()
    assert "shock" in text
    assert "zebra" not in text
    assert f"{datetime.now(UTC):%Y-%m}" not in text
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_learner_keeps_one_pseudonym_in_a_database_and_has_another_elsewhere(
    record, log, tmp_path
):
    for session, word in ("a", "zebra"), ("b", " Zebra"), ("c", "okapi"):
        record(session, word)
    exports = [forecue("sessions", "export", id_, "--pseudonymise").out for id_ in "abc"]
    first, second, third = (text.split(",")[-1].strip() for text in exports)
    assert first == second == Pseudonyms.of(log).name("learner", "=Learner zebra") != third
    with EventLog(f"sqlite:///{tmp_path / 'other.db'}") as other:
        assert Pseudonyms.of(other).name("learner", "=Learner zebra") != first


def test_an_export_names_its_learners_as_text(record):
    record("a")
    assert forecue("sessions", "export").out.splitlines()[1].endswith(",'=Learner zebra")


def test_an_export_of_one_session_heeds_the_scenario(record):
    record("a")
    assert "shock" in forecue("sessions", "export", "a", "-s", "Cardiac Arrest").out
    assert "does not match" in forecue("sessions", "export", "a", "-s", "anaphylaxis").refusal


def test_the_list_is_filtered_by_learner_and_by_whole_local_days(record):
    record("old", "zebra", days_ago=10)
    record("new", "okapi")
    day = f"{(datetime.now(UTC) - timedelta(days=10)).astimezone():%Y-%m-%d}"
    assert listed("--learner", "=learner OKAPI") == ["new"]
    assert listed("--since", day, "--until", day) == ["old"]
    assert listed("--until", f"{day} 00:00") == []
    assert "YYYY-MM-DD" in forecue("sessions", "list", "--since", "1/2/2025").refusal
    assert "Swap" in forecue("sessions", "list", "--since", day, "--until", "2020-01-01").refusal


def test_a_session_is_shown_as_heard_and_written_as_a_report(record, settings, tmp_path):
    record("a")
    assert done(forecue("sessions", "show", "--json").json, "adrenaline") == [15]
    report = tmp_path / "debrief.html"
    heard = forecue("sessions", "show", "--as-heard", "--report", report, "--json").json
    assert done(heard, "adrenaline") == []
    assert "shock delivered, zebra" in report.read_text()
    assert "base64" not in report.read_text()
    settings.audio_path("a").unlink()
    assert "No sound" in forecue("sessions", "show", "--report", report, "--with-sound").refusal
