"""Taps that come late or twice, rooms that share a name, and sessions that are resumed."""

from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from forecue.api.rooms import microphones
from forecue.api.rooms.scripted import Script
from forecue.engine.engine import Submission
from forecue.engine.opening import open_engine
from forecue.errors import ForecueError
from forecue.procedure.events import ActionReported, ClockTicked, SpeechHeard
from forecue.procedure.values import Dose
from forecue.settings import Settings
from forecue.speech.devices import InputDevice
from forecue.store.rows import Head, Record
from tests.console.rooms import first_events, open_room, press, request, say, summary
from tests.console.test_start import job
from tests.procedure.room import Room

ARREST = "No pulse. It's VF."


def test_taps_made_while_the_server_was_down_keep_their_own_times(served):
    started, *rest = Room().wait(6).events
    began = started.model_copy(update={"started_at": datetime.now(UTC) - timedelta(seconds=70)})
    records = [Record("s", n, event) for n, event in enumerate((began, *rest))]
    served.console.log.append(records, {"s": Head()})
    for at in (16, 52, 9000):
        tapped = {"type": "action_corrected", "concept": "shock", "time_s": at, "to_s": at}
        served.client.post("/rooms/s/taps", json={"id": str(at), "instruction": tapped})
    first, second, impossible = (each.time_s for each in summary(served, "s").done)
    assert (first, second) == (16, 52)
    assert 70 <= impossible < 9000


def test_offline_taps_confirm_an_old_order_undo_a_moved_line_and_tick_once(served, page):
    session, dose = open_room(served, source=Script(start_s=200)), Dose(amount=1, unit="mg")
    order = ActionReported(time_s=10, concept="adrenaline", status="ordered", dose=dose)
    for each in (order, ActionReported(time_s=100, concept="amiodarone")):
        served.console.rooms.send(session, each, each.concept)
    page.goto(f"/rooms/{session}")
    page.route("**/taps", lambda route: route.abort())
    for name, choice in (
        *[("adrenaline 1 mg Ordered", "It was just done")] * 2,
        ("1:40 amiodarone", "+10 s"),
        ("1:40 amiodarone", "Undo: it did not happen"),
        *[("Gives the third shock", "Just now")] * 2,
    ):
        page.get_by_role("button", name=name).click()
        press(page, choice)
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("#checklist .done", has_text="shock")).to_contain_text("third")
    expect(page.locator("#alarms")).not_to_contain_text("kept")
    lines = [(a.concept, a.status, a.dose) for a in summary(served, session).actions]
    assert lines == [("adrenaline", "done", dose), ("shock", "done", None)]


def test_three_advisories_show_on_a_small_screen_and_a_double_tap_dismisses_one(served, open_page):
    session = open_room(served, source=Script(start_s=40))
    served.console.rooms.send(session, SpeechHeard(time_s=1, text=ARREST), "1")
    page = open_page(served, viewport={"width": 1024, "height": 768})
    page.goto(f"/rooms/{session}")
    advice = page.locator("#advice li")
    expect(advice).to_have_count(2)
    page.evaluate("advice.append(advice.lastChild.cloneNode(true))")
    expect(advice.last).to_be_in_viewport(ratio=1)
    advice.get_by_role("button", name="Dismiss").evaluate_all("all => all.forEach(b => b.click())")
    expect(advice).to_have_count(1)
    answers = [each.answer for each in summary(served, session).advisories]
    assert answers.count("dismissed") == 1


def test_an_exams_display_never_shows_another_teams_advice(served):
    open_room(served, "exam", room="Bay 1")
    assert "is running in bay 1" in job(served, "/start", room="bay 1")
    coached = open_room(served, room="Bay 1")  # as another computer can
    say(served, coached, ARREST)
    assert served.console.rooms.snapshot(coached, fresh=True).state.standing
    link = served.console.access.display_link(None, "Bay 1")
    assert "VF" not in first_events(served.client, f"{link}/events")


def test_resume_offers_no_microphone_to_a_session_that_had_none(served, page, monkeypatch):
    desk = InputDevice(0, "Desk", 16_000, 1, is_default=True)
    monkeypatch.setattr(microphones, "list_microphones", lambda: [desk])
    monkeypatch.setattr("forecue.console.room_status.STILL_S", 0)
    with open_engine(Settings()) as engine:
        engine.submit(Submission("s", each) for each in (request(), ClockTicked(time_s=0.001)))
    page.goto("/rooms/s")
    expect(page.get_by_label("Microphone")).to_contain_text("Desk")
    expect(page.get_by_label("Microphone")).to_have_value("")


@pytest.mark.parametrize(
    ("first", "second", "refused"),
    [
        ("default", "USB Audio (hw:1,0)", True),
        ("Microphone Array (Realtek High Definition)", "Microphone Array (Realtek High ", True),
        ("USB Audio (hw:1,0)", "USB Audio (hw:2,0)", False),
    ],
)
def test_one_microphone_is_not_opened_under_two_names(monkeypatch, first, second, refused):
    devices = [InputDevice(n, name, 16_000, 1, not n) for n, name in enumerate((first, second))]
    monkeypatch.setattr(microphones, "list_microphones", lambda: devices)
    monkeypatch.setattr(microphones, "Microphone", str)
    pool = microphones.Microphones()
    outcome = pytest.raises(ForecueError, match="its own full name") if refused else nullcontext()
    with pool.taken(first), outcome, pool.taken(second) as opened:
        assert opened == second


def test_help_that_was_called_for_is_not_advised():
    def advised(*said):
        room = Room().report("compressions", 0)
        for text in said:
            room.hear(text, 5)
        return room.wait(110).advised("call_help")

    assert (bool(advised()), advised("Call 911.")) == (True, [])
