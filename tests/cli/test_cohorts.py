import csv
import zipfile
from datetime import datetime

import pytest
from python_calamine import CalamineWorkbook

from forecue.settings import Settings
from forecue.store.log import EventLog
from tests.cli.commands import forecue
from tests.debrief.cases import VF, grade, played, store

FORMULA = '=HYPERLINK("x")'
TITLES = FORMULA, "{=1+1}", "<r><t>x</t></r>", "mailto:ward", "Zoë's ward"


@pytest.fixture(autouse=True)
def stored(private_home):
    with EventLog(Settings().database_url) as log:
        for n, title in enumerate(TITLES):
            session = store(log, f"room{n}", played(VF), [FORMULA, "Learner B"], title=title)
            grade(log, session, "@Rater 1", n + 1)
            grade(log, session, "Rater 2", max(n, 1), blind=True)


def sheets_of(path):
    book = CalamineWorkbook.from_path(path)
    names = book.sheet_names
    return {n: book.get_sheet_by_name(n, load_merged_cells=False).to_python() for n in names}


def test_the_ratings_export_gives_evaluate_icc_the_cohorts_own_figure(tmp_path):
    forecue("cohorts", "export", path := tmp_path / "ratings.csv", "--table", "ratings")
    shown = forecue("cohorts", "show", "--json").json
    evaluated = forecue("evaluate", "icc", path, "--json").json["ICC(2,1)"]
    assert (shown["sessions"], shown["overall"]) == (5, 3)
    assert evaluated["value"] == pytest.approx(shown["agreement"]["icc"]["value"])
    assert "Agreement, ICC(2,1): 0.8" in forecue("cohorts", "show").out


@pytest.mark.parametrize("table", ["sessions", "times", "items", "checklists", "grades"])
def test_no_cell_of_a_csv_table_is_a_formula(table):
    rows = list(csv.reader(forecue("cohorts", "export", "-", "--table", table).out.splitlines()))
    assert len(rows) > 5
    assert {len(row) for row in rows} == {len(rows[0])}
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "@"))]


def test_in_a_workbook_text_stays_text_and_numbers_stay_numbers(tmp_path):
    forecue("cohorts", "export", path := tmp_path / "cohort.XLSX")
    header, *rows = sheets_of(path)["Sessions"]
    assert tuple(row[header.index("title")].strip() for row in rows) == TITLES
    assert {row[header.index("first_shock_s")] for row in rows} == {10}
    assert {row[header.index("started")] for row in rows} == {
        datetime.fromisoformat("2027-01-05 12:00")
    }
    for name in ("Times", "Checklists", "Grades"):
        assert sheets_of(path)[name][1][-1].endswith("Learner B")
    with zipfile.ZipFile(path) as book:
        sheets = b"".join(book.read(name) for name in book.namelist() if "worksheets" in name)
    assert b"<f" not in sheets
    assert b"<hyperlink" not in sheets


def test_a_pseudonymised_export_names_nobody_and_still_joins(tmp_path):
    forecue("cohorts", "export", path := tmp_path / "cohort.xlsx", "--pseudonymise")
    sheets = sheets_of(path)
    for private in ("room", "Learner B", "HYPERLINK", "Rater 2", "ward", "2027-01-05"):
        assert private not in str(sheets)
    assert {row[0] for row in sheets["Grades"]} == {row[0] for row in sheets["Sessions"]}


def test_the_command_and_its_export_give_each_key_time():
    times = forecue("cohorts", "show", "--json").json["key_times"]
    assert {each["title"]: each["median_s"] for each in times}["Time to first shock"] == 10
    assert "Critical errors: 0" in forecue("cohorts", "show").out
    assert "Time to first shock,10" in forecue("cohorts", "export", "-", "--table", "times").out


def test_grades_shows_the_proposal_apart_from_what_was_signed():
    shown = forecue("cohorts", "grades", "room4", "--json").json
    assert [each["overall"] for each in shown["grades"]] == [5, 4]
    assert (shown["items"][0]["outcome"], shown["items"][0]["proposed"]) == ("not_heard", 0)
    assert "Not heard" in forecue("cohorts", "grades", "room4").out


def test_a_choice_that_matches_nothing_or_an_unknown_format_says_so(tmp_path):
    assert "No ended session" in forecue("cohorts", "show", "--learner", "Nobody").out
    assert forecue("cohorts", "show", "--since", "2027-02-01", "--json").json["heard"] is None
    assert ".csv or .xlsx" in forecue("cohorts", "export", tmp_path / "cohort.pdf").refusal
