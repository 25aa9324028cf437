import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from forecue.procedure.events import ActionCorrected, AdvisoryAnswered, SessionEnded
from forecue.procedure.summary import summarise
from tests.procedure.room import Room


@pytest.fixture
def room():
    room = Room().hear("asystole, start compressions", at=0).wait(20)
    assert "due" in room.standing("adrenaline")
    return room


def correct(room, concept, at, **times):
    return room.apply(ActionCorrected(time_s=at, concept=concept, **times))


def answer(room, kind, how, at):
    return room.apply(AdvisoryAnswered(time_s=at, concept="adrenaline", kind=kind, answer=how))


def lead_times(room):
    return [
        a.lead_s for a in room.summary.advisories if (a.concept, a.kind) == ("adrenaline", "due")
    ]


def test_an_added_dose_meets_its_advice_and_starts_the_timer_from_when_it_went_in(room):
    correct(room, "adrenaline", at=60, to_s=30)
    assert (room.done("adrenaline"), room.standing("adrenaline")) == ([30], set())
    assert lead_times(room) == [10]
    assert room.wait(300).advised("adrenaline")[-1][:2] == ("due", 270)


def test_an_added_dose_closes_its_order_and_is_not_counted_again_when_it_is_heard(room):
    correct(room.hear("give 1 mg of adrenaline", at=20), "adrenaline", at=30, to_s=30)
    room.hear("adrenaline is in", at=33)
    assert [(a.status, a.time_s) for a in room.summary.actions if a.concept == "adrenaline"] == [
        ("done", 30)
    ]


def test_the_instructor_can_add_what_would_pass_for_a_repeat(room):
    correct(room.hear("adrenaline is in", at=20), "adrenaline", at=50, to_s=50)
    assert room.done("adrenaline") == [20, 50]


def test_undoing_a_misheard_dose_brings_the_advice_back_and_voids_its_lead_time(room):
    correct(room.hear("adrenaline is in", at=20), "adrenaline", at=25, from_s=20)
    assert room.done("adrenaline") == []
    assert "due" in room.standing("adrenaline")
    assert lead_times(room) == [None, None]


def test_undoing_a_rhythm_withdraws_the_advice_that_rested_on_it(room):
    assert room.hear("that's VF", at=20).standing("shock")
    assert not correct(room, "vf", at=22, from_s=20).standing("shock")


def test_undoing_an_order_lets_the_dose_be_advised_again(room):
    assert "due" not in room.hear("give 1 mg of adrenaline", at=20).standing("adrenaline")
    assert "due" in correct(room, "adrenaline", at=25, from_s=20).standing("adrenaline")
    assert "adrenaline" not in {action.concept for action in room.summary.actions}


def test_a_misheard_allergy_can_be_undone():
    room = Room().hear("he is allergic to amiodarone", at=1).report("vf", 2)
    room.report("shock", 5).report("shock", 130).report("shock", 260)
    assert room.standing("amiodarone") == set()
    assert correct(room, "amiodarone", at=261, from_s=1).standing("amiodarone") == {"prepare"}


def test_a_misheard_earlier_dose_can_be_undone():
    room = Room().hear("he had adrenaline a minute ago", at=1)
    room.hear("asystole, start compressions", at=5).wait(30)
    assert "due" not in room.standing("adrenaline")
    assert "due" in correct(room, "adrenaline", at=31, from_s=1).standing("adrenaline")
    assert "adrenaline" not in {action.concept for action in room.summary.actions}


def test_an_order_that_was_given_anew_can_be_undone(room):
    room.hear("give adrenaline", at=20).hear("give adrenaline", at=100)
    correct(room, "adrenaline", at=110, from_s=20)
    assert [a.time_s for a in room.summary.actions if a.concept == "adrenaline"] == [100]
    assert (room.state.lapsed, room.state.orders["adrenaline"].first.time_s) == ((), 100)


def test_a_moved_dose_keeps_its_words_and_moves_its_timer_and_lead_time(room):
    correct(room.hear("adrenaline 1 mg is in", at=50), "adrenaline", at=55, from_s=50, to_s=30)
    dose = room.summary.done[-1]
    assert (dose.time_s, dose.corrected, dose.dose.amount) == (30, True, 1)
    assert "is in" in dose.evidence
    assert room.wait(280).advised("adrenaline")[-1][:2] == ("due", 270)
    assert lead_times(room)[0] == 10


def test_a_session_reads_as_heard_or_as_corrected(room):
    correct(room.hear("adrenaline is in", at=50), "adrenaline", at=55, from_s=50, to_s=30)
    heard = summarise("test", room.events, as_heard=True)
    assert [a.time_s for a in heard.done if a.concept == "adrenaline"] == [50]


def test_a_correction_after_the_end_changes_the_timeline_and_no_advice(room):
    before = room.apply(SessionEnded(time_s=90)).summary.advisories
    assert correct(room, "adrenaline", at=90, to_s=40).done("adrenaline") == [40]
    assert room.summary.advisories == before


def test_nothing_is_added_in_the_future_and_a_correction_must_name_a_time(room):
    assert correct(room, "adrenaline", at=30, to_s=500).done("adrenaline") == [30]
    with pytest.raises(ValidationError, match="from_s, to_s or both"):
        ActionCorrected(time_s=1, concept="shock")


def test_dismissed_advice_stays_away_until_the_dose_is_given(room):
    assert not answer(room, "due", "dismissed", at=21).wait(100).standing("adrenaline")
    assert "dismissed" in {advisory.answer for advisory in room.summary.advisories}
    assert "due" in room.report("adrenaline", at=110).wait(360).standing("adrenaline")


def test_accepted_advice_stands_and_is_not_taken_for_done(room):
    assert "due" in answer(room, "due", "accepted", at=21).standing("adrenaline")
    assert room.done("adrenaline") == []


TIMES = st.sampled_from([None, 10, 20, 30, 200])
CONCEPTS = st.sampled_from(["adrenaline", "shock", "vf", "rosc"])


@given(st.lists(st.tuples(CONCEPTS, TIMES, TIMES).filter(lambda c: c[1] or c[2]), max_size=10))
def test_the_timeline_and_the_state_agree_after_any_corrections(corrections):
    room = Room().hear("VF", at=10).hear("shock delivered", at=20).hear("give adrenaline", at=30)
    for concept, from_s, to_s in corrections:
        correct(room, concept, at=210, from_s=from_s, to_s=to_s)
        facts = [(a.concept, a.time_s) for a in room.state.history if a.status == "done"]
        assert sorted(facts) == sorted((a.concept, a.time_s) for a in room.summary.done)
