"""Named accounts, as each role meets them in a browser."""

import re

import pytest
from playwright.sync_api import expect

from forecue.console import accounts as module
from forecue.console.routes import ROUTERS
from forecue.packs.library import home_library
from forecue.records.events import Person
from forecue.store import patients
from forecue.store.database import DatabaseError
from tests.console.browsing import MARKUP, faint_text, serve
from tests.console.rooms import open_room, press, request, store, summary

PASSWORD = "correct horse"
JSON = {"accept": "application/json"}


@pytest.fixture
def centre(served):
    for name, role in ("Ada", "administrator"), ("Ian", "instructor"), ("Rae", "rater"):
        served.console.access.accounts.add(name, role, PASSWORD)
    return served


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")


@pytest.fixture
def page_of(centre, open_page):
    def opened(name, path="/"):
        page = open_page(centre)
        page.goto(path)
        sign_in(page, name)
        expect(page.get_by_role("button", name="Sign out", exact=True)).to_be_visible()
        return page

    return opened


def as_user(served, name):
    served.client.cookies["forecue_instructor"] = served.console.access.accounts.begin_login(name)
    return served.client


def add_account(page, name, role):
    form = page.locator("#add")
    form.get_by_label("Name", exact=True).fill(name)
    form.get_by_label("Password").fill(PASSWORD)
    form.get_by_role("radio", name=role).check()
    press(page, "Add")


def test_one_person_needs_no_login_until_they_add_their_account(served, page):
    page.goto("/accounts")
    add_account(page, "Ada", "Administrator")
    expect(page.locator("header")).to_contain_text("Ada")
    add_account(page, MARKUP, "Rater")
    expect(page.locator("summary")).to_have_text([f"{MARKUP} Rater", "Ada Administrator"])
    assert faint_text(page) == []
    assert served.client.get("/sessions").status_code == 303
    add_account(page, " ADA ", "Rater")
    expect(page.get_by_role("alert")).to_contain_text("has an account already")
    page.goto("/accounts")
    page.locator("summary").last.click()
    press(page, "Remove")
    press(page, "Remove for good")
    expect(page.get_by_role("alert")).to_contain_text("needs an administrator")


def test_the_first_password_signs_in_an_administrator_but_never_as_an_account(open_page):
    with serve(console_password="the first password") as served:
        page = open_page(served)
        page.goto("/accounts")
        sign_in(page, "Ada", "the first password")
        add_account(page, "Ada", "Administrator")
        expect(page.get_by_role("status")).to_contain_text("Ada can now sign in")
        for name, status in ("ada", 401), ("A script", 303):
            form = {"name": name, "password": "the first password"}
            assert served.client.post("/login", data=form).status_code == status
        assert served.client.post("/data/retention", data={"days": 30}).status_code == 303
        assert "Sessions are kept for 30 days" in served.client.get("/data").text


def test_signing_out_ends_the_cookie_and_the_open_room(centre, page_of):
    patients.add(centre.console.log.database, [Person("p1")])
    session = open_room(centre)
    room = page_of("Ada", f"/rooms/{session}")
    centre.client.cookies["forecue_instructor"] = room.context.cookies()[0]["value"]
    other = room.context.new_page()
    other.goto("/data")
    with centre.client.stream("GET", f"/rooms/{session}/events") as events:
        press(other, "Sign out")
        assert "You are signed out" in events.read().decode()  # which waits for the stream's end
    assert centre.client.post("/data/patients/erase", data={"patient": "p1"}).status_code == 401
    assert patients.count(centre.console.log.database) == 1
    expect(room.get_by_role("dialog")).to_contain_text("You are signed out")
    expect(room.locator("main")).to_be_hidden()
    sign_in(room, "Ada", "not the password")
    expect(room.get_by_role("dialog")).to_contain_text("do not match")
    sign_in(room, "Ada")
    expect(room.get_by_role("button", name="End session")).to_be_visible()


def test_the_editor_keeps_its_draft_through_a_sign_out_and_a_reload(centre, page_of):
    as_user(centre, "Ada").post("/packs", data={"name": "Ours", "model": "anaphylaxis"})
    page = page_of("Ian", "/packs/ours/edit")
    page.on("dialog", lambda leaving: leaving.accept())
    editor = page.get_by_label("The pack")
    draft = f"{editor.input_value()}# a draft\n"
    editor.fill(draft)
    centre.client.post("/accounts/sign-out", data={"name": "Ian"})
    expect(page.get_by_role("dialog")).to_contain_text("You are signed out")
    page.reload()
    sign_in(page, "Ian")
    expect(editor).to_have_value(draft)
    press(page, "Discard changes")
    expect(editor).to_have_value(home_library().find("ours").text)


def test_a_rater_signs_blind_under_their_own_name(centre, page_of):
    [session] = store(request())
    page = page_of("rae")
    assert faint_text(page) == []
    page.locator("tbody a").click()
    for scale in page.get_by_role("radiogroup").all():
        scale.locator("label").nth(1).click()
    page.evaluate("sheet.elements.blind.value = 'false'; sheet.elements.rater.value = 'Ian'")
    press(page, "Sign the grade")
    page.locator("main .button").click()
    expect(page.locator("tbody")).to_contain_text("Signed")
    [grade] = summary(centre, session).grades
    assert (grade.rater, grade.blind) == ("Rae", True)
    page.goto(f"/sessions/{session}")
    expect(page.get_by_role("alert")).to_contain_text("only the blind sheets")


def test_each_role_is_refused_every_route_but_its_own(centre):
    routes = [(m, r.path) for router in ROUTERS for r in router.routes for m in r.methods]
    routes = [each for each in routes if not re.match("/(log|display/|static/)", each[1])]

    def refused(name):
        client = as_user(centre, name)
        for method, path in routes:
            with client.stream(method, re.sub(r"\{.*?\}", "x", path), headers=JSON) as reply:
                if reply.status_code == 403 or reply.headers.get("location") == "/blind":
                    yield path

    rater_reaches = {path for _, path in routes} - set(refused("Rae"))
    assert {path.replace("/sessions/{session:path}", "") for path in rater_reaches} <= {
        *("/account", "/account/login", "/blind", "/blind/signed", "/audio", "/video", "/grades")
    }
    not_instructors = {p for _, p in routes if p.startswith(("/accounts", "/data/"))}
    not_instructors |= {"/uploads/records", "/uploads/risk-model"}
    assert set(refused("Ian")) == not_instructors - {"/data/patients"}


def test_an_erasure_names_who_made_it(centre, page_of):
    [session] = store(request())
    as_user(centre, "Ian").post(f"/sessions/{session}/erase")
    page = page_of("Ada", "/data")
    page.get_by_role("link", name="Who erased what").click()
    expect(page.locator("tbody tr")).to_have_text(re.compile(rf"Session erased{session}\s+Ian"))
    assert faint_text(page) == []


def test_a_new_password_ends_one_s_other_logins(centre, page_of):
    elsewhere, page = as_user(centre, "Ian"), page_of("Ian", "/account")
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("battery staple")
    press(page, "Change the password")
    expect(page.get_by_role("status")).to_contain_text("is changed")
    assert elsewhere.get("/sessions", headers=JSON).status_code == 401
    for password, status in (PASSWORD, 401), ("battery staple", 303):
        form = {"name": "Ian", "password": password}
        assert elsewhere.post("/login", data=form).status_code == status


def test_a_changed_role_or_a_removal_holds_at_once(centre):
    client, accounts = as_user(centre, "Ian"), centre.console.access.accounts
    assert client.get("/cohorts").status_code == 200
    accounts.change("Ian", role="rater")
    assert client.get("/cohorts").status_code == 403
    accounts.remove("Ian")
    assert client.get("/blind", headers=JSON).status_code == 401


def test_a_login_expires(centre, monkeypatch):
    monkeypatch.setattr(module, "SIGNED_IN_S", -1)
    assert as_user(centre, "Ada").get("/data", headers=JSON).status_code == 401


def test_consoles_on_one_database_share_logins_and_keep_them_while_it_is_away(centre, monkeypatch):
    def away(_):
        raise DatabaseError("It is away.")

    monkeypatch.setattr(module, "_REREAD_S", 0)
    here = centre.console.access
    cookie = here.accounts.begin_login("Ian")
    with serve() as second:
        there = second.console.access
        with monkeypatch.context() as patch:
            patch.setattr(module.stored, "live_logins", away)
            assert (there.user(cookie).name, there.user("")) == ("Ian", None)
        here.accounts.end_login(cookie)
        assert there.user(cookie) is None
