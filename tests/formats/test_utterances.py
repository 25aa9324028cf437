import pytest

from forecue.errors import FileError
from forecue.formats.utterances import LabelledUtterance, read_labelled_utterances, read_lines
from tests.needs import shared_data

LABELLED = """utterance\tconcept\tstatus
Oxygen, then fluids\toxygen\tordered
Oxygen, then fluids\tfluids\tOrdered
Good morning\tnone\tnone
"""


def test_each_line_of_plain_text_is_an_utterance(saved):
    path = saved('\ufefftext, please\r\n\r\n "Clear;\xa0all clear\r\nShock\nShock', "lines.txt")
    assert read_lines(path) == ["text, please", '"Clear; all clear', "Shock", "Shock"]


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_consecutive_rows_with_one_text_are_one_line(saved, name):
    assert read_lines(saved(LABELLED, name)) == ["Oxygen, then fluids", "Good morning"]


def test_a_table_with_one_column_keeps_its_commas(saved):
    assert read_lines(saved("Text\nYes, now\nNo\n")) == ["Yes, now", "No"]


def test_each_cue_is_a_line(saved):
    assert read_lines(saved("1\n0:00:01,0 --> 0:00:02,0\nStand\nclear", "a.srt")) == ["Stand clear"]


def test_an_endless_line_is_refused(saved):
    with pytest.raises(FileError, match="line 2: the utterance is over 10,000"):
        read_lines(saved("Clear\n" + "a" * 10_001, "a.txt"))


def test_labels_are_gathered_under_their_utterance(saved):
    assert read_labelled_utterances(saved(LABELLED, "a.tsv")) == [
        LabelledUtterance("Oxygen, then fluids", (("oxygen", "ordered"), ("fluids", "ordered"))),
        LabelledUtterance("Good morning", ()),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LABELLED + "Clear\tshock\tsoon\n", "line 5: 'soon' is not a status"),
        (LABELLED + "Clear\tshock\t\n", "line 5: the row has an empty cell"),
        ("utterance\tconcept\nClear\tshock\n", "line 1: .* 'utterance,concept,status"),
    ],
)
def test_a_missing_or_unknown_label_is_refused(saved, text, cause):
    with pytest.raises(FileError, match=cause):
        read_labelled_utterances(saved(text, "a.tsv"))


def test_the_labelled_set_gives_the_same_utterances_both_ways():
    path = shared_data("speech/utterances.tsv")
    assert [utterance.text for utterance in read_labelled_utterances(path)] == read_lines(path)
