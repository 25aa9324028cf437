import pytest

from forecue.procedure.charts import Chart, Reason, Risk
from forecue.procedure.events import ChartRead, RiskScored
from forecue.store import tables
from forecue.store.rows import DamagedError
from tests.store.test_log import run, started, write


def about(patient):
    reason = Reason(code="I50", name="Heart failure", contribution=0.4, rate=1)
    risk = Risk(patient=patient, outcome="arrest", model="m", synthetic=True, reasons=(reason,))
    chart = Chart(patient=patient, allergies=("Penicillin V",))
    return [ChartRead(time_s=0, chart=chart, allergies=("x",)), RiskScored(time_s=0, risk=risk)]


def test_a_chart_and_a_risk_read_back_as_written(log):
    events = [started(), *about("MRN-77"), RiskScored(time_s=1, risk=None)]
    write(log, "a", *events)
    assert log.read("a", check=True).events == events


def test_the_log_holds_nothing_from_which_a_patient_can_be_guessed(log):
    for session in "ab":
        write(log, session, *about("MRN-77"))
    with log.database.reading() as connection:
        bodies = [row.body for row in connection.execute(tables.events.select())]
    assert len(set(bodies)) == 4
    assert not any(word in str(bodies) for word in ("MRN", "Penicillin", "I50"))


def test_a_changed_entry_is_found(log):
    write(log, "a", *about("MRN-77"))
    run(log, "UPDATE chart_entries SET body = replace(body, 'Penicillin', 'Latex')")
    with pytest.raises(DamagedError, match="Event 0"):
        log.read("a")
