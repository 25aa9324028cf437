import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.speech.guards import reconcile, without_loops

TERMS = {"atropine", "amiodarone", "naloxone", "vf"}


@pytest.mark.parametrize(
    ("prompted", "plain", "merged"),
    [
        ("Give atropine.", "give extra pine", "Give atropine."),
        ("Still in VF.", "Still in the F.", "Still in VF."),
        ("Same dose, amiodarone.", "Same dose in.", "Same dose, in."),
        ("Still VF.", "Still hungry.", "Still hungry."),
        ("Atropine, amiodarone, naloxone.", "Oh", "Oh"),
        ("Give atropine, amiodarone.", "Give atropine.", "Give atropine,"),
        ("Now atropine yet.", "No atropine yet.", "No atropine yet."),
        ("Give naloxone.", "Give no lock sewn.", "Give naloxone."),
    ],
)
def test_the_prompt_may_respell_but_not_supply(prompted, plain, merged):
    assert reconcile(prompted, plain, TERMS) == merged


@given(st.lists(st.sampled_from(sorted(TERMS))))
def test_no_term_survives_where_nothing_was_heard(echo):
    assert reconcile(", ".join(echo), "", TERMS) == ""


def test_a_loop_is_cut_to_one_turn():
    assert without_loops("Yes. We have a pulse. We have a pulse. We have a pulse") == (
        "Yes. We have a pulse."
    )


def test_a_short_call_may_be_repeated():
    assert without_loops("No pulse. No pulse.") == "No pulse. No pulse."
