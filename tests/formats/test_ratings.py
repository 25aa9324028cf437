import pytest

from forecue.errors import FileError
from forecue.formats.ratings import read_ratings

BARE = "9,2,5\n6,1,3.5\n8,4,6\n7,1,2\n"
RATINGS = [[9, 2, 5], [6, 1, 3.5], [8, 4, 6], [7, 1, 2]]


def with_ids(*ids):
    return "".join(f"{name},{row}\n" for name, row in zip(ids, BARE.split(), strict=True))


NUMBERED = with_ids(1, 2, 3, 4)
LAYOUTS = {
    "bare": BARE,
    "header": "Ann,Bo,Cy\n" + BARE,
    "named ids": "Subject ID,Ann,Bo,Cy\n" + NUMBERED,
    "text ids": with_ids(*"abcd"),
    "pandas": ",Ann,Bo,Cy\n" + with_ids(0, 1, 2, 3),
    "R": "Ann,Bo,Cy\n" + NUMBERED,
    "numbered raters": "subject,1,2,3\n" + NUMBERED,
    "ids last": "A,B,C,case\n9,2,5,1\n6,1,3.5,2\n8,4,6,3\n7,1,2,4\n",
    "title": "Day 1\n\nid,J1,J2,J3\n" + NUMBERED,
    "units row": "id,Ann,Bo,Cy\n,points,points,points\n" + NUMBERED,
    "decimal commas": BARE.replace(",", ";").replace(".", ","),
    "means and notes": "A,B,C,Mean,Why\n" + BARE.replace("\n", ",4,fine\n") + "Mean,2,4,4,\n",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_ratings_are_found_with_or_without_a_header_and_ids(saved, text):
    assert read_ratings(saved(text)) == RATINGS


def test_ratings_are_read_from_a_workbook(workbook):
    assert read_ratings(workbook({"About": [["Day 1"]], "Scores": [[], *RATINGS]})) == RATINGS


@pytest.mark.parametrize(
    "text",
    [NUMBERED, with_ids(3, 1, 4, 2), with_ids(207, 103, 511, 340), "Nummer,A,B,C\n" + NUMBERED],
)
def test_numbers_that_could_be_ids_or_ratings_need_a_choice(saved, text):
    path = saved(text)
    with pytest.raises(FileError, match="--id-column 1 or --id-column none"):
        read_ratings(path)
    assert read_ratings(path, id_column="1") == RATINGS
    assert [row[1:] for row in read_ratings(path, id_column="none")] == RATINGS


@pytest.mark.parametrize("header", ["rater1,rater2", "T1,T2", "system,team"])
def test_a_named_rater_who_counts_up_is_still_a_rater(saved, header):
    assert read_ratings(saved(f"{header}\n1,2\n2,2\n3,5\n")) == [[1, 2], [2, 2], [3, 5]]


def test_a_first_row_that_could_number_the_raters_needs_a_choice(saved):
    path = saved("1,2,3\n" + BARE)
    with pytest.raises(FileError, match=r"line 1: .* --header or --no-header"):
        read_ratings(path)
    assert read_ratings(path, header=True) == RATINGS
    assert read_ratings(path, header=False) == [[1, 2, 3], *RATINGS]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BARE + "5,,4\n", "line 5: column 2 has no rating"),
        (BARE + "5,4", "line 5: column 3 has no rating"),
        ("5,,\n" + BARE, "line 1: column 2 has no rating"),
        ("5,4\n" + BARE, "line 2: the row has more cells"),
        ("A,B,C\nNA,NA,NA\n" + BARE, "line 2: column 'A' has no rating"),
        ("A,B,C\n5,good,poor\n" + BARE, "line 2: in column 'B', 'good' is not a number"),
        ("J1,J2,J3\n1,2,ok\n4,3,ok\n", "line 2: in column 'J3', 'ok' is not a number"),
        ("subject,rater,score\n1,1,9\n1,2,2\n2,1,6\n", "line 3: column 'subject' repeats '1'"),
        ("id,score\n1,9\n2,6\n", "fewer than 2 columns hold ratings"),
        ("A,B\n1,2\n", "fewer than 2 subjects"),
        ("A,B\n", "no row has two numbers"),
    ],
)
def test_a_missing_or_misplaced_rating_is_never_skipped(saved, text, cause):
    with pytest.raises(FileError, match=cause):
        read_ratings(saved(text))
