"""A patient in a session on the embedded engine."""

import threading
from datetime import UTC, datetime, timedelta

import pytest

from forecue.engine import charts, feeds
from forecue.engine.charts import UnknownPatientError
from forecue.engine.engine import Engine, Submission
from forecue.engine.feeds import EngineFeed
from forecue.engine.stored import verify
from forecue.privacy.erasure import erase_patient, erase_sessions
from forecue.procedure.events import ActionCorrected, Attendance, SessionEnded
from forecue.procedure.summary import summarise
from forecue.records.events import HealthEvent, Merge, Person
from forecue.records.patient_index import AmbiguousIdError
from forecue.replay.sessions import rerun
from forecue.settings import Settings
from forecue.store import patients
from forecue.store.log import EventLog
from forecue.store.tombstones import ErasedError
from tests.agents.workers import until
from tests.engine.patients import ALLERGY, DIABETES, THREE_SHOCKS, counting, of_type, start
from tests.engine.recordings import models
from tests.sessions import replay, stored_summary

END = SessionEnded(time_s=400)


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setattr(feeds, "REFRESH_S", 0)
    with EventLog(Settings().database_url) as opened:
        patients.add(opened.database, [DIABETES])
        yield opened


@pytest.fixture
def engine(log):
    return Engine(log, models(), counting(log.database))


def begun(engine, *inputs):
    feed = EngineFeed(engine, "a", start().scenario)
    feed.exchange([start(), *inputs])
    return feed


def ranks(feed, count):
    """Wait for so many scores, and return them."""
    until(lambda: len(of_type([*feed.events, *feed.exchange()], "risk_scored")) >= count)
    return [each.risk and each.risk.rank for each in of_type(feed.events, "risk_scored")]


def amiodarone(events):
    return of_type(events, "advisory_issued", concept="amiodarone")


@pytest.mark.parametrize("early", [0, len(THREE_SHOCKS)])
def test_a_recorded_allergy_is_known_before_the_first_advisory(engine, log, early):
    assert amiodarone(begun(engine, *THREE_SHOCKS).events)
    patients.add(log.database, [ALLERGY])
    messages = *THREE_SHOCKS[:early], start(), *THREE_SHOCKS[early:]
    events = [r.event for r in engine.submit(Submission("b", each) for each in messages)]
    assert events[early + 1].allergies[0] == "amiodarone"
    assert not amiodarone(events)
    assert of_type(events, "advisory_withheld", concept="amiodarone")
    assert verify(log, "b").rederived


def test_a_new_allergy_withdraws_advice_before_the_patient_is_scored_again(log):
    allowed, score = threading.Semaphore(1), counting(log.database)
    engine = Engine(log, models(), lambda patient: allowed.acquire(timeout=30) and score(patient))
    feed = begun(engine, *THREE_SHOCKS)
    assert ranks(feed, 1) == [0.01]
    patients.add(log.database, [ALLERGY])
    assert of_type(feed.exchange(), "advisory_closed", concept="amiodarone", outcome="withdrawn")
    allowed.release()
    assert ranks(feed, 2) == [0.01, 0.02]
    risks = [a for a in summarise("a", feed.events).advisories if a.kind == "risk"]
    assert [(each.time_s, each.until_s) for each in risks] == [(0, 360), (360, None)]
    assert verify(log, "a").rederived


def test_advice_comes_while_the_model_is_stuck_and_the_end_waits_for_the_first_score(log):
    released, score = threading.Event(), counting(log.database)
    feed = begun(Engine(log, models(), lambda patient: released.wait(30) and score(patient)))
    assert amiodarone(feed.exchange([*THREE_SHOCKS, END]))
    assert stored_summary(log, "a").risk is None
    threading.Timer(0.1, released.set).start()
    feed.finish()
    assert stored_summary(log, "a").risk.rank == 0.01


def test_a_failing_model_stops_nothing_quotes_nothing_and_is_tried_again(log, monkeypatch, caplog):
    monkeypatch.setattr(charts, "RETRY_S", 0)
    faults = [ValueError("Mrs Jones")] * 3

    def fragile(patient):
        if faults:
            raise faults.pop()
        return counting(log.database)(patient)

    caplog.set_level("INFO")
    feed = begun(Engine(log, models(), fragile), *THREE_SHOCKS)
    assert ranks(feed, 2) == [None, 0.01]
    assert amiodarone(feed.events)
    why = of_type(feed.events, "risk_scored")[0].risk.why
    assert "ValueError" in why
    assert "Jones" not in why + caplog.text


def test_an_unknown_patient_is_refused_and_nothing_is_stored(engine, log):
    with pytest.raises(UnknownPatientError, match="'p2'"):
        replay(engine, start("p2"), THREE_SHOCKS)
    assert log.sessions() == []


def test_a_session_follows_its_patient_through_a_merge_of_ids(engine, log):
    feed = begun(engine)
    patients.add(log.database, [ALLERGY._replace(patient="p2"), Merge("p2", "p1")])
    assert not amiodarone(feed.exchange() + feed.exchange(THREE_SHOCKS))


def test_a_session_keeps_its_patient_when_a_namesake_comes_and_a_new_one_must_choose(engine, log):
    patients.add(log.database, [Person("North::p1")])
    feed = begun(engine)
    latex = ALLERGY._replace(patient="South::p1", code="ALLERGY:latex", name="Latex")
    patients.add(log.database, [latex, ALLERGY._replace(patient="North::p1")])
    read = of_type(feed.exchange() + feed.exchange([END]), "chart_read")
    assert [event.chart.allergies for event in read] == [("Amiodarone",)]
    with pytest.raises(AmbiguousIdError):
        engine.charts.read("p1")


def test_a_resumed_session_learns_what_was_recorded_while_nothing_ran(engine, log):
    past = begun(engine, *THREE_SHOCKS).events
    patients.add(log.database, [ALLERGY])
    feed = EngineFeed(Engine(log, models()), "a", start().scenario, past)
    assert of_type(feed.exchange(), "advisory_closed", concept="amiodarone")


def test_a_rerun_keeps_the_patient_the_people_and_the_corrections(engine, log):
    patients.add(log.database, [ALLERGY])
    moved = ActionCorrected(time_s=370, concept="adrenaline", from_s=280, to_s=270)
    request = start(attendance=Attendance(learners=("Learner A",), room="1"))
    first = replay(engine, request, [*THREE_SHOCKS, moved])
    again = summarise(*rerun(engine, start(None), log.read(first.session).events))
    assert again == first.model_copy(
        update={n: getattr(again, n) for n in ("session", "started_at")}
    )
    assert (again.risk.rank, any(action.corrected for action in again.actions)) == (0.02, True)
    assert verify(log, again.session).rederived


def test_an_erased_patient_leaves_an_open_session_and_the_allergen_is_not_advised(engine, log):
    patients.add(log.database, [ALLERGY])
    feed = begun(engine)
    ranks(feed, 1)
    erase_patient(log, Settings(), "p1")
    feed.exchange()
    feed.exchange([*THREE_SHOCKS, END])
    feed.finish()
    for summary in (summarise("a", feed.events), stored_summary(log, "a")):
        assert (summary.chart, summary.risk) == (None, None)
        assert "amiodarone" not in [advisory.concept for advisory in summary.advisories]
    assert of_type(feed.events, "advisory_withheld", concept="amiodarone")
    assert not of_type(log.read("a").events, "advisory_withheld", concept="amiodarone")
    assert verify(log, "a").events == len(feed.events)


def test_an_engine_that_holds_an_erased_session_does_not_write_it_back(engine, log):
    feed = begun(engine)
    erase_sessions(log, Settings(), ["a"])
    with pytest.raises(ErasedError):
        feed.exchange(THREE_SHOCKS)
    assert log.sessions() == []


def test_a_chart_has_the_records_allergy_codes_age_and_recent_weight(engine, log):
    now = datetime.now(UTC)
    born = (now - timedelta(days=2000)).date()
    coded = ALLERGY._replace(code="RXNORM:703", name="")
    weighed = HealthEvent("p1", "LOINC:29463-7", "lab", now - timedelta(days=9), weight_kg=19.5)
    patients.add(log.database, [Person("p1", None, born.year, born), coded, weighed])
    chart, _ = engine.charts.read("p1")
    assert chart.allergy_codes == {"RXNORM:703": ("RXNORM:703",)}
    assert (chart.age_years, chart.weight_kg) == (pytest.approx(5.48, abs=0.01), 19.5)
