"""The patient's age, weight and allergies, and what forecue is unsure of, in a real Chromium."""

from playwright.sync_api import expect

from forecue.packs.loading import bundled_path
from forecue.procedure.events import SpeechHeard
from tests.console.browsing import faint_text
from tests.console.rooms import done, open_room, press, say, started, summary
from tests.console.test_start import job

ASYSTOLE = "Starting chest compressions. That's asystole."


def test_a_child_is_dosed_by_the_age_and_weight_given_at_the_start(served, page):
    page.goto("/start")
    page.get_by_label("Cardiac arrest, from CPR").check()
    page.get_by_label("Age", exact=True).fill("18")
    page.get_by_label("Counted in").select_option("Months")
    page.get_by_label("Weight").fill("11")
    page.get_by_label("Tag by hand").check()
    say(served, started(page), ASYSTOLE)
    expect(page.locator("#size")).to_have_text("Patient: child, 18 months, 11 kg")
    expect(page.locator("#advice")).to_contain_text("adrenaline 0.11 mg")


def test_an_upload_takes_an_age_and_a_weight_and_blank_ones_are_unknown(served):
    def options(**fields):
        files = {"recording": ("talk.txt", f"0:05 {ASYSTOLE}")}
        path = job(served, "/uploads/recording", files, **fields)
        given = summary(served, path.rpartition("/")[2]).options
        return given.age, given.weight

    assert options(age="0", weight="3.4") == (0, 3.4)
    assert options(age="", weight="") == (None, None)


def test_a_packs_own_guideline_is_offered_with_that_pack_alone(served, page):
    text = bundled_path("anaphylaxis").read_text().replace("id: anaphylaxis", "id: ours")
    (folder := served.console.settings.home / "packs").mkdir()
    (folder / "ours.yaml").write_text(f"{text}\nguidelines: {{rcuk: erc}}\n")
    page.goto("/start")
    expect(page.get_by_label("RCUK")).to_be_hidden()
    page.get_by_label("your pack").check()
    page.get_by_label("RCUK").check()
    page.get_by_label("Cardiac arrest, from CPR").check()
    expect(page.get_by_label("AHA")).to_be_checked()


def test_talk_of_a_child_stops_the_doses_until_the_instructor_settles_it(served, page):
    session = open_room(served)
    say(served, session, "This is a four year old boy.")
    say(served, session, ASYSTOLE)
    page.goto(f"/rooms/{session}")
    expect(page.locator("#advice")).to_contain_text("No amount")
    assert faint_text(page) == []
    press(page, "Set age and weight")
    page.get_by_label("Weight, kg").fill("20")
    press(page, "Set")
    expect(page.locator("#advice")).to_contain_text("adrenaline 0.2 mg")
    expect(page.locator("#doubt")).to_be_hidden()


def test_a_spoken_allergy_shows_what_it_rules_out_and_can_be_undone(served, page):
    session = open_room(served)
    say(served, session, "He is allergic to amiodarone.")
    page.goto(f"/rooms/{session}")
    expect(page.locator("#patient")).to_contain_text("heard: amiodarone. Rules out amiodarone")
    press(page, "Misheard: allergy to amiodarone")
    press(page, "Undo: it was misheard")
    expect(page.locator("#patient")).to_be_hidden()


def test_an_unsure_dose_is_marked_and_counts_once_it_is_confirmed(served, page):
    session = open_room(served)
    recap = SpeechHeard(time_s=0, text="He's had three shocks, one epi, one amio.")
    served.console.rooms.send(session, recap, "1")
    page.goto(f"/rooms/{session}")
    page.locator("#timeline").get_by_role("button", name="amiodarone Unsure").click()
    press(page, "Yes, it happened")
    expect(page.locator("#timeline")).to_contain_text("0:00amiodarone By hand")
    page.locator("#timeline").get_by_role("button", name="shock Unsure").click()
    press(page, "No, it did not")
    expect(page.locator("#timeline")).not_to_contain_text("shock")
    assert {"amiodarone", "shock", "adrenaline"} & {*done(served, session)} == {"amiodarone"}


def test_the_picker_finds_an_action_by_what_teams_call_it(served, page):
    page.goto(f"/rooms/{open_room(served)}")
    press(page, "Add an action")
    wanted = {
        "CPR": "compressions",
        "epi": "adrenaline",
        "saline": "fluids",
        "narcan": "naloxone",
    }
    for typed, concept in wanted.items():
        page.get_by_label("Find any action").fill(typed)
        expect(page.locator("#picker .primary")).to_have_attribute("data-concept", concept)
    page.get_by_label("Find any action").fill("xylophone")
    expect(page.get_by_text("Nothing has that name")).to_be_visible()
