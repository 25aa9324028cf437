"""Running a room in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from forecue.api.rooms.scripted import Script
from forecue.engine.engine import Submission
from forecue.engine.opening import open_engine
from forecue.engine.stored import verify
from forecue.privacy.erasure import erase_patient, erase_sessions
from forecue.procedure.events import ClockTicked, SpeechHeard
from forecue.records.synthetic import synthetic_patients
from forecue.settings import Settings
from forecue.store import patients
from tests.agents.workers import start_worker, until  # noqa: F401
from tests.console.browsing import MARKUP, faint_text, serve
from tests.console.rooms import (
    ARREST,
    add,
    done,
    end,
    first_events,
    open_room,
    press,
    request,
    say,
    started,
    store,
    summary,
)
from tests.store.databases import shared_postgres
from tests.streams.broker import cluster  # noqa: F401


def run_a_session(served, page):
    page.goto("/")
    page.get_by_label("Cardiac arrest, from CPR").check()
    page.get_by_label("ERC").check()
    page.get_by_label("Learners").fill("Learner A\n\n Learner B ")
    page.get_by_label("Tag by hand").check()
    session = started(page)

    say(served, session, ARREST)
    advice = page.locator("#advice")
    expect(advice).to_contain_text("shock")
    expect(page.locator("#rhythm")).to_have_text("VF")
    expect(page.locator("#timers")).to_contain_text("no shock yet")
    advice.get_by_role("button", name=re.compile("^Accept: .*shock")).click()
    expect(advice).to_contain_text("Accepted")

    add(page, "Shock")
    expect(page.locator("#timers")).to_contain_text("after shock 1")
    expect(advice).to_contain_text("CPR resumes straight after a shock")
    page.reload()
    page.locator("#timeline").get_by_role("button", name="shock").click()
    press(page, "Undo: it did not happen")
    expect(advice).to_contain_text("the rhythm is shockable")
    advice.get_by_role("button", name=re.compile("^Dismiss: .*shock")).click()
    expect(advice).not_to_contain_text("the rhythm is shockable")

    end(page)
    stored = summary(served, session)
    assert (stored.ended, stored.guideline) == (True, "erc")
    assert stored.attendance.learners == ("Learner A", "Learner B")
    assert done(served, session) == ["compressions", "vf", "rhythm_check"]
    assert {"accepted", "dismissed"} <= {each.answer for each in stored.advisories}
    assert verify(served.console.log, session).rederived


def test_a_session_is_started_advised_corrected_reloaded_and_ended(served, page):
    run_a_session(served, page)


def test_it_works_alike_through_kafka(start_worker, open_page):  # noqa: F811
    worker = start_worker()
    with serve() as served:
        worker.serving()
        run_a_session(served, open_page(served))


def test_it_works_alike_on_postgresql_from_the_start_to_the_erasure(open_page, monkeypatch):
    monkeypatch.setenv("FORECUE_DATABASE", shared_postgres().new_database())
    with serve() as served:
        run_a_session(served, page := open_page(served))
        page.get_by_role("link", name="Grade", exact=True).click()
        press(page, "Fill the blanks as proposed")
        page.get_by_label("Your name").fill("Rater 1")
        press(page, "Sign the grade")
        expect(page.get_by_role("status")).to_contain_text("Signed by Rater 1")
        for path, shown in {
            "/cohorts?learner=learner+b": "over 1 graded",
            "/cohorts/export?table=grades": "Rater 1",
            "/sessions?text=LEARNER+%00": "1 found",
            "/data?text=%00": "No id holds",
            "/rooms/%00": "no such page",
            "/sessions/nobody": "no such session",
        }.items():
            assert shown in served.client.get(path).text, path
        press(page, "Erase this session")
        press(page, "Erase")
        expect(page.get_by_role("status")).to_contain_text("PostgreSQL keeps deleted rows")
        assert served.console.log.sessions() == []


def test_an_action_is_retimed_and_a_checklist_item_ticked_in_two_taps(served, page):
    session = open_room(served, source=Script(start_s=100))
    served.console.rooms.send(
        session, SpeechHeard(time_s=90, text=f"{ARREST} Adrenaline is in."), "1"
    )
    page.goto(f"/rooms/{session}")
    page.locator("#timeline").get_by_role("button", name="adrenaline").click()
    press(page, "−30 s")  # noqa: RUF001
    expect(page.locator("#timeline")).to_contain_text("1:00adrenaline")
    expect(page.locator("#timers [data-since='60']")).to_have_text(re.compile(r"0:[45]\d"))

    page.locator("#checklist").get_by_role("button", name="pads").click()
    press(page, "60 s ago")
    expect(page.locator("#checklist .done", has_text="pads")).to_contain_text(re.compile("0:[45]"))


def test_a_denied_finding_is_listed_and_enter_takes_the_closest_name(served, page):
    session = open_room(served)
    say(served, session, "He is not cyanosed.")
    say(served, session, "Starting chest compressions. That's asystole.")
    page.goto(f"/rooms/{session}")
    expect(page.locator("#timeline")).to_contain_text("hypoxia Ruled out")
    press(page, "Add an action")
    page.keyboard.type("shockable\n")
    expect(page.locator("#phase")).to_have_text("Arrest, shockable")


def test_the_room_is_run_by_keyboard_alone(served, page):
    def tab_to(name):
        focused = "(document.activeElement.ariaLabel ?? document.activeElement.innerText)"
        for _ in range(80):
            if page.evaluate(focused).startswith(name):
                assert (
                    page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
                )
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {name}")

    session = open_room(served)
    say(served, session, ARREST)
    page.goto(f"/rooms/{session}")
    expect(page.locator("#advice")).to_contain_text("shock")
    tab_to("Accept")
    expect(page.locator("#advice")).to_contain_text("Accepted")
    expect(page.locator("#advice :focus")).to_have_count(1)  # a redrawn advisory keeps the focus
    tab_to("Add an action")
    page.keyboard.type("amio\n")
    expect(page.locator("#timeline")).to_contain_text("amiodarone")
    expect(page.locator("#add")).to_be_focused()
    tab_to("End session")
    tab_to("End and debrief")
    page.wait_for_url(f"**/sessions/{session}")


def test_a_tap_whose_answer_is_lost_is_sent_again_and_counts_once(served, page):
    session = open_room(served)
    page.goto(f"/rooms/{session}")
    page.route("**/taps", lambda route: (route.fetch(), route.abort()))
    add(page, "Shock")
    expect(page.locator("#alarms")).to_contain_text("tap is kept")
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    end(page)
    events = served.console.log.read(session).events
    assert [event.concept for event in events if event.type == "action_corrected"] == ["shock"]


def test_a_restart_blanks_the_display_keeps_a_tap_and_offers_to_resume(open_page):
    with serve() as first:
        session = open_room(first, room="Bay 1")
        say(first, session, ARREST)
        page, screen = open_page(first), open_page(first)
        page.goto(f"/rooms/{session}")
        screen.goto(page.get_by_role("link", name="Room display").get_attribute("href"))
        expect(screen.locator("#advice")).to_contain_text("shock")
    expect(screen.locator("#state")).to_contain_text("No connection")
    expect(screen.locator("#advice li")).to_have_count(0)
    expect(page.locator("#alarms")).to_contain_text("connection is lost")
    expect(page.locator("#advice li")).to_have_count(0)
    add(page, "Shock")

    with serve(port=int(first.url.rpartition(":")[2])) as second:
        expect(screen.locator("#state")).to_contain_text("not being heard")
        expect(page.locator("#timeline")).to_contain_text("shock")
        page.get_by_label("Microphone").select_option("")
        press(page, "Resume")
        expect(page.locator("#source")).to_have_text("No microphone")
        expect(screen.locator("#timers")).to_contain_text("CPR cycle")
        end(page)
        assert done(second, session) == ["compressions", "vf", "rhythm_check", "shock"]
        expect(screen.locator("#state")).to_contain_text("No session")


def test_a_rooms_display_follows_its_sessions_and_only_coach_mode_is_sent_advice(served, page):
    link = served.console.access.display_link(None, "Bay 1")
    page.goto(link)
    expect(page.locator("#state")).to_contain_text("No session")
    for mode in ("coach", "silent", "exam"):
        session = open_room(served, mode, room="bay 1", source=Script(start_s=40, speed=5))
        served.console.rooms.send(session, SpeechHeard(time_s=40, text="No pulse. It's VF."), "1")
        until(lambda: len(served.console.rooms.snapshot(session).state.standing) == 3)  # noqa: B023
        expect(page.locator("#clock")).to_contain_text(":")
        expect(page.locator("#advice li")).to_have_count(2 if mode == "coach" else 0)
        to_team = first_events(served.client, f"{link}/events")
        to_instructor = first_events(served.client, f"/rooms/{session}/events", "board")
        overview = first_events(served.client, "/rooms/events")
        assert ("Now:" in to_team, "VF" in to_team) == (mode == "coach",) * 2
        assert ("Now:" in to_instructor, "Now:" in overview) == (mode != "exam",) * 2
        assert session not in to_team
        served.console.rooms.end(session)
        expect(page.locator("#state")).to_contain_text("No session")


def test_a_session_that_another_process_runs_is_shown_and_corrected(served, page):
    with open_engine(Settings()) as engine:
        said = request(room="Ward 9"), SpeechHeard(time_s=1, text=ARREST), ClockTicked(time_s=2)
        engine.submit(Submission("manikin/7 #1", message) for message in said)
    page.goto("/")
    page.get_by_role("link", name="Ward 9").click()
    expect(page.locator("#source")).to_have_text("Heard elsewhere")
    add(page, "Shock")
    end(page)
    assert done(served, "manikin/7 #1")[-1] == "shock"


def test_risk_is_labelled_and_leaves_the_page_with_its_patient_or_session(served, page):
    console, ([person], events) = served.console, synthetic_patients(1)
    patients.add(console.log.database, [person, *events])
    page.goto(f"/rooms/{open_room(served, patient='demo')}")
    expect(page.locator("#patient")).to_contain_text("Synthetic model", timeout=60_000)
    expect(page.locator("#patient")).to_contain_text("Risk of heart failure: higher than")
    expect(page.get_by_label("What raised it")).not_to_be_empty()
    assert faint_text(page) == []

    session = open_room(served, patient=person.patient)
    page.goto(f"/rooms/{session}")
    expect(page.locator("#patient")).to_contain_text(person.patient)
    expect(page.locator("#patient")).to_contain_text("No risk model is installed")
    erase_patient(console.log, console.settings, person.patient)
    expect(page.locator("#patient")).to_be_hidden()
    erase_sessions(console.log, console.settings, [session])
    expect(page.get_by_role("alert")).to_contain_text("was erased")
    until(lambda: console.rooms.room(session) is None, "the room to stop")


@pytest.mark.parametrize(
    "device",
    [
        {"color_scheme": "light", "viewport": {"width": 768, "height": 1024}, "has_touch": True},
        {"color_scheme": "dark", "viewport": {"width": 1280, "height": 720}},
    ],
    ids=["light tablet", "dark laptop"],
)
def test_every_page_is_legible_fits_and_shows_markup_as_text(served, open_page, device):
    named = {"title": MARKUP, "learners": (MARKUP, "W" * 200), "room": MARKUP}
    store(request(**named))
    session = open_room(served, **named)
    say(served, session, f"{ARREST} Give adrenaline. {MARKUP}")
    page = open_page(served, **device)
    display = served.console.access.display_link(session, MARKUP)
    for path, shown in {
        "/start": "Scenario",
        "/data": "Retention",
        "/nowhere": "no such page",
        "/sessions": MARKUP,
        "/rooms": MARKUP,
        display: "shock",
        f"/rooms/{session}": f"Give adrenaline. {MARKUP}",
    }.items():
        page.goto(path)
        expect(page.locator("main")).to_contain_text(shown)
        assert page.locator("main img, main b:text-is('bold')").count() == 0, path
        assert faint_text(page) == [], path
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    page.locator("#timeline").get_by_role("button", name="VF").click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    assert faint_text(page) == []
