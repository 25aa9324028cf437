"""``--patient`` and ``forecue ehr publish``, embedded and through real Kafka."""
# ruff: noqa: F811 (fixtures are imported by name)

import json
import signal
import subprocess
import sys

import pytest

from forecue.engine.stored import verify
from forecue.procedure.events import Options, SessionEnded
from forecue.settings import Settings
from forecue.store import patients
from forecue.store.log import EventLog
from forecue.streams import Publisher, Rejected, Subscriber
from forecue.streams.remote import RemoteSession
from tests.agents.workers import gather, send_raw, start_worker, until, worker  # noqa: F401
from tests.cli.commands import forecue
from tests.engine.patients import ALLERGY, DIABETES, THREE_SHOCKS, of_type, start
from tests.needs import ROOT
from tests.sessions import stored_summary
from tests.streams.broker import cluster  # noqa: F401

ARREST = ROOT / "tests" / "data" / "sessions" / "vf_five_shocks.vtt", "-s", "cardiac-arrest"
RECORDS = """patient,time,code,kind,name
p1,2020-01-02,ICD10:E11.9,diagnosis,
p1,2021-03-04,ICD9:4019,diagnosis,Hypertension
p1,,Amiodarone,allergy,
p2,2020-01-02,DRUG:Insulin,drug,
p2,never,ICD10:I10,diagnosis,
"""


@pytest.fixture
def records(tmp_path):
    (tmp_path / "records.csv").write_text(RECORDS)
    return tmp_path / "records.csv"


@pytest.fixture
def log():
    with EventLog(Settings().database_url) as opened:
        yield opened


def advised(session):
    return {advisory["concept"] for advisory in session["advisories"]}


def heard(remote, type_, count=1, **fields):
    """Wait until the worker has published so many such events."""

    def found():
        remote.exchange(timeout_s=0.1)
        return of_type(remote.events, type_, **fields)[count - 1 :]

    return until(found, type_)


def test_the_demo_patient_s_risk_is_labelled_and_is_not_advice_to_follow(tmp_path):
    report = tmp_path / "debrief.html"
    printed = forecue("replay", *ARREST, "--patient", "demo", "--report", report)
    session = forecue("sessions", "show", "--json").json
    [risk] = [each for each in session["advisories"] if each["kind"] == "risk"]
    assert "synthetic" in risk["text"]
    assert risk["text"] in " ".join(printed.out.split())
    assert f" of {len(session['advisories']) - 1} followed" in printed.out
    assert "synthetic" in report.read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--patient", "nobody"], "No record of the patient 'nobody'"),
        (["--patient", " "], "A patient's id must be"),
        (["--learner", "a\nb"], "A learner's name must be"),
        (["--prevalence", "5"], "between 0 and 1"),
        (["--risk-model", "absent.safetensors"], "no such risk model"),
        (["--report", "debrief.pdf"], "must end in .html"),
        (["--with-sound"], "needs a recording with sound"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_stored(options, cause):
    assert cause in forecue("replay", *ARREST, *options).refusal
    assert forecue("sessions", "list", "--json").json == []


def test_a_published_file_and_its_replay_equal_an_import_and_an_embedded_replay(
    worker, records, log, tmp_path
):
    people = "--patient", "p1", "--learner", "Learner A", "--room", "1", "--json"
    here = "--database", f"sqlite:///{tmp_path / 'here.db'}"
    published = forecue("ehr", "publish", records, "--json").json
    imported = forecue("ehr", "import", records, *here, "--json").json
    assert [published[n] for n in ("patients", "events", "skipped")] == [2, 4, 1]
    assert [imported[n] for n in ("patients", "events")] == [2, 4]
    remote = forecue("replay", *ARREST, *people).json
    embedded = forecue("replay", *ARREST, *people, *here, "--kafka", "").json
    assert remote == embedded | {name: remote[name] for name in ("session", "started_at")}
    assert remote["risk"]["cannot_score"]  # the synthetic model never scores an imported patient
    assert "amiodarone" not in advised(remote)
    with EventLog(here[1]) as other:
        expected = list(patients.everyone(other.database))
    until(lambda: list(patients.everyone(log.database)) == expected)
    assert "no record of this patient" in forecue("publish", *ARREST, "--patient", "p3").refusal
    assert len(log.sessions()) == 1


def test_a_new_event_reaches_each_open_session_whichever_worker_has_it(cluster, start_worker, log):
    workers = start_worker(), start_worker()
    until(lambda: sorted(len(each.partitions) for each in workers) == [1, 1])
    modes = {"a": "coach", "d": "exam"}  # on different partitions
    events = [DIABETES._replace(code="ICD10:I42.0"), ALLERGY]
    with (
        RemoteSession(cluster, "a", start().scenario) as one,
        RemoteSession(cluster, "d", start().scenario) as other,
        Publisher(cluster) as publisher,
    ):
        for remote in (one, other):
            options = Options(mode=modes[remote.session])
            remote.exchange([start("demo", options=options), *THREE_SHOCKS])
        for remote in (one, other):
            heard(remote, "risk_scored")
            heard(remote, "advisory_issued", concept="amiodarone")
        publisher.send_records(each._replace(patient="demo") for each in events)
        for remote in (one, other):
            heard(remote, "advisory_closed", concept="amiodarone", outcome="withdrawn")
            heard(remote, "risk_scored", 2)
            remote.exchange([SessionEnded(time_s=400)])
            assert remote.summary() == stored_summary(log, remote.session)
            assert verify(log, remote.session).rederived
    shown = [forecue("watch", id_).out for id_ in modes]
    assert [(each.count("synthetic"), "Amiodarone" in each) for each in shown] == [
        (2, True),
        (0, False),
    ]


def test_a_worker_killed_once_it_has_stored_an_allergy_loses_and_doubles_nothing(
    cluster, start_worker, log, monkeypatch
):
    code = """
import os
from forecue.agents import record_keeper
from forecue.cli.app import app
store = record_keeper.store_records
record_keeper.store_records = lambda *arguments: (store(*arguments), os.kill(os.getpid(), 9))
app(["worker"])
"""
    monkeypatch.setenv("FORECUE_WORKER_TIMEOUT_S", "1.5")
    monkeypatch.setenv("BROKER_SESSION_TIMEOUT", "600")  # another program's, which Faust would heed
    patients.add(log.database, [DIABETES])
    allergy = json.dumps({"kind": "allergy", "name": "Amiodarone"}).encode()
    with (
        RemoteSession(cluster, "a", start().scenario) as remote,
        Subscriber(cluster) as subscriber,
        subprocess.Popen([sys.executable, "-c", code]) as doomed,
    ):
        try:
            remote.exchange([start(), *THREE_SHOCKS])
            heard(remote, "advisory_issued", concept="amiodarone")
            send_raw(cluster, "ehr", [(b"p1", allergy), (b"p1", b'{"code": "ICD10:Jones"}')])
            assert doomed.wait(60) == -signal.SIGKILL
        finally:
            doomed.kill()
        successor = start_worker()
        heard(remote, "advisory_closed", concept="amiodarone", outcome="withdrawn")
        found = gather(subscriber, lambda message: isinstance(message, Rejected))
    [rejected] = [each for each in found if isinstance(each, Rejected)]
    assert (rejected.topic, rejected.offset) == (cluster.topic("ehr"), 1)
    assert "Jones" not in rejected.model_dump_json() + successor.output
    assert len(patients.events_of(log.database, "p1")) == 2
    assert len(of_type(log.read("a").events, "chart_read")) == 2
