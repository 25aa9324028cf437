import pytest

from forecue.errors import FileError
from forecue.formats.ratings import read_ratings

BARE = "9,2,5\n6,1,3.5\n8,4,6\n7,1,2\n"
RATINGS = [[9, 2, 5], [6, 1, 3.5], [8, 4, 6], [7, 1, 2]]


def with_ids(*ids):
    return "".join(f"{name},{row}\n" for name, row in zip(ids, BARE.split(), strict=True))


NUMBERED = with_ids(1, 2, 3, 4)


def long(header, row):
    cells = ((n, j, x) for n, xs in enumerate(RATINGS, 1) for j, x in enumerate(xs, 1))
    return header + "\n" + "".join(row.format(n=n, j=j, x=x) + "\n" for n, j, x in cells)


LAYOUTS = {
    "long with numbers": long("team,rater,score", "{n},{j},{x}"),
    "long with names": long("Day 1\nAssessor name;Grade;Learner", "Dr {j};{x};L{n}"),
    "long with more": long("year,group,scenario,rater_id,ottawa,notes", "2,g,{n},{j},{x},ok"),
    "facts": "Ann,Bo,Cy,Year of study,age\n" + BARE.replace("\n", ",2,23\n"),
    "teams": "team,Ann,Bo,Cy\n" + with_ids(7, 2, 9, 3),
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


def test_a_rater_called_expert_does_not_make_a_table_long(saved):
    assert read_ratings(saved("expert,novice,system\n3,2,1\n2,2,4\n")) == [[3, 2, 1], [2, 2, 4]]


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
        ("subject,rater,score\n1,1,9\n1,2,2\n2,1,6\n", "line 4: '2' has no rating from '2'"),
        (
            "team,judge,score\na,x,9\na,y,2\na,x,6\n",
            "line 4: .* already rated 'a' on line 2",
        ),
        ("team,judge,tone,pace\na,x,9,1\na,y,2,1\n", "one column must hold the scores"),
        ("subject,A,B\n1,1,9\n1,2,2\n2,1,6\n", "line 3: column 'subject' repeats '1'"),
        ("id,R1,R2,Jahr\na,1,2,3\nb,4,4,1\n", "column 'Jahr' is unlike the other raters"),
        ("id,Ann,Bo,Alter\na,1,2,23\nb,4,4,31\n", "column 'Alter' is unlike the other raters"),
        ("id,score\n1,9\n2,6\n", "fewer than 2 columns hold ratings"),
        ("A,B\n1,2\n", "fewer than 2 subjects"),
        ("A,B\n", "no row has two numbers"),
    ],
)
def test_a_missing_or_misplaced_rating_is_never_skipped(saved, text, cause):
    with pytest.raises(FileError, match=cause):
        read_ratings(saved(text))


def test_a_long_table_with_unknown_headings_needs_a_choice(saved):
    path = saved(long("Bewerter,Gruppe,Punkte", "{j},{n},{x}"))
    with pytest.raises(FileError, match=r"a row for each rating.* --id-column 1 or 2"):
        read_ratings(path)
    assert read_ratings(path, id_column="Gruppe") == RATINGS
