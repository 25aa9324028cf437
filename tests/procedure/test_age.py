import pytest

from forecue.procedure.events import ChartRead, InputUnderstood, Mention
from forecue.procedure.values import Demographics
from tests.procedure.room import Room


@pytest.mark.parametrize(
    ("age", "heard_kg", "group"), [(82, 34, "adult"), (82, 16, "child"), (None, 34, "child")]
)
def test_a_light_patient_may_be_a_child_unless_an_adult_can_weigh_that(age, heard_kg, group):
    weight = Mention(concept="weight", status="done", value=heard_kg)
    room = Room(age=age).apply(InputUnderstood(time_s=0, evidence="", mentions=(weight,)))
    assert room.state.size.group == group


def test_a_weight_given_at_the_start_leaves_the_records_child_a_child():
    room = Room(weight=50).apply(ChartRead(time_s=0, chart=None, child=Demographics(age=11)))
    size = room.state.size
    assert (size.group, size.years, size.kilograms) == ("child", 11, 50)
