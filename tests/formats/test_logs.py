import pytest

from forecue.errors import FileError
from forecue.formats.logs import Columns, read_traces
from forecue.procedure.traces import Step, Trace
from tests.needs import shared_data

BORIS = """Observation id,Drill 4,,
Description,,,

Time,Subject,Behavior,Status
1.000,Ann,compress,START
2.000,Bo,compress,START
3.000,Bo,compress,STOP
4.000,Ann,shock,POINT
5.000,Ann,compress,STOP
"""


def actions(path):
    return [[step.action for step in trace.steps] for trace in read_traces(path)]


def test_ids_are_text_and_ties_keep_the_order_of_the_file(saved):
    text = (
        "session,action,start_s,end_s,scenario,participant\n"
        "NA,z,5,6,arrest,01\n1,x,0,,,1\nNA,y,5,,arrest,01\nNA,w,2,,,\n"
    )
    assert read_traces(saved(text)) == [
        Trace("NA", (Step("w", 2), Step("z", 5, 6), Step("y", 5)), "01", "arrest"),
        Trace("1", (Step("x", 0),), "1"),
    ]


@pytest.mark.parametrize(
    "text", ["case,task\na,z\nb,x\na,y\n", "case,task,time\na,z,\nb,x,\na,y,\n"]
)
def test_a_log_without_times_keeps_the_order_of_its_rows(saved, text):
    assert read_traces(saved(text))[0].steps == (Step("z", 0), Step("y", 1))


def test_columns_can_be_named_in_any_letter_case(saved):
    path = saved("Lauf,Was,Wann,time\n7,Schock,3,99\n")
    columns = Columns(session="lauf", participant="Lauf", action="WAS", start="Wann")
    assert read_traces(path, columns) == [Trace("7", (Step("Schock", 3),), "7")]
    with pytest.raises(FileError, match=r"no column 'Ende' among 'Lauf'.* --end-column"):
        read_traces(path, Columns(action="Was", end="Ende"))


def test_only_what_was_done_is_a_step(saved):
    text = "action,time,status\nepi,1,ordered\nepi,2,done\nshock,3,Not done\npads,4,late\n"
    assert actions(saved(text)) == [["epi", "pads"]]


def test_one_action_spelt_in_several_ways_is_one_action(saved):
    text = "action\nShock.\nshock\nshock\ncafe\u0301\ncaf\xe9\ns\nS\n"
    assert actions(saved(text)) == [["shock"] * 3 + ["caf\xe9"] * 2 + ["s", "S"]]


def test_a_session_that_several_people_share_has_no_one_participant(saved):
    [trace] = read_traces(saved("case,activity,resource\na,pads,Ann\na,shock,Bo\n"))
    assert trace.participant is None


def test_an_id_used_again_in_another_scenario_is_not_merged(saved):
    with pytest.raises(FileError, match="line 3: session '1' is in two scenarios"):
        read_traces(saved("trial,action,scenario\n1,pads,arrest\n1,epi,anaphylaxis\n"))


def test_the_first_trials_of_two_participants_are_not_merged(saved):
    path = saved("participant,trial,action,time\nAnn,1,x,1\nAnn,1,y,9\nBo,1,x,2\n")
    with pytest.raises(FileError, match="line 4: time goes back where 'Bo' follows 'Ann'"):
        read_traces(path)
    assert [t.session for t in read_traces(path, Columns(session="participant"))] == ["Ann", "Bo"]


def test_a_round_is_a_scenario_only_if_it_lasts_the_whole_session(saved):
    assert read_traces(saved("action,round\nx,Pre\ny,Pre\n"))[0].scenario == "Pre"
    assert read_traces(saved("action,round\nx,1\ny,2\n"))[0].scenario is None


def test_boris_starts_and_stops_are_joined_for_each_subject(saved):
    steps = Step("compress", 1, 5), Step("compress", 2, 3), Step("shock", 4)
    assert read_traces(saved(BORIS)) == [Trace("Drill 4", steps)]
    assert read_traces(saved(BORIS.replace("Status", "Behavior type")))[0].steps == steps


def test_a_stop_without_a_start_is_refused(saved):
    with pytest.raises(FileError, match="line 10: 'shock' stops without having started"):
        read_traces(saved(BORIS + "6.000,Ann,shock,STOP\n"))


@pytest.mark.parametrize(
    ("name", "sessions", "steps", "labels"),
    [
        ("procedures/50salads.csv", 50, 899, 17),
        ("procedures/egoems.csv", 139, 2582, 66),
        ("procedures/ccc19.csv", 20, 697, 29),
        ("procedures/sepsis.csv", 1050, 15214, 16),
        ("speech/sessions/truth.csv", 2, 43, 21),
        ("speech/egoems/keysteps.csv", 4, 83, 13),
        ("imports/boris/events_tabular.csv", 1, 4, 1),
        ("imports/boris/aggregated_events.tsv", 1, 18, 2),
    ],
)
def test_published_logs_are_read_whole(name, sessions, steps, labels):
    read = actions(shared_data(name))
    everything = [action for session in read for action in session]
    assert (len(read), len(everything), len(set(everything))) == (sessions, steps, labels)


@pytest.mark.parametrize(
    ("original", "converted"),
    [("ccc19_original.csv", "ccc19.csv"), ("SEPSIS.xes.gz", "sepsis.csv")],
)
def test_an_original_log_equals_its_independent_conversion(original, converted):
    folder = shared_data("procedures")
    assert read_traces(folder / original) == read_traces(folder / converted)
