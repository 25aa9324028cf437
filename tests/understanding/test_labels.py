import pytest

from forecue.packs.loading import load_bundled
from forecue.procedure.events import ActionReported
from forecue.understanding.labels import read_label


def first(label):
    event = ActionReported(time_s=0, concept=label)
    mention = read_label(load_bundled("cardiac-arrest"), event).mentions[0]
    return mention.concept, mention.status


@pytest.mark.parametrize(
    ("label", "concept", "status"),
    [
        ("Shock advised", "shock", "ordered"),
        ("Requests amiodarone", "amiodarone", "ordered"),
        ("atropine_prescribed", "atropine", "ordered"),
        ("Intubation attempt", "intubation", "ordered"),
        ("Failed intubation", "intubation", "negated"),
        ("Adrenaline omitted", "adrenaline", "negated"),
        ("IV access unsuccessful", "iv_access", "negated"),
        ("Defibrillation (aborted)", "shock", "negated"),
        ("Did not call for help", "call_help", "negated"),
        ("Considers naloxone", "naloxone", "mentioned"),
        ("Amiodarone drawn up", "amiodarone", "prepare"),
    ],
)
def test_a_label_that_means_not_done_is_not_done(label, concept, status):
    assert first(label) == (concept, status)


@pytest.mark.parametrize(
    ("label", "concept"),
    [
        ("Calls for help", "call_help"),
        ("Asks for help", "call_help"),
        ("Request AED", "request_aed"),
        ("Drug given: Adrenaline", "adrenaline"),
        ("Not breathing", "apnoea"),
        ("Hydrocortisone", "steroid"),
    ],
)
def test_asking_or_denying_is_done_where_that_is_the_step(label, concept):
    assert first(label) == (concept, "done")
