import csv

import pytest
from sklearn.metrics import roc_auc_score

from forecue.api.cohorts import CohortSource
from forecue.errors import ForecueError
from forecue.records.synthetic import synthetic_patients
from forecue.tables.writing import write_table
from tests.cli.commands import forecue


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    people, events = synthetic_patients(300)
    about = {person.patient: (person.sex, person.birth_year) for person in people}
    path = tmp_path_factory.mktemp("records") / "records.csv"
    rows = ((e.patient, str(e.time), e.code, e.kind, e.name, *about[e.patient]) for e in events)
    write_table(path, "patient time code kind name sex birth_year".split(), rows)
    return path


@pytest.fixture
def files(tmp_path):
    def save(events, cohort, **options):
        (tmp_path / "e.csv").write_text(events)
        (tmp_path / "c.csv").write_text(cohort)
        return CohortSource(tmp_path / "e.csv", tmp_path / "c.csv", **options)

    return save


@pytest.mark.parametrize("design", [{}, {"by_visit": True}, {"outcome": "ICD10:N18,ICD10:I48"}])
def test_a_written_cohort_reads_back_the_same(records, tmp_path, design):
    flags = [f"--{k}".replace("_", "-") + ("" if v is True else f"={v}") for k, v in design.items()]
    counts = forecue("ehr", "cohort", tmp_path, "--events", records, *flags, "--json").json
    drawn = CohortSource(records, **design).study().cohort
    assert counts["controls"] == 3 * counts["cases"] == 3 * sum(drawn.labels) > 0
    assert CohortSource(tmp_path / "events.csv", tmp_path / "cohort.csv").study().cohort == drawn
    assert "--force" in forecue("ehr", "cohort", tmp_path, "--events", records).refusal


def test_imported_records_give_the_cohort_that_their_file_gives(records, tmp_path):
    assert "ehr import" in forecue("ehr", "cohort", tmp_path / "out").refusal
    assert forecue("ehr", "import", records).code == 0
    assert CohortSource().study().cohort.members == CohortSource(records).study().cohort.members


DATED = """patient,date,code
a,2020-01-01,ICD10:I10
a,2020-02-20,ICD10:R06.02
a,2020-03-01,ICD10:I50.9
b,2020-01-01,ICD10:I10
b,2020-05-01,ICD10:E11.9
"""


def test_an_index_date_and_a_hold_off_cut_the_events_of_a_file(files):
    listed = "patient,label,match_group,index_date\na,1,g,2020-03-01\nb,0,g,\n"
    histories = files(DATED, listed, hold_off=30).study().cohort.histories
    assert [(each.codes, each.before) for each in histories] == [(("ICD10:I10",), (60,))] * 2


def test_the_outcome_in_a_history_is_refused_unless_the_labels_mean_something_else(files):
    listed = "patient,label\na,1\nb,0\n"
    with pytest.raises(ForecueError, match=r"ICD10:I50\.9.*leaks"):
        files(DATED, listed).study()
    assert files(DATED, listed, outcome="readmission").study().cohort.outcome == "readmission"
    assert "leak if" in files(DATED, "patient,label\na,0\nb,1\n").study().notes[-1]


def test_guesses_and_codes_named_like_the_outcome_are_told_and_allergies_are_no_history(files):
    rows = "a,1,I10,\nb,1,I10,\nb,1,ALLERGY:latex,\na,1,SNOMED:5148006,Hypertensive heart failure\n"
    study = files("patient,visit,code,description\n" + rows, "patient,label\na,1\nb,0\n").study()
    assert "read as ICD10" in study.notes[0]
    assert "not counted as it: SNOMED:5148006" in study.notes[1]
    assert study.cohort.histories[1].codes == ("ICD10:I10",)


@pytest.mark.parametrize(("node", "told"), [("hypertension", True), ("ICD9:401.9", False)])
def test_a_graph_that_meets_no_code_is_pointed_out(files, tmp_path, node, told):
    (graph := tmp_path / "g.csv").write_text(f"head,relation,tail\n{node},causes,stroke\n")
    options = files("patient,code\na,ICD10:I10\nb,ICD10:I10\n", "id,y\na,1\nb,0\n", graph=[graph])
    assert any("No node of g.csv" in note for note in options.study().notes) == told


def test_an_index_date_may_be_a_spreadsheets_number(files):
    study = files(DATED, "patient,label,index_date\na,1,43891\nb,0,43891\n").study()
    assert study.cohort.histories[1].before == (60,)


def test_the_figures_follow_from_the_predictions(records, tmp_path, monkeypatch):
    monkeypatch.setattr("forecue.models.risk.training.LEAST_STEPS", 1)
    scores, page = tmp_path / "scores.csv", tmp_path / "report.html"
    result = forecue(
        *("evaluate", "risk", "--events", records, "--fold", 0, "--json", "--model", "LR"),
        *("--predictions", scores, "--report", page, "--sweep-hold-off", "30,120"),
        *("--sweep-size", "50%,100%"),
    ).json
    assert {result["default"], "dg-rnn", "lr"} == result["models"].keys()
    assert result["length"].keys() == {"events", "visits"}
    rows = list(csv.DictReader(scores.read_text().splitlines()))
    for name, figures in result["models"].items():
        pairs = [(int(row["label"]), float(row["score"])) for row in rows if row["model"] == name]
        assert figures["auroc"] == pytest.approx(roc_auc_score(*zip(*pairs, strict=True)))
    gap = result["models"]["dg-rnn"]["auroc"] - result["models"]["lr"]["auroc"]
    assert result["models"]["dg-rnn"]["over"]["lr"]["auroc"]["value"] == pytest.approx(gap)
    shares = [result["contributions"][f"{side}_share"]["value"] for side in ("record", "graph")]
    assert sum(shares) == pytest.approx(1)
    assert [each["hold_off"] for each in result["hold_off_sweep"].values()] == [30, 120]
    assert list(result["size_sweep"]) == ["0.5", "1"]
    assert page.read_text().count("<svg") == 4


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--model", "bert"], "no model 'bert'"),
        (["--outcome", "gout"], "not an outcome"),
        (["--sweep-size", "0.5"], "whole numbers from 1 to 100"),
        (["--by-visit", "--sweep-hold-off", "7"], "needs dates"),
        (["--controls", "90"], "too few matching controls"),
        (["--fold", "12"], "no fold 12"),
    ],
)
def test_a_bad_request_is_refused_before_any_training(records, flags, cause):
    assert cause in forecue("evaluate", "risk", "--events", records, *flags).refusal
