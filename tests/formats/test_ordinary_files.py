"""Files as people really save them, each with the value that it must give."""

from pathlib import Path

import pytest

from forecue.errors import FileError
from forecue.formats.logs import read_traces
from forecue.formats.ratings import read_ratings
from forecue.formats.recordings import read_recording
from forecue.formats.utterances import read_labelled_utterances

XLS = Path(__file__).parent / "log.xls"  # Excel 97, written with xlwt


def timeline(path):
    return [(event.time_s, event.concept) for event in read_recording(path)]


def test_an_excel_97_workbook_is_read():
    assert timeline(XLS) == [(12.5, "pads"), (60, "adrenaline"), (1260.5, "café")]


@pytest.mark.parametrize("separator", "\t,;")
def test_plain_text_under_the_ending_xls_is_read(saved, separator):
    path = saved("time,action\n5,pads\n".replace(",", separator), "export.xls")
    assert timeline(path) == [(5, "pads")]


@pytest.mark.parametrize(
    ("units", "time_s"), [("s,", 1500), ("[ms],-", 1.5), ("(min),", 90_000), ("---,---", 1500)]
)
def test_a_row_of_units_below_the_header_sets_the_unit(saved, units, time_s):
    assert timeline(saved(f"time,action\n{units}\n1500,pads\n")) == [(time_s, "pads")]


def test_a_row_of_units_gives_doses_their_unit(saved):
    [event] = read_recording(saved("time,action,dose\ns,,mcg\n5,atropine,500\n"))
    assert str(event.dose) == "500 micrograms"


def test_a_row_of_dashes_below_the_raters_is_skipped(saved):
    assert read_ratings(saved("id,A,B\n,-,-\nS1,9,2\nS2,6,1\n")) == [[9, 2], [6, 1]]


@pytest.mark.parametrize("log", ["action\ns\ng\n", "session,action\ns,g\ns,h\n"])
def test_keyboard_codes_are_not_taken_for_units(saved, log):
    assert len(read_traces(saved(log))[0].steps) == 2


@pytest.mark.parametrize("closing", ["Compressions,STOP", "compressions.,complete"])
def test_an_action_ends_however_its_label_is_spelt(saved, closing):
    [trace] = read_traces(saved(f"time,action,status\n1,compressions,START\n9,{closing}\n"))
    assert [(step.start_s, step.end_s) for step in trace.steps] == [(1, 9)]


@pytest.mark.parametrize("concept", ["Call help", "call_help.", "\uff43all-help"])
def test_a_labelled_concept_is_read_however_it_is_typed(saved, concept):
    [line] = read_labelled_utterances(saved(f"utterance,concept,status\nHelp!,{concept},done\n"))
    assert line.labels == (("call_help", "done"),)


def test_a_web_page_under_the_ending_xls_is_told_how_to_become_a_workbook(saved):
    with pytest.raises(FileError, match=r"save it again as \.xlsx"):
        read_recording(saved("<html><table><tr><td>time</td></tr></table></html>", "export.xls"))
