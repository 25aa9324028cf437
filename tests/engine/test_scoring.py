"""The real risk model, in its own process."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from forecue.engine import scoring
from forecue.engine.scoring import Scorer, ScoringSetup
from forecue.errors import ForecueError
from forecue.settings import Settings
from tests.agents.workers import until
from tests.needs import ROOT


@pytest.fixture
def scorer():
    settings = Settings()
    setup = ScoringSetup(
        database=settings.database_url, home=settings.home, model=None, prevalence=None
    )
    with closing(Scorer(setup)) as opened:
        yield opened


def test_a_model_that_hangs_is_stopped_and_the_next_patient_gets_a_new_process(scorer, monkeypatch):
    with monkeypatch.context() as patch, ThreadPoolExecutor(1) as thread:
        patch.setattr(scoring, "SCORE_S", 0.3)
        asked = thread.submit(scorer, "demo")
        until(lambda: scorer._child._process).send_signal(signal.SIGSTOP)
        with pytest.raises(ForecueError, match="gave no score"):
            asked.result()
    risk = scorer("demo")
    assert (risk.synthetic, risk.rank is not None) == (True, True)


def test_the_process_that_advises_never_imports_torch_and_leaves_no_scorer_behind():
    code = """
import os, sys
from forecue.engine.opening import open_feed
from forecue.procedure.events import SessionEnded
from forecue.settings import Settings
from tests.engine.patients import start
with open_feed(Settings(), start("demo")) as feed:
    feed.exchange([start("demo"), SessionEnded(time_s=1)])
    feed.finish()
    child = feed._engine.charts._score._child
    print(feed.events[-1].type, "torch" in sys.modules, child._process.pid)
    sys.stdout.flush()
    os._exit(0)
"""
    *said, pid = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).split()
    assert said == ["risk_scored", "False"]

    def state():
        return subprocess.run(["ps", "-o", "stat=", pid], capture_output=True, text=True).stdout

    until(lambda: state().strip()[:1] in ("", "Z"), "the scorer to exit")
