"""Times `forecue serve` as a browser sees it, with 10,000 sessions stored.

Usage: python -m benchmarks.console [SESSIONS]
"""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from random import Random
from tempfile import TemporaryDirectory

import httpx
import numpy as np

from benchmarks.engine import seconds
from forecue.cli.demo import DEMO
from forecue.debrief.results import catch_up
from forecue.engine.engine import Submission
from forecue.engine.opening import open_engine
from forecue.formats.recordings import read_recording
from forecue.procedure.events import ActionReported, SessionEnded
from forecue.settings import Settings
from forecue.store.listings import Search
from tests.console.browsing import chromium
from tests.console.rooms import press, request

ROUNDS = 40
LISTS = "/sessions", "/sessions?page=300", "/sessions?text=learner+17", "/start", "/cohorts"
# Resolves with the time of the first frame that holds the text.
WATCH = """text => { window.shown = new Promise((resolve) => {
  const list = document.getElementById("advice");
  new MutationObserver(() => list.textContent.includes(text) &&
    requestAnimationFrame(() => resolve(Date.now()))).observe(list, { childList: true });
}); }"""


def fill(engine, count):
    said = ActionReported(time_s=1, concept="vf"), SessionEnded(time_s=2)
    for first in range(0, count, 500):
        engine.submit(
            Submission(f"stored-{n}", message)
            for n in range(first, min(count, first + 500))
            for message in (request(learners=(f"Learner {n % 400}",)), *said)
        )
    catch_up(engine.log, Search())  # as a console does while sessions gather


@contextmanager
def console():
    command = sys.executable, "-m", "forecue", "serve", "--port", "0", "--no-browser"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.terminate()


def open_room(engine, page, session):
    """Open a room that has heard the demo's ten minutes, from another process than the console."""
    messages = request(scenario="bradycardia"), *read_recording(DEMO)
    engine.submit(Submission(session, message) for message in messages)
    page.goto(f"/rooms/{session}")
    page.locator("#transcript li").first.wait_for()


def advice_delays(engine, page):
    open_room(engine, page, "live")
    pause = Random(0)
    for n in range(ROUNDS):
        page.evaluate(WATCH, "shock")
        time.sleep(pause.uniform(0.1, 0.2))  # so as not to fall in step with the console's polling
        engine.submit([Submission("live", ActionReported(time_s=600 + 200 * n, concept="vf"))])
        committed = time.time()
        yield page.evaluate("window.shown") / 1000 - committed
        engine.submit([Submission("live", ActionReported(time_s=700 + 200 * n, concept="rosc"))])
        page.locator("#advice", has_text="shock").wait_for(state="detached")


def debrief_delays(engine, page):
    for n in range(5):
        open_room(engine, page, f"ended-{n}")
        press(page, "End session")
        began = time.perf_counter()
        press(page, "End and debrief")
        page.wait_for_url("**/sessions/*")
        yield time.perf_counter() - began


def report(name, times_s):
    first, *_ = times_ms = [1000 * each for each in times_s]
    median, p95 = np.percentile(times_ms, [50, 95])
    print(f"{name}: median {median:.0f} ms, p95 {p95:.0f} ms, the first {first:.0f} ms")


def main(count=10_000):
    with open_engine(Settings()) as engine:
        fill(engine, int(count))
        with console() as url, chromium() as browser:
            with httpx.Client(base_url=url, trust_env=False, timeout=600) as client:

                def fetch(path):
                    client.get(path, follow_redirects=True).raise_for_status()

                for path in LISTS:
                    report(path, [seconds(fetch, path)[0] for _ in range(ROUNDS)])
            page = browser.new_page(base_url=url)
            report("An advisory, from commit to screen", advice_delays(engine, page))
            report("The debrief, from the last click to loaded", debrief_delays(engine, page))


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        for name in ("FORECUE_DATABASE", "FORECUE_KAFKA", "FORECUE_CONSOLE_PASSWORD"):
            os.environ.pop(name, None)
        os.environ["FORECUE_HOME"] = home
        main(*sys.argv[1:])
