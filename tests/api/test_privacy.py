import pytest

import forecue
from forecue.cli.demo import DEMO
from tests.cli import commands


@pytest.fixture
def session():
    return forecue.replay_file(DEMO, "bradycardia", learners=["Bo Quince"]).session


def test_a_slip_erases_nothing_and_an_id_alone_is_not_read_as_letters(session):
    for slip in "", session[:2], [session, "absent"]:
        with pytest.raises(forecue.ForecueError):
            forecue.erase_sessions(slip)
    assert len(forecue.list_sessions()) == 1
    assert forecue.erase_sessions(session[:6]).sessions == [session]
    assert forecue.list_sessions() == []


def test_a_pseudonymised_export_names_no_one(session, tmp_path):
    forecue.export_sessions(tmp_path / "out.csv", pseudonymise=True, learner="bo quince")
    text = (tmp_path / "out.csv").read_text("utf-8")
    assert forecue.pseudonym("learner", "Bo Quince") in text
    assert "Quince" not in text
    assert session not in text


def test_a_period_is_kept_and_spares_newer_sessions(session):
    forecue.set_retention_days(30)
    assert forecue.retention_days() == 30
    assert forecue.expired_sessions(30) == forecue.prune().sessions == []
    assert forecue.read_session().session == session


def test_an_erased_patient_is_imported_only_once_readmitted(tmp_path):
    records = tmp_path / "records.csv"
    records.write_text("patient,date,code\np1,2020-01-01,ICD10:I10\n")

    def imported():
        assert commands.forecue("ehr", "import", records).code == 0
        return "p1" in commands.forecue("ehr", "list", "--json").out

    assert imported()
    forecue.erase_patient("p1")
    assert not imported()
    forecue.readmit_patient("p1")
    assert imported()
