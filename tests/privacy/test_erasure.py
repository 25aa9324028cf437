"""What is left of a patient in the sessions that read their record."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from forecue.debrief.analysis import analyse, debriefed
from forecue.debrief.export import report
from forecue.engine.engine import Engine, Submission
from forecue.engine.stored import verify
from forecue.privacy.erasure import RETENTION, erase_patient, erase_sessions, readmit_patient
from forecue.procedure.events import ActionReported, SpeechHeard
from forecue.procedure.summary import summarise
from forecue.procedure.values import Demographics
from forecue.records.events import HealthEvent, Person
from forecue.replay.sessions import rerun
from forecue.settings import Settings
from forecue.store import erasure_record, patients, tables
from forecue.store.log import EventLog
from tests.engine.patients import ALLERGY, THREE_SHOCKS, of_type, start
from tests.engine.recordings import models
from tests.released.reading import open_copy
from tests.sessions import replay, stored_summary

AMIODARONE = ActionReported(time_s=380, concept="amiodarone")


@pytest.fixture
def log():
    with EventLog(Settings().database_url) as opened:
        yield opened


def played(log, inputs, patient="p1"):
    return replay(Engine(log, models()), start(patient), inputs)


def rows(log, session):
    """Return what the log itself holds after the start, less the model's guesses."""
    query = tables.events.select().filter_by(session=session).order_by("sequence")
    with log.database.reading() as connection:
        found = connection.execute(query).all()
    return " ".join(row.type + row.body for row in found[1:] if row.type != "steps_predicted")


def shown(log, session):
    events = log.read(session).events
    return report(analyse(session, events), None) + debriefed(session, events).model_dump_json()


@pytest.mark.parametrize("drug", ["amiodarone", "adrenaline"])  # one is withheld, one is not
def test_no_row_or_report_tells_an_erased_allergy(log, drug):
    patients.add(log.database, [ALLERGY._replace(code=f"ALLERGY:{drug}", name=drug)])
    before = played(log, [*THREE_SHOCKS, AMIODARONE])
    session = before.session
    assert any(tell in shown(log, session) for tell in ("allergic to it", "despite the allergy"))
    assert verify(log, session).rederived

    erase_patient(log, Settings(), "p1")
    after = stored_summary(log, session)
    for tell in ("allergic", "the allergy", 'despite_allergy":true', "reacts_to", "lidocaine"):
        assert tell not in shown(log, session) + rows(log, session)
    assert after.actions == before.actions
    shocks = [[a for a in each.advisories if a.concept == "shock"] for each in (before, after)]
    assert shocks[0] == shocks[1] != []
    assert not verify(log, session).rederived
    again = summarise(*rerun(Engine(log, models()), start(None), log.read(session).events))
    assert (again.chart, again.risk, again.actions) == (None, None, before.actions)


def test_a_child_s_weight_goes_and_their_doses_are_not_judged_as_an_adult_s(log):
    now = datetime.now(UTC) - timedelta(days=2)
    weighed = HealthEvent("p1", "LOINC:29463-7", "observation", now, weight_kg=23.7)
    patients.add(log.database, [Person("p1", birth_year=now.year - 7), weighed])
    dose = SpeechHeard(time_s=600, text="Adrenaline 10 micrograms per kilo given IV.")
    session = played(log, [*THREE_SHOCKS, dose]).session
    assert "23.7 kg" in shown(log, session)
    worked_out = stored_summary(log, session).done[-1].dose
    assert "237" in str(worked_out) or "0.24" in str(worked_out)

    erase_patient(log, Settings(), "p1")
    for tell in ("23.7 kg", ":23.7", ": 23.7", str(worked_out), f'"amount": {worked_out.amount}'):
        assert tell not in shown(log, session) + rows(log, session)
    debrief = analyse(session, log.read(session).events)
    size = debrief.case.states[0].size
    assert (size.group, size.years, size.kilograms) == ("child", None, None)
    assert "dose" not in [fault.kind for fault in debrief.faults]
    assert verify(log, session).events > 0


def test_an_open_session_of_an_erased_child_goes_on_as_a_child_s(log):
    patients.add(log.database, [Person("p1", birth_year=datetime.now(UTC).year - 7)])
    engine = Engine(log, models())
    engine.submit([Submission("a", start())])
    erase_patient(log, Settings(), "p1")
    engine.follow_record("a")
    gone = of_type(log.read("a").events, "chart_read")[-1]
    assert (gone.chart, gone.child) == (None, Demographics(group="child"))


def test_a_released_session_shows_no_allergy_and_is_named_as_keeping_it(tmp_path):
    with open_copy(Path(__file__).parents[1] / "released" / "0.1.0", tmp_path) as log:
        assert "allergic to it" in shown(log, "arrest")
        notes = erase_patient(log, Settings(), "synthetic-00001").notes
        assert "allergic" not in shown(log, "arrest")
        assert "reacts_to" not in shown(log, "arrest")
        assert any("0.1.0" in note and note.endswith("arrest.") for note in notes)


def test_each_erasure_is_recorded_once_with_who_made_it_and_without_the_patient(log):
    patients.add(log.database, [ALLERGY])
    session = played(log, THREE_SHOCKS).session
    for _ in range(2):
        erase_patient(log, Settings(), "p1", by="Ann")
        erase_sessions(log, Settings(), [session], by=RETENTION)
    readmit_patient(log, "p1")
    (readmitted, *erased), total = erasure_record.newest(log.database, 9)
    assert [each[1:] for each in erased] == [
        (RETENTION, "session erased", session),
        ("Ann", "patient erased", ""),
    ]
    assert (total, readmitted.act) == (3, "patient readmitted")
    assert "no login" in readmitted.made_by
