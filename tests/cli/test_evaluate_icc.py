import pytest

from tests.cli.researcher import Page, as_json, forecue, refusal

SHROUT_FLEISS = "9,2,5,8\n6,1,3,2\n8,4,6,8\n7,1,2,6\n10,5,6,9\n6,2,4,7\n"


@pytest.fixture
def ratings(tmp_path):
    path = tmp_path / "ratings.csv"
    path.write_text(SHROUT_FLEISS)
    return path


def test_the_published_example_comes_out_with_absolute_agreement_first(ratings):
    forms = as_json("evaluate", "icc", ratings)
    assert [(name, round(form["value"], 4)) for name, form in forms.items()] == [
        ("ICC(2,1)", 0.2898),
        ("ICC(1,1)", 0.1657),
        ("ICC(3,1)", 0.7148),
        ("ICC(1,k)", 0.4428),
        ("ICC(2,k)", 0.6201),
        ("ICC(3,k)", 0.9093),
    ]


def test_equal_ratings_are_undefined_with_the_reason(ratings, tmp_path):
    ratings.write_text("a,b\n3,3\n3,3\n3,3\n")
    assert as_json("evaluate", "icc", ratings)["ICC(2,1)"]["value"] is None
    printed = forecue("evaluate", "icc", ratings, "--report", tmp_path / "r.html").stdout
    assert "undefined" in printed
    assert "no variance: all ratings are equal" in Page(tmp_path / "r.html").texts


def test_the_flag_that_a_refusal_names_settles_the_file(ratings):
    ratings.write_text("".join(f"{i},{row}\n" for i, row in enumerate(SHROUT_FLEISS.split(), 1)))
    assert "--id-column 1" in refusal("evaluate", "icc", ratings)
    forms = as_json("evaluate", "icc", ratings, "--id-column", "1", "--no-header")
    assert forms["ICC(2,1)"]["value"] == pytest.approx(0.2898, abs=1e-4)


def test_the_report_is_one_file_with_plots(ratings, tmp_path):
    as_json("evaluate", "icc", ratings, "--report", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert page.stands_alone
    assert page.tags.count("svg") == 2
    assert {"0.290", "0.019 to 0.761", "poor to good"} <= set(page.texts)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent/r.html", "there is no folder"), ("r.pdf", "must end in .html"), (".", "is a folder")],
)
def test_a_bad_report_path_is_refused_before_the_input_is_read(tmp_path, name, cause):
    assert cause in refusal("evaluate", "icc", "absent.csv", "--report", tmp_path / name)
