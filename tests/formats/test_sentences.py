import pytest

from forecue.formats.recordings import read_recording
from tests.formats.test_subtitles import cues

ANNOUNCED = ["Hs and Ts: hypoxia.", "Allergies: penicillin.", "Rhythm Check: VF.", "Epi 1:1000."]
UNLISTED = ["Ketamine: 100 mg.", "Cap refill: four seconds."]


@pytest.fixture
def heard(saved):
    def read(*texts, gap_s=0):
        blocks = [(at * (2 + gap_s), at * (2 + gap_s) + 2, text) for at, text in enumerate(texts)]
        return [(e.speaker, e.text) for e in read_recording(saved(cues(*blocks), "a.vtt"))]

    return read


def test_a_name_before_a_colon_is_the_speaker(heard):
    names = [
        "May Hall",
        "Jo (IV access)",
        "sam's phone",
        "Airway",
        "Rhythm Nurse",
        "Al - pads",
        "May Hall",
    ]
    assert heard(*(f"{name}: Pulse: none." for name in names)) == [
        (name, "Pulse: none.") for name in names
    ]


def test_what_a_team_announces_before_a_colon_is_speech(heard):
    assert heard(*ANNOUNCED) == [(None, text) for text in ANNOUNCED]
    assert heard(*UNLISTED) == [(None, text) for text in UNLISTED]
    mixed = heard("Ann: Go.", "Bo: Yes.", *ANNOUNCED, "Airway: patent.", "Ann: Stop.", "Bo: Done.")
    assert [speaker for speaker, _ in mixed] == ["Ann", "Bo", *[None] * 5, "Ann", "Bo"]


def test_a_lone_name_is_someone_spoken_to(heard):
    assert heard("Go.", "Sarah: take over.", "Yes.")[1] == (None, "Sarah: take over.")


def test_two_names_in_a_cue_are_two_utterances(heard):
    assert heard("Ann: Shock?\nBo: No.") == [("Ann", "Shock?"), ("Bo", "No.")]


@pytest.mark.parametrize(
    "texts",
    [
        ["<v Ann>We will not", "<v Ann>give it", "<v Ann>yet."],
        ["<v Ann>We will not", "<v Ann>give it yet."],
        ["Dr Ann: We will not", "give it yet."],
    ],
)
def test_a_sentence_over_several_cues_is_one_utterance(heard, texts):
    assert [text for _, text in heard(*texts)] == ["We will not give it yet."]


def test_a_sentence_is_joined_around_someone_who_cuts_in(saved):
    blocks = (0, 2, "<v Ann>Hold the"), (1, 2, "<v Bo>Yes."), (2, 4, "<v Ann>Atropine.")
    first, second = read_recording(saved(cues(*blocks), "a.vtt"))
    assert (first.time_s, first.end_s, first.text) == (0, 4, "Hold the Atropine.")
    assert second.text == "Yes."


@pytest.mark.parametrize(
    ("texts", "gap_s"),
    [
        (["no pulse", "start compressions", "pads on"], 0),
        (["no pulse", "start compressions", *["and again"] * 5, "is it VF?"], 0),
        (["We will not", "give it yet."], 3),
        (["<v Ann>We will not", "<v Bo>give it yet."], 0),
        (["No pulse", "CPR started.", "Pads on", "Shock delivered."], 0),
    ],
)
def test_other_cues_stay_apart(heard, texts, gap_s):
    assert len(heard(*texts, gap_s=gap_s)) == len(texts)
