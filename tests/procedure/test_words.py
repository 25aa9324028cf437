import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.procedure.phrases import PhraseIndex, checked
from forecue.procedure.words import words


def read(text):
    return [word.text if word.value is None else word.value for word in words(text)]


@pytest.mark.parametrize(
    ("spoken", "expected"),
    [
        ("five hundred", [500]),
        ("a hundred and fourteen", [114]),
        ("one-fifty", [150]),
        ("three sixty", [360]),
        ("one oh six over sixty-two", [106, "over", 62]),
        ("point five", [0.5]),
        ("point 5 I am", [0.5, "im"]),
        ("nought point oh four", [0.04]),
        ("one point nine", [1.9]),
        ("half a milligram", [0.5, "milligram"]),
        ("a litre", [1, "litre"]),
        ("one in ten thousand", [1, "in", 10000]),
        ("1:1000", [1, "in", 1000]),
        ("0,5mg", [0.5, "mg"]),
        ("1,000 mL", [1000, "ml"]),
        ("500µg", [500, "mcg"]),
        ("70/40", [70, "over", 40]),
    ],
)
def test_numbers_read_the_same_spoken_or_written(spoken, expected):
    assert read(spoken) == expected


@pytest.mark.parametrize("text", ["She's in PEA", "shes in p e a", "She\u2019s in P.E.A"])
def test_punctuation_case_and_spelled_letters_make_no_difference(text):
    assert read(text) == ["she", "is", "in", "pea"]


def test_im_is_a_route_unless_it_opens_a_statement():
    assert read("give it im") == ["give", "it", "im"]
    assert read("im bagging") == ["i", "am", "bagging"]


@given(st.text(max_size=200))
def test_any_text_splits_into_words(text):
    assert all(word.text and (word.value is None or word.value >= 0) for word in words(text))


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("bag him|her", "bag her", True),
        ("bag him|her", "bag it", False),
        ("intubat*", "intubating", True),
        ("shock (is) advised", "shock advised", True),
        ("check ~ pulse", "check the patient pulse", True),
        ("check ~ pulse", "check without pulse", False),
        ("check ... pulse", "check quickly for a pulse", True),
        ("check ... pulse", "check but no pulse", False),
        ("<1-15> year old", "six year old", True),
        ("<1-15> year old", "sixty year old", False),
        ("^ clear $", "okay, clear", True),
        ("^ clear $", "clear the room", False),
        ("Hartmann's", "hartmann's is up", True),
    ],
)
def test_phrase_patterns(phrase, text, found):
    assert bool(list(PhraseIndex([(phrase, None)]).find(words(text)))) == found


@pytest.mark.parametrize("phrase", ["", "(only)", "~ pulse", "a*", "it's|that's", "<5"])
def test_a_phrase_that_could_not_match_is_refused(phrase):
    with pytest.raises(ValueError, match=r"must|needs"):
        checked(phrase)
