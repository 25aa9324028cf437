"""The debrief, grading and cohort pages, in a real Chromium."""

import time

import pytest
from playwright.sync_api import expect

from forecue.debrief.cohorts import cohort_of
from forecue.debrief.grading import Sheet, sign
from forecue.engine.stored import verify
from forecue.procedure.events import SpeechHeard
from forecue.speech.recording import Recording
from forecue.store.listings import Search
from tests.agents.workers import start_worker, until  # noqa: F401
from tests.console.browsing import MARKUP, faint_text, serve
from tests.debrief.cases import VF, ended, grade, played, store
from tests.procedure.room import Room
from tests.sessions import stored_summary
from tests.streams.broker import cluster  # noqa: F401

TABLET = {"width": 768, "height": 1024}


@pytest.fixture
def log(served):
    store(served.console.log, "s", played(VF), ["Learner A"])
    return served.console.log


@pytest.fixture
def sound(served):
    recording = Recording(served.console.settings.audio_path("s"))
    recording.extend_to(60)
    recording.close()


def stat(page, title):
    return page.locator(".stat", has_text=title)


def plays_from(page, time_s):
    playing = "([s]) => { const a = document.querySelector('audio');"
    playing += (
        "return !a.paused && a.readyState > 2 && a.currentTime > s && a.currentTime < s + 9 }"
    )
    for _ in range(150):
        if page.evaluate(playing, [time_s]):
            return True
        page.wait_for_timeout(100)
    return False


def test_a_mark_or_a_time_plays_its_moment(served, log, sound, page):
    page.goto("/sessions/s")
    page.locator(".chart a.done", has_text="0:50 Shock").click()
    assert plays_from(page, 48)
    page.get_by_role("button", name="Play from 0:15").first.press("Enter")
    assert plays_from(page, 13)
    part = served.client.get("/sessions/s/audio", headers={"range": "bytes=100-199"})
    assert (part.status_code, len(part.content)) == (206, 100)


def test_an_action_is_moved_removed_and_added_after_the_end(log, page):
    page.goto("/sessions/s")
    page.get_by_role("button", name="Edit: Shock at 0:50").click()
    page.get_by_role("textbox", name="Time").fill("0:45")
    page.keyboard.press("Enter")
    expect(stat(page, "first shock")).to_contain_text("0:05")

    page.get_by_role("button", name="Edit: Adrenaline").click()
    page.get_by_role("button", name="Remove").click()
    expect(stat(page, "Time to adrenaline")).to_contain_text("Not heard")

    page.get_by_role("button", name="Add: Calls for help").click()
    page.get_by_role("textbox", name="Time").fill("0:20")
    page.keyboard.press("Enter")
    expect(page.locator("li.heard", has_text="Calls for help")).to_contain_text("0:20")

    page.get_by_role("link", name="Show as heard").click()
    expect(stat(page, "first shock")).to_contain_text("0:10")


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"concept": "shock", "at": "9:00"}, "ended at 5:10"),
        ({"concept": "shock", "at": "soon"}, "such as 2:05"),
        ({"concept": "magic", "at": "0:10"}, "no such action"),
        ({"concept": "shock", "do": "remove", "from_s": "51"}, "no longer on the timeline"),
    ],
)
def test_a_wrong_correction_is_explained_and_not_logged(served, log, form, cause):
    head = log.read("s").head
    reply = served.client.post("/sessions/s/corrections", data=form)
    assert (reply.status_code, cause in reply.text, log.read("s").head) == (400, True, head)


def test_an_open_exam_has_no_debrief_and_an_unknown_session_no_page(served):
    store(served.console.log, "exam", Room(mode="exam").report("vf", 10))
    assert served.client.get("/sessions/exam").headers["location"] == "/rooms/exam"
    for path in ("report", "grade", "blind"):
        assert served.client.get(f"/sessions/exam/{path}").status_code == 409
    for path in ("none", "none/grade", "exam/audio"):
        assert served.client.get(f"/sessions/{path}").status_code == 404


def test_the_proposal_becomes_a_grade_only_when_filled_in_and_signed(log, page):
    page.goto("/sessions/s/grade")
    expect(page.locator("input[type=radio]:checked")).to_have_count(0)
    page.get_by_label("Your name").fill("Rater 1")
    page.get_by_role("button", name="Sign the grade").click()
    assert not stored_summary(log, "s").grades

    page.get_by_role("radiogroup", name="Checks for a response").get_by_label("0,").focus()
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Fill the blanks").click()
    page.get_by_role("button", name="Sign the grade").click()
    expect(page.get_by_role("status")).to_have_text("Signed by Rater 1.")
    [signed] = stored_summary(log, "s").grades
    assert [mark.score - mark.proposed for mark in signed.marks[:3]] == [1, 0, 0]

    page.get_by_role("link", name="Revise").click()
    expect(page.locator("input[name=item-1]:checked")).to_have_value("1")


def test_a_blind_rater_is_sent_no_proposal_and_no_grade(served, log, page):
    ungraded = served.client.get("/sessions/s/blind").text
    scores = [mark.score for mark in grade(log, "s", "Rater 1", 5).marks]
    assert served.client.get("/sessions/s/blind").text == ungraded
    assert not [word for word in ("roposed", "badge", "called for") if word in ungraded]

    page.goto("/sessions/s/blind")
    chosen = [f"[name=item-{n}][value='{s}']" for n, s in enumerate([1, *scores[1:]], 1)]
    page.eval_on_selector_all(", ".join(chosen), "all => all.forEach(radio => radio.click())")
    page.get_by_label("4, good").check()
    page.get_by_label("Your name").fill("Rater 2")
    page.get_by_role("button", name="Sign the grade").click()
    expect(page.get_by_role("heading", name="Your grade is signed")).to_be_visible()
    assert "Rater 1" not in page.content()

    page.goto("/sessions/s")
    expect(stat(page, "Rater 2, blind")).to_contain_text("4 of 5")
    expect(stat(page, "Agreement, ICC(2,1)")).to_contain_text("95% interval")


def test_the_export_holds_sound_only_when_asked_and_plays_on_its_own(log, sound, page, tmp_path):
    def exported(name):
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        download.value.save_as(tmp_path / name)
        return tmp_path / name

    page.goto("/sessions/s")
    page.get_by_role("button", name="Export").click()
    assert "<audio" not in exported("mute.html").read_text(encoding="utf-8")
    page.get_by_label("Include the sound").check()
    loud = exported("loud.html")
    page = page.context.new_page()
    page.goto(loud.as_uri())
    page.get_by_role("button", name="Play from 0:50").first.click()
    assert plays_from(page, 48)


def test_an_allergy_that_was_misheard_is_listed_and_can_be_removed_afterwards(served):
    room = Room().hear("He is allergic to morphine.", 5).report("morphine", 20)
    store(served.console.log, "s", ended(room))
    shown = "Edit: Allergy: morphine", "Critical errors"
    assert all(text in served.client.get("/sessions/s").text for text in shown)
    [allergy] = room.state.allergies
    form = {"concept": allergy.concept, "from_s": 5, "do": "remove"}
    after = served.client.post("/sessions/s/corrections", data=form, follow_redirects=True).text
    assert "The timeline is corrected." in after
    assert not any(text in after for text in shown)


def test_cohorts_are_filtered_and_exported(log, page):
    store(log, "t", played("", "anaphylaxis"), ["Learner B"], "2027-01-07")
    page.goto("/cohorts")
    expect(stat(page, "Learners named").locator("dd").first).to_have_text("2")
    expect(stat(page, "Agreement")).to_contain_text("Cannot be computed")
    page.get_by_role("combobox", name="Learner").fill("learner a")
    page.keyboard.press("Enter")
    expect(stat(page, "Learners named").locator("dd").first).to_have_text("1")
    page.get_by_label("File").select_option("sessions")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    [_, row] = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert "Learner A" in row


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_keeps_markup_as_text_and_is_readable_on_a_tablet(
    served, open_page, scheme, tmp_path
):
    room, log = Room(), served.console.log
    room.apply(SpeechHeard(time_s=5, text=f"That's VF. {MARKUP}", speaker=MARKUP))
    room.hear(f"Give adrenaline. {MARKUP}", 9).report(MARKUP, 20).report("shock", 200)
    store(log, "a/b <i>", ended(room), [MARKUP], title=MARKUP)
    store(log, "later", played(VF), day="2027-01-08")
    sign(log, "a/b <i>", Sheet(MARKUP, [1] * len(room.scenario.checklist), 3, MARKUP))
    path = "/sessions/a%2Fb%20%3Ci%3E"
    (tmp_path / "report.html").write_bytes(served.client.get(f"{path}/report").content)

    page = open_page(served, color_scheme=scheme, viewport=TABLET)
    report = (tmp_path / "report.html").as_uri()
    for address in (report, path, f"{path}/grade", f"{path}/blind", "/cohorts"):
        page.goto(address)
        assert MARKUP in page.locator("main").inner_text()
        assert page.locator("img[src=x]").count() == 0
        assert faint_text(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= TABLET["width"]


def test_a_long_backlog_is_named_and_analysed_after_the_page_has_gone(served, log, monkeypatch):
    monkeypatch.setattr("forecue.console.cohorts._FEW", 0)
    assert "left out for now: 1." in served.client.get("/cohorts").text
    assert any("Most often missed" in served.client.get("/cohorts").text for _ in range(500))


def test_sessions_are_analysed_unasked_and_not_while_a_page_is_being_made(served):
    log, backlog = served.console.log, served.console.backlog
    with backlog.paused():
        store(log, "s", played(VF))
        backlog.hasten()
        time.sleep(0.2)
        assert not cohort_of(log, Search()).members
    until(lambda: cohort_of(log, Search()).members, "the session's result")


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("since=&until=&scenario=&learner=+", 200),
        ("page=999&learner=%00", 200),
        ("since=yesterday", 400),
        ("until=9999-12-31", 400),
        ("since=2027-02-01&until=2027-01-01", 400),
    ],
)
def test_odd_choices_of_a_cohort_get_a_page(served, log, query, status):
    for path in ("/cohorts", "/cohorts/export"):
        assert served.client.get(f"{path}?{query}").status_code == status


def test_through_kafka_a_graded_session_shows_its_correction_at_once(start_worker):  # noqa: F811
    worker = start_worker()
    with serve() as served:
        grade(served.console.log, store(served.console.log, "s", played(VF)), "Rater 1")
        worker.serving()
        form = {"concept": "call_help", "at": "0:20"}
        reply = served.client.post("/sessions/s/corrections", data=form, follow_redirects=True)
        assert "The timeline is corrected." in reply.text
        assert verify(served.console.log, "s").rederived
