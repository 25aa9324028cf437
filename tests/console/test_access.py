"""Who can reach what."""

import re
import socket
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from forecue.console.access import Access, ConsoleSettings
from forecue.console.guard import MAX_BODY
from forecue.console.pages import own_path
from forecue.console.passwords import ATTEMPTS_PER_ADDRESS
from forecue.console.routes import ROUTERS
from forecue.errors import ForecueError
from forecue.settings import Settings
from forecue.store.log import EventLog
from tests.console.browsing import faint_text, serve
from tests.console.rooms import first_events, open_room, press, request, store

PASSWORD = "correct horse"


@pytest.fixture
def locked():
    with serve(console_password=PASSWORD) as served:
        yield served


@pytest.fixture
def database():
    with EventLog(Settings().database_url) as log:
        yield log.database


def sign_in(served, password=PASSWORD, **options):
    return served.client.post("/login", data={"name": "Rater 1", "password": password}, **options)


def test_without_a_login_only_its_own_pages_on_this_computer_are_answered(served):
    [session] = store(request())
    for headers in (
        {"host": "rebound.example"},
        {"host": "127.0.0.1.example"},
        {"host": "[oops"},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "iframe"},
        {"x-forwarded-for": "192.0.2.1"},
        {"forwarded": "for=192.0.2.1"},
    ):
        assert served.client.get("/sessions", headers=headers).status_code == 403, headers
        assert served.client.post(f"/sessions/{session}/erase", headers=headers).status_code == 403
    link = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert served.client.post(f"/sessions/{session}/erase", headers=link).status_code == 403
    assert len(served.console.log.sessions()) == 1

    reply = served.client.get("/sessions", headers=link | {"host": "localhost:8765"})
    assert reply.status_code == 200
    assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
    assert reply.headers["cache-control"] == "no-store"


def test_a_proxy_that_adds_no_header_is_known_by_its_protocol(served):
    address = urlsplit(served.url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(b"GET /sessions HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        assert b" 403 " in connection.recv(100)


@pytest.mark.parametrize(
    "settings", [{"console_host": "0.0.0.0"}, {"console_url": "https://sim.example"}]
)
def test_any_other_address_needs_a_password_or_an_account(settings, tmp_path, database):
    with pytest.raises(ForecueError, match="FORECUE_CONSOLE_PASSWORD"):
        Access(ConsoleSettings(**settings), tmp_path, database)
    Access(ConsoleSettings(), tmp_path, database).accounts.add("Ada", "administrator", PASSWORD)
    assert Access(ConsoleSettings(**settings), tmp_path, database).user("") is None


def test_every_route_but_the_display_needs_the_login(locked):
    session = open_room(locked)
    link = locked.console.access.display_link(session, None)
    locked.client.cookies["forecue_instructor"] = link.rpartition("/")[2]
    routes = [route for router in ROUTERS for route in router.routes]
    closed = [r for r in routes if not r.path.startswith(("/login", "/display/", "/static/"))]
    assert len(closed) > 25
    for route in closed:
        for method in route.methods:
            reply = locked.client.request(method, re.sub(r"\{.*?\}", session, route.path))
            assert reply.status_code == 401 or reply.headers["location"].startswith("/login?")
    assert "clock_s" in first_events(locked.client, f"{link}/events")
    for path in (
        f"{link}x",
        f"{link}x/events",
        f"{link}/%2e%2e/%2e%2e/sessions",
        "/static/%2e%2e/app.py",
    ):
        assert locked.client.get(path).status_code == 404


def test_wrong_passwords_are_limited_whatever_address_they_claim(locked):
    for n in range(ATTEMPTS_PER_ADDRESS):
        claimed = {"x-forwarded-for": f"192.0.2.{n}"}
        assert sign_in(locked, "guess", headers=claimed).status_code == 401
    assert sign_in(locked).status_code == 429


def test_behind_a_proxy_the_login_is_needed_and_its_cookie_is_secure():
    with serve(console_password=PASSWORD, console_url="https://sim.example") as served:
        proxy = {"host": "sim.example", "origin": "https://sim.example", "via": "1.1 proxy"}
        assert served.client.get("/sessions", headers=proxy).status_code == 303
        cookie = sign_in(served, headers=proxy).headers["set-cookie"]
        assert "HttpOnly" in cookie
        assert "Secure" in cookie
        signed_in = proxy | {"cookie": cookie.partition(";")[0]}
        assert served.client.get("/sessions", headers=signed_in).status_code == 200
        assert served.client.get("/", headers=signed_in | {"host": "x.example"}).status_code == 403


def test_a_restart_keeps_cookies_and_links_and_a_new_password_ends_them(tmp_path, database):
    def access(password):
        return Access(ConsoleSettings(console_password=password), tmp_path, database)

    cookie = access(PASSWORD).accounts.begin_login("Rater 1")
    token = access(PASSWORD).display_link("s", None).rpartition("/")[2]
    assert access(PASSWORD).user(cookie).name == "Rater 1"
    assert access(PASSWORD).displayed(token) == ("s", None)
    assert access("another password").user(cookie) is None
    assert access("another password").displayed(token) == (None, None)


def test_signing_in_leads_back_to_the_page_that_was_asked_for(locked, open_page):
    page = open_page(locked)
    page.goto("/sessions?text=x")
    assert faint_text(page) == []
    page.get_by_label("Your name").fill("Rater 1")
    page.get_by_label("password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page).to_have_url(f"{locked.url}/sessions?text=x")
    press(page, "Sign out")
    page.goto("/data")
    expect(page.get_by_role("heading")).to_have_text("Sign in")


def test_a_body_over_the_limit_or_of_no_stated_length_is_refused(served):
    assert served.client.post("/start", content=b"x" * (MAX_BODY + 1)).status_code == 413
    assert served.client.post("/start", content=iter([b"x"])).status_code == 411


@given(st.text(alphabet="/\\:.@ab?#[\t\n "))
def test_a_way_back_never_leaves_the_console(address):
    as_a_browser_reads_it = re.sub("[\t\n]", "", own_path(address))
    assert re.match(r"/(?![/\\])", as_a_browser_reads_it)
