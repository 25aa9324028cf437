from collections import defaultdict
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecue.records import matching
from forecue.records.cohorts import Design, Enrolment, Roll, find_leak
from forecue.records.events import HealthEvent, Person
from forecue.records.matching import match
from forecue.records.outcomes import Outcome
from forecue.records.synthetic import synthetic_patients
from forecue.records.timelines import timelines

FAILURE, PRESSURE = "ICD10:I50.9", "ICD10:I10"
START = datetime(2020, 1, 1, 12, tzinfo=UTC)


def on(patient, day, code=PRESSURE):
    time = None if day is None else START + timedelta(days=day)
    return HealthEvent(patient, code, "diagnosis", time)


def record(patient, *days, failure=()):
    return [on(patient, day) for day in days] + [on(patient, day, FAILURE) for day in failure]


def test_groups_share_sex_birth_year_index_and_roughly_length():
    people, events = synthetic_patients(700)
    roll = match(people, timelines(events), Design())
    person = {each.patient: each for each in people}
    length = {history.patient: len(history) for history in roll.cohort().histories}
    groups = defaultdict(list)
    for each in roll.enrolled:
        groups[each.group].append(each)
    assert len(groups) > 40
    for case, *controls in groups.values():
        assert [each.case for each in (case, *controls)] == [True, False, False, False]
        for control in controls:
            assert (person[control.patient][1:], control.index) == (
                person[case.patient][1:],
                case.index,
            )
            gap = abs(length[control.patient] - length[case.patient])
            assert gap <= max(2, 0.2 * length[case.patient])
    assert len(length) == len(roll.enrolled) == len(people) - sum(roll.left_out.values())
    assert find_leak(roll.cohort(), Outcome()) is None


def test_everyone_who_is_left_out_has_a_reason():
    events = [
        *record("case", 0, failure=[100, 200]),
        *record("control", 0, 100),
        *record("lost before the index", 0, 99),
        *record("prevalent", 0, 50, failure=[0]),
        *record("sudden", 0, failure=[29]),
        *record("undated outcome", 0, 300, failure=[None]),
        *record("unmatched", 0, failure=[900]),
    ]
    roll = match([Person("no record")], timelines(events), Design(controls=1))
    assert [(each.patient, each.case) for each in roll.enrolled] == [
        ("case", True),
        ("control", False),
    ]
    reasons = "no events", matching.PREVALENT, matching.NO_HISTORY, matching.UNPLACED
    assert roll.left_out == dict.fromkeys([*reasons, matching.UNMATCHED, matching.UNUSED], 1)


def test_without_dates_a_control_gives_as_many_visits_as_its_case():
    visits = {
        "case": [PRESSURE, PRESSURE, FAILURE],
        "short": [PRESSURE] * 2,
        "long": [PRESSURE] * 5,
    }
    events = [
        HealthEvent(patient, code, "diagnosis", None, 10 * visit)
        for patient, codes in visits.items()
        for visit, code in enumerate(codes, 1)
    ]
    cohort = match([], timelines(events), Design(controls=1)).cohort()
    assert (cohort.unit, cohort.hold_off) == ("visits", 0)
    assert {h.patient: h.before for h in cohort.histories} == {"case": (2, 1), "long": (2, 1)}


@pytest.mark.parametrize(
    ("by_visit", "unlike"), [(True, [0] * 9 + [100, 200, 300]), (False, [0] * 4)]
)
def test_a_control_is_like_its_case_in_both_events_and_visits(by_visit, unlike):
    days = [0, 100, 200, 300]
    events = record("case", *days, failure=[400]) + record("unlike", *unlike, 450)
    design = Design(controls=1)
    assert not match([], timelines(events, by_visit=by_visit), design).enrolled
    events += record("like", *days, 450)
    roll = match([], timelines(events, by_visit=by_visit), design)
    assert [each.patient for each in roll.enrolled] == ["case", "like"]


def test_by_visit_matches_shifted_calendars_on_age():
    events = record("case", 0, 85, failure=[90]) + record("peer", 36_500, 36_590)
    events += record("young", 0, 90)
    people = [Person("case", None, 1955), Person("peer", None, 2054), Person("young", None, 1990)]
    roll = match(people, timelines(events, by_visit=True), Design(controls=1))
    assert [each.patient for each in roll.enrolled] == ["case", "peer"]
    assert [len(each) for each in roll.cohort().histories] == [1, 1]  # day 85 is of the index stay


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.integers(0, 60), min_size=1, max_size=6), min_size=4, max_size=12),
    st.integers(0, 20),
    st.booleans(),
)
def test_nothing_from_after_the_cut_off_reaches_a_history(days, hold_off, matched):
    events = [on(str(n), day, f"DAY:{day}") for n, own in enumerate(days) for day in own]
    events += [on(str(n), own[0], FAILURE) for n, own in enumerate(days) if n % 3 == 0]
    events += [on(str(n), None, "DAY:999") for n in range(len(days))]
    design = Design(hold_off=hold_off, controls=1)
    listed = [
        Enrolment(str(n), n % 3 == 0, "g", None, START.toordinal() + own[0])
        for n, own in enumerate(days)
    ]
    roll = (
        match([], timelines(events), design) if matched else Roll(listed, timelines(events), design)
    )
    index = {each.patient: each.index - START.toordinal() for each in roll.enrolled}
    for history in roll.cohort().histories:
        end = index[history.patient]
        allowed = sorted(d for d in days[int(history.patient)] if d < end and end - d >= hold_off)
        assert history.codes == tuple(f"DAY:{day}" for day in allowed)
        assert history.before == tuple(end - day for day in allowed)


def test_the_order_of_the_records_changes_nothing():
    people, events = synthetic_patients(300)
    forwards, backwards = (match(people[::s], timelines(events[::s]), Design()) for s in (1, -1))
    assert forwards.cohort() == backwards.cohort()


def test_synthetic_patients_are_seeded_named_and_some_have_allergies():
    _, events = synthetic_patients(60)
    fewer = synthetic_patients(30)[1]
    assert events[: len(fewer)] == fewer != synthetic_patients(30, seed=1)[1]
    assert all(event.name and event.time for event in events)
    assert {event.kind for event in events} == {"diagnosis", "drug", "allergy"}
