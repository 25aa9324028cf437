from io import StringIO
from types import SimpleNamespace

import pytest
from rich.console import Console
from rich.live import Live

from forecue.cli.live_view import Lines, Screen
from forecue.engine.engine import Engine
from forecue.engine.feeds import EngineFeed
from forecue.engine.listening import LiveSession
from forecue.procedure.charts import Risk
from forecue.procedure.events import ActionCorrected, Options
from forecue.settings import Settings
from forecue.store import patients
from forecue.store.log import EventLog
from tests.engine.patients import ALLERGY, THREE_SHOCKS, start
from tests.engine.recordings import models

RISK = Risk(patient="p1", outcome="heart failure", model="m", synthetic=True, rank=0.8)
LISTENER = SimpleNamespace(now_s=370, level=-30, paused=False)


def session_in(mode):
    request = start(options=Options(mode=mode))
    moved = ActionCorrected(time_s=370, concept="adrenaline", from_s=280, to_s=270)
    with EventLog(Settings().database_url) as log:
        patients.add(log.database, [ALLERGY])
        engine = Engine(log, models(), lambda _: RISK)
        engine.charts.wait_for_risk("p1")
        feed = EngineFeed(engine, "a", request.scenario)
        feed.exchange([request, *THREE_SHOCKS, moved])
    return LiveSession(LISTENER, feed)


@pytest.mark.parametrize(("mode", "shown"), [("coach", True), ("silent", True), ("exam", False)])
def test_the_instructor_sees_the_labelled_risk_unless_it_is_an_exam(mode, shown, capsys):
    session, terminal = session_in(mode), Console(file=StringIO(), width=120, height=24)
    with Live(console=terminal, auto_refresh=False) as live:
        Screen(session, LISTENER, live).show(session.events)
    Lines(session).show(session.events)
    screen, lines = terminal.file.getvalue(), capsys.readouterr().err
    assert [RISK.text in screen, "Amiodarone" in screen, RISK.text in lines] == [shown] * 3
    assert "taken back: adrenaline at 4:40\n4:30 done: adrenaline (corrected)" in lines
    assert "p1" not in lines
