"""The list of sessions, erasure, health records and retention."""

from datetime import UTC, date, datetime, timedelta

import pytest
from playwright.sync_api import expect

from forecue.console.data import PATIENTS_PER_PAGE
from forecue.console.sessions import PER_PAGE
from forecue.engine.engine import Submission
from forecue.engine.opening import open_engine
from forecue.models.risk.demo import DEMO_MODEL
from forecue.models.risk.manifest import FILES
from forecue.models.risk.scoring import own_model
from forecue.records.events import Person
from forecue.settings import Settings
from forecue.store import patients
from tests.console.browsing import MARKUP, faint_text
from tests.console.rooms import open_room, press, request, say, store
from tests.engine.patients import ALLERGY, DIABETES, THREE_SHOCKS
from tests.sessions import replay


def test_sessions_are_paged_and_filtered(served, page):
    store(request(scenario="anaphylaxis", learners=("Zoë",)), *[request()] * PER_PAGE)
    rows = page.locator("tbody tr")
    page.goto("/sessions")
    expect(rows).to_have_count(PER_PAGE)
    page.get_by_role("link", name="Older").click()
    expect(rows).to_contain_text(["Zoë"])
    page.get_by_label("Learner, room or title").fill("ZOË")
    page.get_by_label("To", exact=True).fill(str(date.today()))
    press(page, "Filter")
    expect(page.locator(".heading")).to_contain_text("1 found")
    page.get_by_label("Scenario").select_option("cardiac-arrest")
    press(page, "Filter")
    expect(page.locator("main")).to_contain_text("No session matches")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/sessions?page=9", 303),
        ("/sessions?page=0", 400),
        ("/sessions?until=9999-12-31", 400),
        ("/sessions?text=%00%25'", 200),
        ("/data?text=%00%25'", 200),
        ("/data?page=9", 200),
        ("/data/patients?patient=%00", 404),
        ("/rooms/%00", 404),
        ("/jobs/0", 404),
    ],
)
def test_an_odd_address_gets_a_plain_answer(served, path, status):
    assert served.client.get(path).status_code == status


def test_erasing_asks_first_and_takes_even_a_running_session_off_the_disk(served, page):
    session = open_room(served, learners=("Learner Quince",))
    say(served, session, "a quokka is in the room")
    page.goto("/sessions")
    page.get_by_role("button", name="Erase").click()
    press(page, "Cancel")
    assert len(served.console.log.sessions()) == 1
    page.get_by_role("button", name="Erase").click()
    press(page, "Erase for good")
    expect(page.get_by_role("status")).to_contain_text("The session is erased.")
    assert served.console.rooms.room(session) is None
    for path in filter(lambda path: path.is_file(), served.console.settings.home.rglob("*")):
        assert b"quokka" not in path.read_bytes()
        assert b"Quince" not in path.read_bytes()
    assert served.client.get(f"/rooms/{session}").status_code == 404


def test_records_are_imported_offered_at_the_start_and_erased(served, page):
    table = f"patient,time,code\n{MARKUP},2020-01-31,ICD10:I10\np2,2021-03-04,ICD10:E11.9\n"
    page.goto("/data")
    file = {"name": "events.csv", "mimeType": "text/csv", "buffer": table.encode()}
    page.get_by_label("Files").set_input_files(file)
    press(page, "Import")
    expect(page.locator("main > .notice")).to_contain_text("New patients: 2. New entries: 2.")
    expect(page.locator("tbody")).to_contain_text(MARKUP)
    assert faint_text(page) == []
    assert served.client.get("/start/patients?prefix=P").json() == [["p2", ""]]
    press(page, f"Erase patient {MARKUP}")
    press(page, "Erase for good")
    expect(page.get_by_role("status")).to_contain_text("record is erased")
    assert patients.count(served.console.log.database) == 1


def test_a_risk_model_is_installed_without_a_terminal_unless_it_is_synthetic(
    served, page, tmp_path
):
    manifest, arrays = FILES.read(DEMO_MODEL)
    ours = manifest.model_copy(update={"synthetic": False}), arrays
    FILES.write(tmp_path / "ours.safetensors", *ours)
    page.goto("/start")
    page.get_by_role("link", name="risk model").click()
    expect(page.locator("#risk")).to_contain_text("None is installed")
    page.get_by_label("Model").set_input_files(DEMO_MODEL)
    press(page, "Install")
    expect(page.get_by_role("alert")).to_contain_text("synthetic patients")
    press(page, "Close")
    page.get_by_label("Model").set_input_files(tmp_path / "ours.safetensors")
    press(page, "Install")
    expect(page.locator("#risk")).to_contain_text("scored for heart failure")
    assert FILES.read(own_model(served.console.settings.home))[0] == ours[0]
    assert "risk model" not in served.client.get("/start").text
    press(page, "Remove the model")
    press(page, "Remove for good")
    expect(page.locator("#risk")).to_contain_text("None is installed")


def test_a_retention_period_erases_nothing_until_the_count_is_agreed_to(served, page):
    with open_engine(Settings()) as engine:
        engine.submit([Submission("old", request(), sent_at=datetime.now(UTC) - timedelta(40))])
    [new] = store(request())
    page.goto("/data")
    page.get_by_label("Erase sessions after").fill("30")
    press(page, "Save")
    expect(page.get_by_role("heading")).to_have_text("Erase 1 session now?")
    assert len(served.console.log.sessions()) == 2
    press(page, "Erase 1 session")
    expect(page.get_by_label("Erase sessions after")).to_have_value("30")
    assert [each.session for each in served.console.log.sessions()] == [new]
    page.get_by_label("Erase sessions after").fill("")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("until you erase them")


def test_patients_are_searched_and_paged_and_show_their_record(served, page):
    others = [Person(f"ward-{n:02}") for n in range(PATIENTS_PER_PAGE + 5)]
    patients.add(served.console.log.database, [*others, ALLERGY, DIABETES])
    rows = page.locator("tbody tr")
    page.goto("/data")
    expect(rows.first).to_contain_text("Amiodarone")
    page.get_by_label("Any part of an id").fill("RD-")
    press(page, "Find")
    expect(rows).to_have_count(PATIENTS_PER_PAGE)
    page.get_by_role("link", name="Next").click()
    expect(rows).to_have_count(5)
    page.goto("/data")
    page.get_by_role("link", name="p1").click()
    expect(page.locator("#allergies")).to_have_text("Allergies: Amiodarone")
    expect(page.locator("tbody")).to_contain_text("E11.9")
    assert faint_text(page) == []


def test_an_erased_patient_s_allergy_leaves_the_debrief_and_they_can_be_readmitted(served, page):
    database = served.console.log.database
    patients.add(database, [ALLERGY])
    with open_engine(Settings()) as engine:
        session = replay(engine, request(patient="p1"), THREE_SHOCKS).session
    page.goto(f"/sessions/{session}")
    expect(page.locator("main")).to_contain_text("The patient is allergic to it")
    page.goto("/data/patients?patient=p1")
    press(page, "Erase patient p1")
    press(page, "Erase for good")
    page.get_by_label("Their whole id").fill("p1")
    assert patients.add(database, [ALLERGY]).erased == 1
    press(page, "Readmit")
    expect(page.get_by_role("status")).to_contain_text("can be imported again")
    assert patients.add(database, [ALLERGY]).patients == 1
    page.goto(f"/sessions/{session}")
    expect(page.locator("main")).not_to_contain_text("allergic")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/data?page=two", "The page number must be a whole number, such as 30."),
        ("/data?page=0", "The page number must be 1 or more."),
        ("/sessions?since=yesterday", "The first date must be a date, such as 2027-01-31."),
        ("/data/patients", "The patient is missing. Fill it in."),
    ],
)
def test_a_wrong_field_is_explained_in_plain_words(page, path, message):
    page.goto(path)
    expect(page.get_by_role("alert")).to_have_text(message)
