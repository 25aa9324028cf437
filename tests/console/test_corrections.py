"""Answers, bounds and corrections after the end, in a real Chromium."""

from playwright.sync_api import expect

from forecue.engine.stored import verify
from forecue.procedure.events import InputUnderstood, Mention
from forecue.procedure.values import Dose
from tests.console.rooms import done, press, summary
from tests.debrief.cases import VF, ended, played, store
from tests.procedure.room import Room


def section(page, name):
    return page.get_by_role("region", name=name)


def test_a_question_is_confirmed_denied_and_asked_again(served, page):
    store(served.console.log, "s", played("0 no_pulse, 5 compressions, 10 vf, 200 shock"))
    page.goto("/sessions/s")
    press(page, "Yes: Shock at 3:20")
    expect(section(page, "To discuss")).to_contain_text("Confirmed by the instructor")
    press(page, "Undo: Shock at 3:20")
    press(page, "No: Shock at 3:20")
    expect(section(page, "Questions")).to_contain_text("Answered no")
    press(page, "Undo: Shock at 3:20")
    expect(page.get_by_role("button", name="Yes: Shock at 3:20")).to_be_visible()


def test_yes_to_an_unsure_pulse_ends_the_arrest_until_it_is_undone(served, page):
    doubt = Mention(concept="no_pulse", status="mentioned", note="unsure", confidence=0.5)
    said = InputUnderstood(time_s=120.5, evidence="Maybe", mentions=(doubt,), speaker="Nurse 2")
    room = Room().report("compressions", 0).report("pea", 5).apply(said)
    store(served.console.log, "s", ended(room))
    page.goto("/sessions/s")
    expect(section(page, "Questions")).to_contain_text("Nurse 2: Maybe")
    press(page, "Yes: A pulse at 2:00")
    expect(section(page, "Moment by moment")).to_contain_text("Return of circulation")
    assert done(served, "s")[-1] == "rosc"
    section(page, "Corrections").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Yes: A pulse at 2:00")).to_be_visible()
    assert verify(served.console.log, "s").rederived


def test_the_scenarios_start_and_end_are_set_and_cleared(served, page):
    def bound(start, end):
        press(page, "Start and end")
        page.get_by_role("textbox", name="Start").fill(start)
        page.get_by_role("textbox", name="End").fill(end)
        with page.expect_navigation():
            press(page, "Set")

    store(served.console.log, "s", played(VF))
    page.goto("/sessions/s")
    bound("0:30", "3:00")
    assert done(served, "s") == ["vf", "shock", "compressions", "vf", "shock"]
    bound("", "")
    assert len(done(served, "s")) == 10
    refused = served.client.post("/sessions/s/bounds", data={"start": "2:00", "end": "1:00"})
    assert "must end after it starts" in refused.text


def test_a_dose_is_corrected_without_moving_and_a_critical_error_stays_off_the_blind_sheet(
    served, page
):
    room = Room().report("compressions", 0).report("pea", 5)
    room.report("adrenaline", 60.7, dose=Dose(amount=1, unit="mg", route="IV"))
    store(served.console.log, "s", ended(room))
    blind = served.client.get("/sessions/s/blind").text
    page.goto("/sessions/s")
    page.get_by_role("button", name="Edit: Adrenaline").click()
    page.get_by_label("Amount").fill("10")
    press(page, "Save")
    expect(section(page, "Critical errors")).to_contain_text("10 mg IV")
    assert summary(served, "s").done[-1].time_s == 60.7
    assert served.client.get("/sessions/s/blind").text == blind
    page.goto("/cohorts")
    expect(page.locator(".stat", has_text="Critical errors")).to_contain_text("1")
    expect(section(page, "Key times")).to_contain_text("Time to adrenaline cardiac-arrest 0:55")


def test_a_step_is_added_from_the_picker(served, page):
    store(served.console.log, "s", played(VF))
    page.goto("/sessions/s")
    press(page, "Add an action")
    page.keyboard.type("saline\n")
    page.get_by_role("textbox", name="Time").fill("4:00")
    page.keyboard.press("Enter")
    expect(section(page, "Corrections")).to_contain_text("at 4:00")
    assert done(served, "s")[-2] == "fluids"
