import pytest

from forecue.errors import FileError
from forecue.formats.logs import read_traces
from forecue.formats.recordings import Columns, read_recording
from forecue.procedure.events import ActionReported, SpeechHeard
from forecue.procedure.traces import Step
from tests.needs import shared_data


def tier(name, text, *, slots="12", refers_to=None, more=""):
    kind = "REF" if refers_to else "ALIGNABLE"
    times = f'TIME_SLOT_REF1="t{slots[0]}" TIME_SLOT_REF2="t{slots[1]}"'
    link = f'ANNOTATION_REF="{refers_to}"' if refers_to else times
    parent = f'PARENT_REF="{refers_to}"' if refers_to else ""
    return (
        f'<TIER TIER_ID="{name}" {parent} {more}><ANNOTATION>'
        f'<{kind}_ANNOTATION ANNOTATION_ID="{name}" {link}>'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{kind}_ANNOTATION></ANNOTATION></TIER>\n"
    )


def document(*tiers):
    return f"""<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="milliseconds"/><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="1500"/><TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="2000"/>
<TIME_SLOT TIME_SLOT_ID="t3"/><TIME_SLOT TIME_SLOT_ID="t4" TIME_VALUE="4000"/></TIME_ORDER>
{"".join(tiers)}<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="coded" CONTROLLED_VOCABULARY_REF="list"/>
</ANNOTATION_DOCUMENT>"""


@pytest.fixture
def drill(saved):
    tiers = [
        tier("Nurse", "Pads &amp; gel", slots="34", more='PARTICIPANT="Bo"'),
        tier("Leader", "Weg vom Bett", more='PARTICIPANT="Ann"'),
        tier("English", "Stand clear", refers_to="Leader"),
        tier("Meaning", "shock", refers_to="English"),
        tier("Remarks", "adrenaline was late"),
        tier("Done", "pads", slots="24", more='LINGUISTIC_TYPE_REF="coded"'),
    ]
    return saved(document(*tiers), "drill.eaf")


def test_times_may_have_decimals(saved):
    [event] = read_recording(saved(document(tier("A", "x")).replace("1500", "1500.0"), "a.eaf"))
    assert event.time_s == 1.5


def test_a_recording_is_the_tiers_of_its_speakers(drill):
    assert read_recording(drill) == [
        SpeechHeard(time_s=1.5, end_s=2, text="Weg vom Bett", speaker="Ann"),
        SpeechHeard(time_s=2, end_s=4, text="Pads & gel", speaker="Bo"),
    ]


def test_a_trace_is_the_tiers_with_a_vocabulary(drill):
    assert read_traces(drill)[0].steps == (Step("pads", 2, 4),)


def test_a_chosen_reference_tier_takes_the_times_of_its_ancestor(drill):
    columns = Columns(tiers=("meaning",), kind="actions")
    assert read_recording(drill, columns) == [ActionReported(time_s=1.5, concept="shock")]


@pytest.mark.parametrize(
    ("tiers", "chosen", "cause"),
    [
        ([tier("A", "x"), tier("B", "y")], (), "which tier to read.* --tier any of 'A', 'B'"),
        ([tier("A", "x")], ("B",), "no tier 'B'"),
        ([tier("A", "")], (), "no tier has annotations"),
        ([tier("A", "x", slots="19")], (), "line 4: .* a time that is missing"),
        ([tier("A", "x", refers_to="A")], ("A",), "line 4: .* a time that is missing"),
    ],
)
def test_an_unclear_or_broken_document_says_what_to_do(saved, tiers, chosen, cause):
    with pytest.raises(FileError, match=cause):
        read_recording(saved(document(*tiers), "a.eaf"), Columns(tiers=chosen))


def test_files_saved_by_elan_are_read():
    folder = shared_data("imports/elan")
    first = read_recording(folder / "conversation.eaf")[0]
    assert (first.time_s, first.text, first.speaker) == (1.04, "How do you read this?", "P001")
    assert len(read_recording(folder / "fable.eaf")) == 16
