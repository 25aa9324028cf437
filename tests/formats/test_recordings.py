import subprocess
import sys

import pytest

from forecue.errors import FileError
from forecue.formats.logs import read_traces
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


@pytest.mark.parametrize(
    ("cell", "dose"),
    [
        ("1 mg 1:10000", "1 mg"),
        ("1mg (1:10,000) IV push", "1 mg IV"),
        ("10 ml of 1 in 10 000", "1 mg"),
        ("0.5 mL 1:1000 i.m.", "0.5 mg IM"),
        ("1 mg in 10 mL over 2 min", "1 mg"),
        ("1mg/10ml", "1 mg"),
        ("2 mL of 0.4 mg/mL IN", "0.8 mg nasal"),
        ("500 mL 0.9%", "500 mL"),
        ("50 mL 50%", "25000 mg"),
        ("200J biphasic", "200 J"),
        ("15 L/min", "15 L"),
        ("0.01 mg/kg (0.2 mg)", "0.2 mg"),
        ("1-2 mg IV", "IV"),
        ("2 x 1 mg", "None"),
        ("5 mg/h", "None"),
        ("1 mg/mL", "None"),
        ("1 amp", "None"),
        ("1,000", "None"),
        ("-5", "None"),
        ("lots", "None"),
    ],
)
def test_an_odd_dose_gives_what_is_plain_in_it_and_stays_as_written(saved, cell, dose):
    [event] = read_recording(saved(f'start_s,action,dose\n1,drug,"{cell}"\n'))
    assert (str(event.dose), event.evidence) == (dose, f"drug ({cell})")


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("dose", "0.01 mg/kg"),
        ("dose", "0.01 milligrams per kilo"),
        ("dose,unit", "0.01,mg/kg"),
        ("Dose (mg/kg)", "0.01"),
    ],
)
def test_a_dose_by_weight_is_never_a_whole_dose(saved, header, cells):
    [event] = read_recording(saved(f"start_s,action,{header}\n1,adrenaline,{cells}\n"))
    assert event.dose == Dose(amount=0.01, unit="mg", per="kg")


def test_a_unit_that_disagrees_and_an_unknown_route_give_no_dose(saved):
    [event] = read_recording(saved("start_s,action,dose,unit,route\n1,atropine,1 mg,g,ear\n"))
    assert (event.dose, event.evidence) == (None, "atropine (1 mg g ear)")


@pytest.mark.parametrize(("early", "late"), [("-5", "40"), ("-0:05", "0:40")])
def test_a_time_below_zero_moves_the_start_and_keeps_the_intervals(saved, early, late):
    events = read_recording(saved(f"time,action\n{late},shock\n{early},pads\n"))
    assert [(e.time_s, e.concept) for e in events] == [(0, "pads"), (45, "shock")]


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("done", "yes", "no"),
        ("Completed?", "TRUE", "FALSE"),
        ("performed", "1", "0"),
        ("Done (Y/N)", "Y", "N"),
        ("observed", "✓", ""),
        ("omitted", "", "x"),
    ],
)
def test_a_column_of_yes_and_no_says_what_was_done(saved, name, yes, no):
    path = saved(f"time,action,{name}\n1,pads,{yes}\n,airway,{no}\n2,shock,{no}\n")
    assert [(e.concept, e.status) for e in read_recording(path)] == [
        ("pads", "done"),
        ("shock", "negated"),
    ]
    assert [step.action for step in read_traces(path)[0].steps] == ["pads"]


@pytest.mark.parametrize(("header", "mark"), [("Modifier #1,Modifier #2", ","), ("Modifiers", "|")])
def test_boris_modifiers_name_the_action_and_give_its_dose(saved, header, mark):
    rows = "1,Rhythm,VF|None\n2,Drug,Atropine|0.5 mg IV\n3,Shock,200 J|\n".replace("|", mark)
    events = read_recording(saved(f"Time,Behavior,{header}\n{rows}"))
    assert [(e.concept, str(e.dose)) for e in events] == [
        ("Rhythm: VF", "None"),
        ("Drug: Atropine", "0.5 mg IV"),
        ("Shock", "200 J"),
    ]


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
        ("start_s,action\n-9e6,shock\n", "line 2: the time -9,000,000 s is outside a session"),
        ("start_s,action,status\n1,shock,late\n", "line 2: 'late' is not a status"),
        ("time,action,done\n1,pads,yes\n2,shock,maybe\n", "line 3: 'maybe' under 'done'"),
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
