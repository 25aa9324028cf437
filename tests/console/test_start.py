"""Starting from a microphone or a recording."""

import mimetypes
import re
import stat
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from forecue.api.rooms import microphones
from forecue.console.start import names_in
from forecue.engine.engine import Submission
from forecue.engine.opening import open_engine
from forecue.settings import Settings
from forecue.speech import devices
from tests.agents.workers import until
from tests.console.browsing import serve
from tests.console.rooms import done, end, press, request, started, summary
from tests.speech.sounds import scene, write_wav
from tests.speech.virtual_microphone import virtual_microphone  # noqa: F401

SCRIPT = {0.5: "Starting chest compressions.", 3.5: "Ventricular fibrillation."}


def job(served, path, files=None, key=None, **fields):
    """Send a form, and return its job's error, or the page that it leads to."""
    key = key or uuid4().hex
    fields = {"scenario": "cardiac-arrest"} | fields
    json = {"accept": "application/json"}
    reply = served.client.post(f"{path}?key={key}", data=fields, files=files, headers=json)
    if reply.is_error:
        return reply.json()["error"]
    ended = until(
        lambda: (j := served.client.get(f"/jobs/{key}", headers=json).json())["over"] and j
    )
    return ended["error"] or served.client.get(f"/jobs/{key}").headers["location"]


def test_a_microphone_is_heard_paused_and_missed(virtual_microphone, served, page, tmp_path):  # noqa: F811
    sound = write_wav(tmp_path / "room.wav", scene(6, SCRIPT))
    page.goto("/start")
    page.get_by_label("Cardiac arrest, from CPR").check()
    press(page, "Check the level")
    expect(page.locator("#verdict")).to_contain_text("Nothing came")
    page.get_by_label("Everyone agrees").check()
    session = started(page)
    virtual_microphone.play(sound)
    expect(page.locator("#advice")).to_contain_text("shock", timeout=90_000)
    assert "already listening" in job(served, "/start", microphone="default")
    expect(page.locator("#alarms")).to_contain_text("microphone is silent")
    press(page, "Pause")
    expect(page.locator("#alarms")).to_contain_text("Paused")
    assert served.console.rooms.last_microphone(session) is None  # so Resume would offer none
    press(page, "Listen again")
    expect(page.locator("#alarms")).not_to_contain_text("Paused")
    assert served.console.rooms.last_microphone(session) == "default"
    end(page)
    assert done(served, session)[:2] == ["compressions", "vf"]
    assert served.console.settings.saved_audio(session).stat().st_size > 6 * 32_000
    until(lambda: not virtual_microphone.is_open(), "the microphone to close")
    page.goto("/start")
    expect(page.get_by_label("Cardiac arrest, from CPR")).to_be_checked()
    expect(page.get_by_label("Everyone agrees")).not_to_be_checked()


def test_an_upload_that_fails_says_why_and_keeps_the_form(served, page):
    log = "session,action,time\na,vf,5\na,shock,12\nb,pea,3\n"
    page.goto("/start")
    page.get_by_label("Learners").fill("Learner A")
    page.get_by_label("Upload a file").check()
    file = {"name": "day 1.csv", "mimeType": "text/csv", "buffer": log.encode()}
    page.locator("[name=recording]").set_input_files(file)
    press(page, "Upload and debrief")
    expect(page.get_by_role("alert")).to_contain_text("day 1.csv: the file holds 2 sessions")
    expect(page.get_by_role("alert")).to_contain_text("Pick one with “Session”")
    press(page, "Close")
    page.get_by_text("More options", exact=True).click()
    page.get_by_label("Session", exact=True).fill("a")
    press(page, "Upload and debrief")
    page.wait_for_url("**/sessions/*")
    session = page.url.rpartition("/")[2]
    assert done(served, session) == ["vf", "shock"]
    assert summary(served, session).attendance.learners == ("Learner A",)
    assert not any(served.console.settings.upload_folder.iterdir())


def test_an_upload_is_joined_to_its_devices_log(served):
    files = {
        "recording": ("talk.csv", "time,action\n5,no_pulse\n90,rosc\n"),
        "device_log": ("manikin.csv", "time,event\n0,CPR start\n30,CPR stop\n35,Shock\n"),
    }
    session = job(served, "/uploads/recording", files, shift="10").removeprefix("/sessions/")
    assert [(each.start_s, each.end_s) for each in summary(served, session).cpr.bouts] == [(10, 40)]
    assert "shock" in done(served, session)


@pytest.mark.parametrize("consent", [True, False])
def test_uploaded_sound_is_kept_only_with_consent(served, tmp_path, consent):
    sound = write_wav(tmp_path / "room.wav", scene(3, {0.5: SCRIPT[0.5]})).read_bytes()
    files = {"recording": ("../../room.WAV", sound)}
    session = job(served, "/uploads/recording", files, consent=consent).removeprefix("/sessions/")
    assert done(served, session) == ["compressions"]
    assert summary(served, session).title == "room.WAV"
    kept = [p for p in served.console.settings.home.rglob("*") if p.suffix.lower() == ".wav"]
    assert [stat.S_IMODE(path.stat().st_mode) for path in kept] == [0o600] * consent


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Learner A, Learner B", ("Learner A", "Learner B")),
        ("A, B,C,", ("A", "B", "C")),
        ("Learner A,\r\nLearner B\r\nLearner A", ("Learner A", "Learner B")),
        ("A, Learner\nB, Learner", ("A, Learner", "B, Learner")),
        ("A, Learner;", ("A, Learner",)),
        (" ,\n", ()),
    ],
)
def test_learners_are_parted_as_people_list_them(text, names):
    assert names_in(text) == names


def test_starting_in_a_room_that_has_an_open_session_says_so(served, monkeypatch):
    with open_engine(Settings()) as engine:
        engine.submit([Submission("interrupted", request(room="Bay 1"))])
    monkeypatch.setattr("forecue.console.room_status.STILL_S", 0)
    assert "still open" not in served.client.get(job(served, "/start", room="Bay 2")).text
    assert "still open in bay 1" in served.client.get(job(served, "/start", room="bay 1")).text


def test_a_form_sent_twice_starts_one_session(served):
    key = uuid4().hex
    assert job(served, "/start", key=key) == job(served, "/start", key=key)
    assert len(served.console.log.sessions()) == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"scenario": "../pack.yaml"}, "There is no scenario"),
        ({"mode": "loud"}, "The mode must be one of"),
        ({"patient": "nobody"}, "No patient has the id"),
        ({"learners": "Quince, Bo"}, "one learner or two?"),
        ({"learners": "\n".join(map(str, range(51)))}, "Learners: "),
        ({"files": {"recording": ("notes.pdf", b"%PDF")}}, "notes.pdf: forecue cannot tell"),
        ({"files": {"recording": ("empty.vtt", b"")}}, "empty.vtt: "),
        ({"files": {"recording": ("noise.mp3", b"not sound")}}, "noise.mp3: "),
    ],
)
def test_a_start_that_cannot_work_says_why_and_stores_nothing(served, fields, cause):
    assert cause in job(served, "/uploads/recording" if "files" in fields else "/start", **fields)
    assert served.console.log.sessions() == []


def test_each_lack_of_sound_has_its_own_message(served, monkeypatch):
    def unavailable(*_):
        raise OSError

    monkeypatch.setattr(devices, "import_module", unavailable)
    assert "needs the PortAudio library" in job(served, "/start", microphone="USB")
    monkeypatch.setattr(microphones, "list_microphones", list)
    assert "No microphone was found" in job(served, "/start", microphone="USB")

    plugged = [devices.InputDevice(0, "USB", 48_000, 1, True)]
    monkeypatch.setattr(microphones, "list_microphones", lambda: plugged)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unavailable)
    assert "downloads the speech model" in served.client.get("/start").text
    assert "could not be downloaded" in job(served, "/start", microphone="USB")
    assert served.console.log.sessions() == []


def test_an_upload_warns_of_actions_that_the_pack_does_not_know(served):
    log = "log.csv", b"time,action\n1,asystole\n9,drug42\n"
    finished = job(served, "/uploads/recording", files={"recording": log})
    assert re.search("does not know .{0,6}drug42", served.client.get(finished).text)


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them():
    mimetypes.add_type("text/plain", ".js")  # as some Windows registries do
    with serve() as served:
        reply = served.client.get("/static/page.js")
    assert reply.headers["content-type"].startswith("text/javascript")
