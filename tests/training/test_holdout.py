import numpy as np
import pytest

from forecue.models.anticipator.paths import Outlook
from forecue.procedure.traces import Step, Trace
from forecue.training.holdout import compare, folds, hold_out
from forecue.training.recordings import Recording, Seen


def recording(name, gap_s, participant=None):
    return Recording(Trace(name, (Step("a", 0), Step("b", gap_s)), participant), name)


class Constant:
    """Gives its labels, and then the end, the same chances at every moment."""

    def __init__(self, labels, chances):
        self.labels, self.chances = labels, chances

    def along(self, traces, k):
        rows = np.tile(self.chances, (len(traces[0].steps) + 1, 1))
        return [Outlook(rows, rows)]


@pytest.mark.parametrize("seed", range(3))
def test_a_participants_sessions_and_any_copies_share_a_fold(seed):
    recordings = [
        *(recording("ann1", 1, "ann"), recording("ann2", 2, "ann"), recording("copy", 2)),
        *(recording("bo", 3, "bo"), recording("cy", 4, "cy")),
    ]
    dealt = [sorted(each.name for each in fold) for fold in folds(recordings, 5, seed)]
    assert sorted(dealt) == [["ann1", "ann2", "copy"], ["bo"], ["cy"]]


@pytest.mark.parametrize("seed", range(4))
def test_a_participant_with_most_of_the_sessions_is_not_the_one_held_out(seed):
    people = [*["ann"] * 9, "bo", "bo", "cy"]
    recordings = [recording(f"s{i}", i + 1, who) for i, who in enumerate(people)]
    held = hold_out(recordings, 0.25, Seen(), keep=2, seed=seed)
    assert sorted(each.trace.participant for each in held) == ["bo", "bo", "cy"]


def test_models_are_compared_by_brier_score_and_an_unknown_action_is_a_miss():
    new, old = Constant(("a", "b"), [0, 0.6, 0.4]), Constant(("a",), [0, 1])
    comparison = compare(new, old, [recording("s", 1).trace])
    # "b" came and then the end: the new model scores 0.32 and 0.72, the old one 2 and 0.
    assert comparison.new.brier.value == pytest.approx(0.52)
    assert comparison.gain.value == pytest.approx(0.48)
    assert (comparison.new.accuracy.value, comparison.better) == (0.5, True)
