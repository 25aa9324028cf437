"""Sessions for the console's tests, and the steps that an instructor repeats."""

from uuid import uuid4

from forecue.console.jobs import Job
from forecue.engine.opening import open_engine
from forecue.packs.loading import load_bundled
from forecue.procedure.events import Attendance, Options, SpeechHeard, StartRequested
from forecue.settings import Settings
from tests.sessions import replay, stored_summary

ARREST = "Starting chest compressions. That's VF."


def request(mode="coach", scenario="cardiac-arrest", title="", patient=None, **attendance):
    return StartRequested(
        scenario=load_bundled(scenario),
        options=Options(mode=mode),
        title=title,
        patient=patient,
        attendance=Attendance(**attendance),
    )


def open_room(served, *arguments, source=None, **options):
    return served.console.rooms.start(request(*arguments, **options), source, Job())


def say(served, session, text):
    rooms = served.console.rooms
    now_s = round(rooms.room(session).live.now_s, 3)
    rooms.send(session, SpeechHeard(time_s=now_s, text=text), uuid4().hex)


def store(*starts):
    with open_engine(Settings()) as engine:
        return [replay(engine, s, [SpeechHeard(time_s=1, text=ARREST)]).session for s in starts]


def summary(served, session):
    return stored_summary(served.console.log, session)


def done(served, session):
    return [action.concept for action in summary(served, session).done]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def add(page, label):
    press(page, "Add an action")
    page.get_by_role("dialog").get_by_role("button", name=label, exact=True).click()


def end(page):
    press(page, "End session")
    press(page, "End and debrief")
    page.wait_for_url("**/sessions/*")


def started(page):
    """Press Start, and return the new session's id."""
    press(page, "Start the session")
    page.wait_for_url("**/rooms/*", timeout=120_000)
    return page.url.rpartition("/")[2]


def first_events(client, path, until="beat"):
    """Return the text of an event stream, as far as its first event of one kind."""
    text = ""
    with client.stream("GET", path) as reply:
        for line in reply.iter_lines():
            if f"event: {until}\n" in text and not line:
                return text
            text += f"{line}\n"
    return text
