import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forecue.errors import FileError, ForecueError
from forecue.formats.exports import write_traces
from forecue.formats.logs import read_traces
from forecue.formats.recordings import Columns, read_recording
from forecue.procedure.traces import Step, Trace
from forecue.tables.files import tidy
from forecue.tables.writing import write_table

reusing_tmp_path = settings(
    max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
AWKWARD = ["=1+1", "'=x", "-", "NA", "total", "a --> b", "<v x>&amp;", '",;', "NOTE", "```", "7"]
names = st.sampled_from(AWKWARD) | st.text("ab \xe9\u65e5<>&\"',;|=@\\{}", min_size=1).map(
    tidy
).filter(bool)
milliseconds = st.integers(0, 10**8)


@st.composite
def steps(draw, lengths):
    rows = draw(st.lists(st.tuples(names, milliseconds, lengths), min_size=1, max_size=5))
    return tuple(
        Step(action, start / 1000, None if length is None else (start + length) / 1000)
        for action, start, length in sorted(rows, key=lambda row: row[1])
    )


traces = st.builds(
    Trace, names, steps(st.none() | milliseconds), st.none() | names, st.none() | names
)


@pytest.mark.parametrize("name", ["out.csv", "out.xes", "out.xes.gz"])
@reusing_tmp_path
@given(written=st.lists(traces, min_size=1, max_size=3, unique_by=lambda trace: trace.session))
def test_exported_traces_read_back_the_same(tmp_path, name, written):
    write_traces(written, tmp_path / name)
    assert read_traces(tmp_path / name) == written


@reusing_tmp_path
@given(written=steps(st.integers(1, 10**6)))
def test_exported_subtitles_read_back_the_same(tmp_path, written):
    write_traces([Trace("drill", written)], tmp_path / "drill.vtt")
    assert read_traces(tmp_path / "drill.vtt") == [Trace("drill", written)]


def test_a_step_without_an_end_is_shown_for_two_seconds():
    stream = io.StringIO()
    write_traces([Trace("a", (Step("<b>\n\nshock\x01\uffff", 3659.9996),))], stream, "vtt")
    assert stream.getvalue().endswith("\n\n01:01:00.000 --> 01:01:02.000\n&lt;b&gt; shock\ufffd\n")


def test_exported_subtitles_replay_as_actions_unless_speech_is_asked_for(tmp_path):
    path = tmp_path / "drill.vtt"
    write_traces([Trace("drill", (Step("shock", 5),))], path)
    assert [event.concept for event in read_recording(path)] == ["shock"]
    assert [event.text for event in read_recording(path, Columns(kind="speech"))] == ["shock"]


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    stream = io.StringIO()
    write_table(stream, ["=a", "b"], [["@x", -1.5], ["\t+1", None], ["x\r=1", "-1"]])
    assert stream.getvalue() == "'=a,b\n'@x,-1.5\n'\t+1,\n\"x\n=1\",'-1\n"


def test_a_failed_export_leaves_the_earlier_file_alone(saved, tmp_path):
    def rows():
        yield ["new"]
        raise KeyboardInterrupt

    path = saved("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(path, ["a"], rows())
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize("name", ["missing/out.csv", "."])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name):
    with pytest.raises(FileError, match="cannot be written"):
        write_table(tmp_path / name, ["a"], [])


@pytest.mark.parametrize(("name", "cause"), [("a.vtt", "one session, not 2"), ("a.pdf", "ends in")])
def test_a_format_that_cannot_hold_the_traces_is_refused(tmp_path, name, cause):
    with pytest.raises(ForecueError, match=cause):
        write_traces([Trace("a", ()), Trace("b", ())], tmp_path / name)
