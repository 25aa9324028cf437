from concurrent.futures import ThreadPoolExecutor

import pytest

from forecue.debrief.agreement import independent
from forecue.debrief.analysis import analyse
from forecue.debrief.grading import Sheet, sign, withdraw
from forecue.debrief.results import result_of
from forecue.engine.stored import verify
from forecue.errors import ForecueError
from forecue.stats.icc import icc
from forecue.store.log import EventLog
from forecue.store.signatures import signed_by
from tests.debrief.cases import VF, grade, played, store
from tests.procedure.room import Room


@pytest.fixture
def one(tmp_path):
    with EventLog(f"sqlite:///{tmp_path / 'one.db'}") as log:
        store(log, "s", played(VF))
        yield log


def read(log):
    return analyse("s", log.read("s").events)


def test_there_is_no_grade_until_one_is_signed_and_it_keeps_the_proposal_apart(one):
    assert read(one).summary.grades == ()
    grade(one, "s", "Rater 1", change={0: 2})
    [signed] = read(one).summary.grades
    assert (signed.marks[0].score, signed.marks[0].proposed) == (2, 0)
    assert verify(one, "s").rederived


def test_raters_who_sign_at_once_are_all_kept(log):
    store(log, "s", played(VF))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: grade(log, "s", f"Rater {n}"), range(4)))
    assert len(read(log).summary.grades) == 4


def test_a_rater_is_the_same_in_any_case_and_a_blind_grade_replaces_none(one):
    grade(one, "s", "Rater 1", 2)
    with pytest.raises(ForecueError, match="already signed as Rater 1"):
        grade(one, "s", " rater  1", 5, blind=True)
    grade(one, "s", " rater  1", 4)
    assert [(g.rater, g.overall) for g in read(one).summary.grades] == [("Rater 1", 4)]


def test_revising_a_blind_grade_leaves_the_sessions_grade_with_its_first_rater(one):
    grade(one, "s", "Rater 2", 2, blind=True)
    grade(one, "s", "Rater 1", 5)
    grade(one, "s", "Rater 2", 3)
    assert result_of(read(one), 1).overall == 5


def test_a_withdrawn_grade_counts_nowhere_and_frees_its_place(one):
    grade(one, "s", "Ratr 1", 1)
    assert signed_by(one.database, "Ratr 1", ["s"]) == {"s"}
    withdraw(one, "s", "ratr 1")
    assert not signed_by(one.database, "Ratr 1", ["s"])
    assert (read(one).summary.grades, result_of(read(one), 1).overall) == ((), None)
    grade(one, "s", "Rater 1", 4)
    assert [each.rater for each in independent(read(one).signed)] == ["Rater 1"]
    with pytest.raises(ForecueError, match="No grade is signed"):
        withdraw(one, "s", "Ratr 1")
    assert verify(one, "s").rederived


def test_a_sheet_that_is_unsigned_short_or_early_is_refused(one):
    with pytest.raises(ForecueError, match="rater's name"):
        grade(one, "s", "  ")
    with pytest.raises(ForecueError, match="2 were graded"):
        sign(one, "s", Sheet("Rater 1", [0, 1], 3))
    with pytest.raises(ForecueError, match="has not ended"):
        grade(one, store(one, "open", Room()), "Rater 1")


@pytest.mark.parametrize(
    ("signatures", "counted"),
    [
        ("A1 B2*", "A1 B2"),
        ("A1 A2 B3*", "A2 B3"),
        ("A1 B2* A3 B4", "A1 B2"),  # each could then see the other's
        ("B2* A1", "B2 A1"),
        ("A1 B2", "A1"),  # both saw the proposal
        ("A1 B2 C3*", "A1 C3"),
    ],
)
def test_agreement_counts_only_grades_that_no_other_could_sway(one, signatures, counted):
    for each in signatures.split():
        grade(one, "s", each[0], int(each[1]), blind=each.endswith("*"))
    assert " ".join(f"{g.rater}{g.overall}" for g in independent(read(one).signed)) == counted


def test_agreement_leaves_out_the_items_that_nobody_expected(one):
    first = grade(one, "s", "Rater 1")
    assert read(one).agreement is None
    second = grade(one, "s", "Rater 2", blind=True, change={0: 1, 1: 2})
    rows = zip(first.marks, second.marks, read(one).checklist, strict=True)
    ratings = [(a.score, b.score) for a, b, review in rows if review.called_for]
    agreement = read(one).agreement
    assert len(first.marks) > agreement.subjects == len(ratings) == agreement.identical + 2
    assert agreement.icc == icc(ratings)["ICC(2,1)"]
    assert {mark.proposed for mark in second.marks} == {None}
