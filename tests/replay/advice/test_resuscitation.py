import pytest

from forecue.engine.in_memory import run
from forecue.models.anticipator.packs import PackModels
from forecue.packs.loading import load_scenario
from forecue.procedure.events import ActionReported, StartRequested
from forecue.replay.advice.resuscitation import arrests

VF = [(0, "vf"), (10, "shock"), (130, "shock"), (250, "shock"), (400, "rosc")]


@pytest.mark.parametrize(
    ("guideline", "steps", "doses"),
    [
        ("aha", VF, [2]),  # at 130 and 370 s
        ("erc", VF, [1]),  # at 250 s
        ("erc", [(0, "vf"), (10, "shock"), (15, "shock"), (20, "shock"), (100, "rosc")], [0]),
        ("aha", [(60, "asystole"), (540, "rosc")], [2]),  # none as the pulse returns
        ("aha", [(0, "pea"), (10, "adrenaline"), (20, "adrenaline"), (100, "rosc")], [1]),
        ("aha", [(0, "compressions"), (600, "oxygen")], [0]),  # the rhythm is never known
        ("aha", [(0, "pea"), (100, "rosc"), (900, "asystole"), (1200, "oxygen")], [1, 2]),
        ("aha", [(0, "anaphylaxis"), (10, "adrenaline")], []),
    ],
)
def test_the_guidelines_doses_follow_from_the_course_of_each_arrest(
    tmp_path, guideline, steps, doses
):
    scenario = load_scenario("cardiac-arrest", guideline)
    untimed = scenario.model_copy(update={"timers": ()})
    inputs = [ActionReported(time_s=time_s, concept=name) for time_s, name in steps]
    log = run(StartRequested(scenario=untimed), inputs, PackModels(tmp_path)(scenario))
    assert [arrest.doses for arrest in arrests(log)] == doses
