import csv

import pytest

from forecue.models.anticipator.packs import BUNDLED
from forecue.models.risk.demo import DEMO_MODEL
from forecue.records.synthetic import synthetic_patients
from tests.cli.commands import forecue


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


@pytest.fixture
def records(tmp_path):
    people, events = synthetic_patients(400)
    about = {person.patient: (person.sex, person.birth_year) for person in people}
    rows = [(e.patient, e.time.date(), e.code, e.kind, *about[e.patient]) for e in events]
    return write(tmp_path / "records.csv", "patient,date,code,kind,sex,birth_year", rows)


def test_imported_records_train_the_model_that_then_scores_them(records, tmp_path, monkeypatch):
    monkeypatch.setattr("forecue.models.risk.training.LEAST_STEPS", 2)
    forecue("ehr", "import", records)
    assert "forecue train risk" in forecue("risk", "synthetic-00001").refusal
    options = "--model", "dg-rnn", "--years-apart", 5, "--json"
    trained = forecue("train", "risk", *options).json
    assert (trained["installed"], trained["outcome"]) == (True, "heart failure")
    assert "--force" in forecue("train", "risk", *options).refusal
    assert b"synthetic-0" not in (tmp_path / trained["model"]).read_bytes()

    everyone = forecue("risk", "--on", "last", "--json").json
    scored = [each for each in everyone if each["rank"] is not None]
    assert len(everyone) > len(scored) > 250
    one = forecue("risk", scored[0]["patient"], "--on", "last", "--json").json
    assert one["model"] == trained["digest"]
    assert one["logit"] == pytest.approx(scored[0]["logit"], abs=1e-5)
    from_file = forecue("risk", one["patient"], "--events", records, "--on", "last", "--json").json
    assert from_file == one
    assert "Highest first" in forecue("risk").out


def test_the_demo_patient_is_explained_and_labelled_wherever_the_score_appears(tmp_path):
    report = tmp_path / "risk.html"
    shown = forecue("risk", "demo", "--prevalence", 0.02, "--report", report).out
    page = report.read_text()
    for text in (" ".join(shown.split()), page):
        assert "synthetic model" in text
        assert "Old myocardial infarction" in text
    assert page.count("<svg") == 2
    document = forecue("risk", "demo", "--json").json
    terms = sum(event["record"] + event["graph"] for event in document["events"])
    assert document["synthetic"]
    assert document["bias"] + terms == pytest.approx(document["logit"])


def test_a_name_from_the_record_stays_text_in_the_report(tmp_path):
    rows = [("<i>p", "2020-01-01", "ICD10:I42.0", "<script>x</script> $a^$")]
    events, report = (
        write(tmp_path / "e.csv", "patient,date,code,description", rows),
        tmp_path / "r.html",
    )
    assert not forecue(
        "risk", "<i>p", "--events", events, "--model", DEMO_MODEL, "--report", report
    ).code
    assert "&lt;script&gt;x" in report.read_text()
    assert "<script>x" not in report.read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["risk"], "No records are imported"),
        (["risk", "nobody"], "no patient 'nobody'"),
        (["risk", "demo", "--prevalence", 2], "between 0 and 1"),
        (["risk", "demo", "--on", "02/01/2027"], "YYYY-MM-DD"),
        (["risk", "demo", "--model", "missing.safetensors"], "no such model file"),
        (["risk", "demo", "--model", BUNDLED / "anaphylaxis.safetensors"], "not a risk model"),
        (["train", "risk", "--synthetic"], "must not score real ones"),
        (["train", "risk"], "No records are imported"),
    ],
)
def test_bad_input_gets_one_clear_line(arguments, cause):
    assert cause in forecue(*arguments).refusal


def test_too_few_cases_are_refused(tmp_path):
    events = write(tmp_path / "e.csv", "patient,visit,code", [(n, 1, "ICD9:401") for n in range(8)])
    cohort = write(tmp_path / "c.csv", "patient,label", [(n, n % 2) for n in range(8)])
    refused = forecue("train", "risk", "--events", events, "--cohort", cohort)
    assert (refused.code, "4 cases and 4 controls" in refused.err) == (1, True)
