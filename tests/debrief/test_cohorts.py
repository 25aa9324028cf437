from datetime import date

import pytest
import sqlalchemy as sa

from forecue.debrief import results
from forecue.debrief.analysis import analyse
from forecue.debrief.cohorts import chosen, cohort_of
from forecue.errors import ForecueError
from forecue.procedure.events import ActionCorrected
from forecue.stats.icc import icc
from forecue.store import results as table
from forecue.store import tables
from forecue.store.erasure import erase_sessions
from forecue.store.listings import Search
from forecue.store.rows import Record
from tests.debrief.cases import VF, grade, played, store
from tests.procedure.room import Room
from tests.store.databases import log, url  # noqa: F401

sqlite_only = pytest.mark.parametrize("url", ["sqlite"], indirect=True)
# ruff: noqa: F811


def current(log, *choice):
    search = chosen(*choice) if choice else Search()
    results.catch_up(log, search)
    return cohort_of(log, search)


def item(cohort, text):
    return next((each for each in cohort.items() if each.text == text), None)


def rows(log):
    with log.database.reading() as connection:
        return connection.execute(table.results.select().order_by("session")).all()


def test_results_follow_a_late_correction_and_a_grade_and_can_be_rebuilt(log):
    room = played(VF)
    store(log, "s", room)
    store(log, "open", Room())
    assert (current(log).figures.sessions, current(log).figures.first_shock_s) == (1, 10)

    head = log.read("s").head
    room.apply(ActionCorrected(time_s=310, concept="shock", from_s=50, to_s=45))
    later = [Record("s", n, event) for n, event in enumerate(room.events)][head.length :]
    log.append(later, {"s": head})
    assert not cohort_of(log, Search()).members  # an outdated result is never shown
    assert current(log).figures.first_shock_s == 5

    grade(log, "s", "Rater 1", 4)
    assert current(log).figures.overall == 4
    before = rows(log)
    results.rebuild(log)
    assert rows(log) == before


def test_a_result_of_another_release_is_made_again(log):
    store(log, "s", played(VF))
    current(log)
    with log.database.writing() as connection:
        connection.execute(table.results.update().values(analysis="0", first_shock_s=99))
    assert current(log).figures.first_shock_s == 10


def test_erasure_removes_a_result_and_one_in_the_making_does_not_bring_it_back(log):
    stream = log.read(store(log, "s", played(VF)))
    debrief = analyse("s", stream.events)
    current(log)
    erase_sessions(log.database, ["s"], "Ann")
    late = results.result_of(debrief, stream.head.length)
    table.save(log.database, [late], {debrief.scenario.digest: []})
    assert rows(log) == []


def test_each_pack_has_its_own_key_times_and_critical_errors_are_counted(log):
    store(log, "quick", played(VF))
    store(log, "slow", played("0 no_pulse, 5 compressions, 10 vf, 200 shock"))
    store(log, "never", played("0 no_pulse, 5 compressions, 10 vf", end=300))
    store(log, "wrong", played("0 compressions, 5 asystole, 15 shock"))
    cohort = current(log)
    [shock] = [each for each in cohort.key_times() if each.title == "Time to first shock"]
    assert (shock.sessions, shock.heard, shock.late, shock.median_s) == (4, 3, 1, 15)
    assert [each.session for each in cohort.members if each.critical] == ["wrong"]
    assert cohort.figures.critical_errors == 1


@sqlite_only
def test_a_damaged_log_is_counted_and_spares_the_others(log):
    store(log, "good", played(VF))
    store(log, "bad", played(VF))
    events = tables.events
    with log.database.writing() as connection:
        broken = sa.and_(events.c.session == "bad", events.c.sequence == 3)
        connection.execute(events.update().where(broken).values(body="{"))
    assert (current(log).figures.sessions, current(log).unreadable) == (1, 1)


@sqlite_only
def test_not_heard_and_a_signed_zero_are_counted_apart_and_only_where_called_for(log):
    for session in "abc":
        store(log, session, played(VF))
    store(log, "asystole", played("0 asystole, 600 rosc"))
    grade(log, "a", "Rater 1", change={0: 2})  # seen, though nobody spoke of it
    grade(log, "b", "Rater 1")
    grade(log, "asystole", "Rater 1")
    cohort = current(log)
    response, shock = item(cohort, "Checks for a response"), item(cohort, "Gives the first shock")
    assert (response.not_heard, response.called_for) == (4, 4)
    assert (response.signed_0, response.graded) == (2, 3)
    assert (shock.not_heard, shock.called_for, shock.signed_0, shock.graded) == (0, 3, 0, 2)
    assert item(cohort, "Gives the third shock") is None


def test_sessions_are_chosen_and_grouped_by_learner_scenario_and_day(log):
    store(log, "a", played(VF), ["Learner A", "Learner B"], "2027-01-04")
    store(log, "b", played(VF), ["LEARNER A"], "2027-01-10")
    store(log, "c", played("", "anaphylaxis"), ["Learner B"], "2027-03-01")

    def sessions(*choice):
        return "".join(member.session for member in current(log, *choice).members)

    assert sessions(None, "learner a", None, None) == "ba"
    assert sessions("anaphylaxis", None, None, None) == "c"
    assert sessions(None, None, date(2027, 1, 10), date(2027, 3, 1)) == "cb"
    period, trend = current(log).trend()
    assert (period, [each.sessions for each in trend.values()]) == ("week", [2, 1])
    assert [len(own) for own in current(log).by_learner().values()] == [2, 2]
    with pytest.raises(ForecueError, match="Swap them"):
        chosen(None, None, date(2027, 2, 1), date(2027, 1, 1))


@sqlite_only
def test_agreement_waits_for_five_pairs_and_takes_its_form_from_who_rated(log):
    ratings = [(1, 2), (2, 2), (3, 4), (5, 4), (4, 5), (3, 3)]
    for n, (first, second) in enumerate(ratings):
        if n == 4:
            assert "it needs 5 sessions" in current(log).agreement().icc.reason
        if n == 5:
            same = icc(ratings[:5])["ICC(2,1)"].value
            assert current(log).agreement().icc.value == pytest.approx(same)
        raters = [("Rater 1", first), ("Rater 2" if n < 5 else "Rater 3", second)]
        sighted, blind = raters[:: 1 if n % 2 else -1]
        grade(log, store(log, str(n), played(VF)), *sighted)
        grade(log, str(n), *blind, blind=True)
    agreement = current(log).agreement()
    assert agreement.form == "ICC(1,1)"
    assert agreement.icc.value == pytest.approx(icc(ratings)["ICC(1,1)"].value)
