import subprocess
import sys

import pytest

from forecue.errors import FileError
from forecue.formats.recordings import Columns, read_recording
from forecue.procedure.events import ActionReported, SpeechHeard
from forecue.procedure.values import Dose

TWO_SESSIONS = "session,time_s,concept\nam,1,pads\npm,2,shock\n"


def test_a_table_of_text_is_speech_in_order_of_time(saved):
    path = saved('start_s,end_s,speaker,text\n9,,,Clear\n5,6,,\n1,2.5,Ann,"Pads, please"\n')
    assert read_recording(path) == [
        SpeechHeard(time_s=1, end_s=2.5, speaker="Ann", text="Pads, please"),
        SpeechHeard(time_s=9, text="Clear"),
    ]


def test_an_action_keeps_its_label_status_and_words(saved):
    path = saved("time_s,concept,status,text\n4,Give Epi,Ordered,epi please\n5,,,well done\n")
    assert read_recording(path) == [
        ActionReported(time_s=4, concept="Give Epi", status="ordered", evidence="epi please"),
        SpeechHeard(time_s=5, text="well done"),
    ]


def test_a_labelled_transcript_can_be_read_as_speech(saved):
    path = saved("start_s,action,text\n4,shock,clear\n")
    assert read_recording(path, Columns(kind="speech")) == [SpeechHeard(time_s=4, text="clear")]


def test_a_column_of_row_types_does_not_turn_speech_into_actions(saved):
    path = saved("time,event,text\n4,speech,clear\n")
    assert read_recording(path) == [SpeechHeard(time_s=4, text="clear")]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("dose,unit,route", "0.5,mg,IM"),
        ("Amount,Units,Route", '"0,5",MG,i.m.'),
        ("dose", "0.5mg IM"),
        ("Dose (mg),route", ".5,intramuscular"),
    ],
)
def test_a_dose_is_read_however_it_is_split_over_columns(saved, header, cells):
    [event] = read_recording(saved(f"start_s,action,{header}\n1,adrenaline,{cells}\n"))
    assert event.dose == Dose(amount=0.5, unit="mg", route="IM")


def test_a_blank_dose_is_no_dose(saved):
    [event] = read_recording(saved("start_s,action,dose_mg,route\n1,pads,n/a,\n"))
    assert event.dose is None


def test_whispers_table_counts_milliseconds(saved):
    [event] = read_recording(saved("start\tend\ttext\n1500\t4000\tClear\n", "a.tsv"))
    assert (event.time_s, event.end_s) == (1.5, 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("action\nshock\n", "line 1: there is no start column .* --start-column"),
        ("1,shock\n2,pads\n", "line 1: the first row holds '1', 'shock', but no column"),
        ("start_s,action\n1,\n2,pads\n", "line 2: the row has nothing under 'action'"),
        ("start_s,text\n1,Clear\n2,", "line 3: the row has nothing under 'text'"),
        ("start_s,action\n-1,shock\n", "line 2: the time -1 s is outside a session"),
        ("start_s,action,status\n1,shock,late\n", "line 2: 'late' is not a status"),
        ("start_s,action,dose\n1,shock,lots\n", "line 2: 'lots' is not a dose"),
        ("start_s,action,dose\n1,shock,-5\n", "line 2: '-5' is not a dose"),
        ("start_s,action,dose\n1,atropine,1 mg/kg\n", "line 2: 'mg/kg' is not a unit"),
        ("start_s,action,route\n1,atropine,ear\n", "line 2: 'ear' is not a route"),
        ("start_s,action,dose,unit\n1,atropine,1 mg,g\n", "line 2: '1 mg' disagrees"),
        ('start_s,action,dose\n1,fluids,"1,000"\n', "line 2: '1,000' could be 1000 or 1"),
        (f"start_s,text\n1,{'a' * 10_001}\n", "line 2: the text is over 10,000 characters"),
        (TWO_SESSIONS, "2 sessions: 'am', 'pm'. Pick one with --session"),
    ],
    ids=lambda value: value[:40],
)
def test_a_table_that_cannot_be_replayed_says_where_and_why(saved, text, cause):
    with pytest.raises(FileError, match=cause):
        read_recording(saved(text))


def test_one_session_is_picked_from_several(saved):
    path = saved(TWO_SESSIONS)
    assert [e.concept for e in read_recording(path, Columns(only_session="pm"))] == ["shock"]
    with pytest.raises(FileError, match=r"no session 'eve'.* 'am', 'pm'"):
        read_recording(path, Columns(only_session="eve"))


def test_reading_a_csv_loads_no_other_formats_library(saved):
    script = (
        "import sys; from forecue.formats.recordings import read_recording;"
        "read_recording(sys.argv[1]);"
        "print({'python_calamine', 'defusedxml', 'numpy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, saved("start_s,text\n1,Clear\n")]
    assert subprocess.check_output(command, text=True).strip() == "set()"
