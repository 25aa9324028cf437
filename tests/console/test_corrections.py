"""Answers, bounds and corrections after the end, in a real Chromium."""

from datetime import date

from playwright.sync_api import expect

from forecue.engine.stored import verify
from forecue.privacy.erasure import set_retention_days
from forecue.procedure.events import InputUnderstood, Mention
from forecue.procedure.values import Dose
from tests.console.rooms import done, press, summary
from tests.console.test_start import job
from tests.debrief.cases import VF, ended, grade, played, store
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


def test_an_upload_has_its_own_date_and_its_learners_are_corrected(served, page):
    files, log = {"recording": ("talk.txt", "0:05 That's VF.")}, served.console.log
    page.goto(job(served, "/uploads/recording", files, held_at="2020-03-04T09:30", learners="Ann"))
    page.get_by_role("button", name="Edit the date").click()
    page.get_by_role("textbox", name="Learners").fill("Anne Li\nBo Ek")
    press(page, "Save")
    expect(page.locator(".heading")).to_contain_text("Anne Li, Bo Ek · 4 Mar 2020, 09:30")
    [listed] = log.sessions()
    assert (listed.started_at.astimezone().date(), log.learners()) == (
        date(2020, 3, 4),
        ["Anne Li", "Bo Ek"],
    )
    log.rebuild()
    assert log.sessions() == [listed]
    assert verify(log, listed.session).rederived
    set_retention_days(log, 30)
    assert "would be erased" in job(served, "/uploads/recording", files, held_at="2020-03-04T09:30")


def test_agreement_says_which_scores_it_used_and_a_grade_is_withdrawn(served, page):
    log = served.console.log
    grade(log, store(log, "s", played(VF)), "Rater 1", 4)
    grade(log, "s", "Ratr 2", 2, blind=True)
    grade(log, "s", "Ratr 2", 4, change={0: 2})
    page.goto("/sessions/s")
    expect(section(page, "Signed grades")).to_contain_text("uses the earlier grade: 2 of 5")
    expect(page.locator(".earlier")).to_have_text("(0)")
    press(page, "Withdraw the grade of Ratr 2")
    press(page, "Withdraw")
    expect(section(page, "Signed grades")).not_to_contain_text("Ratr 2")


def test_a_step_is_added_from_the_picker(served, page):
    store(served.console.log, "s", played(VF))
    page.goto("/sessions/s")
    press(page, "Add an action")
    page.keyboard.type("saline\n")
    page.get_by_role("textbox", name="Time").fill("4:00")
    page.keyboard.press("Enter")
    expect(section(page, "Corrections")).to_contain_text("at 4:00")
    assert done(served, "s")[-2] == "fluids"
