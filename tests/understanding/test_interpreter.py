import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.formats.utterances import read_labelled_utterances
from forecue.packs.loading import load_bundled
from forecue.procedure.events import ActionReported, SpeechHeard
from forecue.replay.recognition.scores import Score, false_done_lines, judge_utterances, line_reader
from forecue.understanding.conversation import Conversation
from forecue.understanding.labels import read_label
from tests.needs import ROOT, shared_data

core = line_reader(None)
PACK = load_bundled("bradycardia")


def found(text, read=core):
    return {mention.concept: mention.status for mention in read(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The amiodarone has gone in.", {"amiodarone": "done"}),
        ("Could someone push the Narcan?", {"naloxone": "ordered"}),
        ("Get some atropine drawn up.", {"atropine": "prepare"}),
        ("We won't be giving steroids.", {"steroid": "negated"}),
        ("Did he get any adrenaline?", {"adrenaline": "mentioned"}),
        ("If this is VF we'll shock.", {"vf": "mentioned", "shock": "mentioned"}),
        ("He had CPR two years ago.", {"compressions": "mentioned"}),
        ("no atropine give the epi", {"atropine": "negated", "adrenaline": "ordered"}),
        ("No Benadryl or Solu-Medrol.", {"antihistamine": "negated", "steroid": "negated"}),
        ("Never stop the compressions.", {"compressions": "ordered"}),
        ("That's PEA rather than asystole.", {"pea": "done", "asystole": "negated"}),
        ("Have epi and amio ready.", {"adrenaline": "prepare", "amiodarone": "prepare"}),
        ("oxygen is on pads are not", {"oxygen": "done", "pads": "negated"}),
        ("Squirt some Narcan up his nose.", {"naloxone": "ordered"}),
        ("The IO is seated nicely.", {"iv_access": "done"}),
        ("There's no carotid pulse.", {"pulse_check": "done"}),
        ("Shock advised.", {"shock": "ordered"}),
        ("Shot delivered.", {"shock": "done"}),
    ],
)
def test_the_sentence_gives_each_concept_its_status(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("acropine is in", "atropine"),
        ("the ventiline is running", "salbutamol"),
        ("deck strose given", "glucose"),
        ("am I oh darone is in", "amiodarone"),
    ],
)
def test_a_misheard_drug_is_matched_by_its_sound(text, concept):
    assert found(text) == {concept: "done"}


@pytest.mark.parametrize(
    "text",
    [
        "The mattress has deflated.",
        "He remains in the corridor.",
        "The noradrenaline is running.",
        "Hydrocodone given.",
        "The adrenaline infusion is running.",
        "She is in septic shock.",
        "The charge nurse is here.",
        "",
    ],
)
def test_words_that_only_resemble_a_concept_name_nothing(text):
    assert found(text) == {}


def test_a_systolic_is_never_asystole():
    assert found("with a systolic of seventy") == {"blood_pressure": "done"}


@pytest.mark.parametrize(
    ("text", "doses"),
    [
        ("Five hundred mics of adrenaline IM.", {"adrenaline": "500 micrograms IM"}),
        ("Epinephrine, zero point five milligrams, intramuscular.", {"adrenaline": "0.5 mg IM"}),
        ("A hundred mils of twenty percent glucose.", {"glucose": "100 mL"}),
        ("Give one of epi and three hundred of amio.", {"adrenaline": "1", "amiodarone": "300"}),
    ],
)
def test_doses_are_read_with_their_units_and_routes(text, doses):
    assert {mention.concept: str(mention.dose) for mention in core(text)} == doses


@pytest.mark.parametrize(
    ("text", "finding", "status"),
    [
        ("I can't feel a pulse.", "no_pulse", "done"),
        ("He's not breathing.", "apnoea", "done"),
        ("She has a good pulse.", "no_pulse", "negated"),
        ("Shock advised.", "shockable", "done"),
        ("No shock advised.", "non_shockable", "done"),
        ("BP is seventy over forty.", "hypotension", "done"),
        ("BP is one twenty over eighty.", "hypotension", "negated"),
        ("BM is two point one.", "hypoglycaemia", "done"),
        ("Finger stick is forty.", "hypoglycaemia", "done"),
        ("BM is six point four.", "hypoglycaemia", "negated"),
        ("He had a heart transplant years ago.", "transplant", "done"),
        ("This is a six-year-old.", "child", "done"),
        ("If the patient is a child, press the child button.", "child", "mentioned"),
        ("Sixty-eight-year-old man.", "child", None),
        ("Her six-year-old son is outside.", "child", None),
    ],
)
def test_findings_that_safety_rests_on(text, finding, status):
    assert found(text, line_reader(PACK)).get(finding) == status


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Shock", ("shock", "done")),
        ("Give epi", ("adrenaline", "done")),
        ("attach_defib_pads", ("pads", "done")),
        ("CHEST-COMPRESSIONS", ("compressions", "done")),
        ("administer_shock_aed", ("shock", "done")),
        ("clear_for_shock", ("shock", "prepare")),
        ("draw up adrenaline", ("adrenaline", "prepare")),
        ("wash_hands", ("wash_hands", "done")),
    ],
)
def test_the_label_of_a_logged_action_is_read_as_a_concept(label, expected):
    mentions = read_label(PACK, ActionReported(time_s=0, concept=label)).mentions
    assert [(mention.concept, mention.status) for mention in mentions] == [expected]


@pytest.mark.parametrize(
    "path",
    [lambda: ROOT / "tests/data/utterances.tsv", lambda: shared_data("speech/utterances.tsv")],
    ids=["development", "sample"],
)
def test_labelled_utterances_stay_understood(path):
    lines = read_labelled_utterances(path())
    outcomes = judge_utterances(core, lines)
    assert Score.of(outcomes).f1 >= 0.96
    assert false_done_lines(outcomes) <= 0.01 * len(lines)


WORDS = (
    "give not no adrenaline shock is in and or but if , . ? the 1 mg pulse vf it's draw up ready "
    "have do we please now rather than still delivered check over allergic to"
).split()


@given(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join) | st.text(max_size=100))
def test_any_utterance_names_each_concept_at_most_once(text):
    heard = Conversation(PACK).hear(SpeechHeard(time_s=0, text=text))
    named = [m.concept for m in heard.mentions if m.note != "allergy"]
    assert len(named) == len(set(named))
    assert set(named) <= load_bundled("bradycardia").concepts.keys()
