import pytest

from forecue.errors import FileError
from forecue.formats.logs import Columns, read_traces
from forecue.formats.recordings import read_recording
from forecue.procedure.traces import Step, Trace


def event(name, clock=None, transition="complete", more=""):
    stamp = f'<date key="time:timestamp" value="2024-10-27T{clock}"/>' if clock else ""
    return (
        f'<event><string key="concept:name" value="{name}"/>{stamp}{more}'
        f'<string key="lifecycle:transition" value="{transition}"/></event>\n'
    )


def log(*traces):
    body = "".join(
        f'<trace><string key="concept:name" value="{name}"/>\n{"".join(events)}</trace>'
        for name, *events in traces
    )
    defaults = '<global scope="event"><string key="concept:name" value="__INVALID__"/></global>'
    return f'<log xmlns="http://www.xes-standard.org/">{defaults}\n{body}</log>'


def test_start_and_complete_are_one_step_and_scheduling_is_none(saved):
    events = [
        event("pads", "02:59:00+02:00", "start"),
        event("shock", "02:59:10+02:00", "schedule"),
        event("pads", "02:59:30+02:00", "COMPLETE"),
        event("shock", "02:01:00+01:00"),
    ]
    path = saved(log(("NA", *events), ("empty",)), "a.xes.gz")
    assert read_traces(path) == [Trace("NA", (Step("pads", 0, 30), Step("shock", 120)))]
    assert [(e.concept, e.time_s) for e in read_recording(path)] == [("pads", 0), ("shock", 120)]


def test_a_nested_attribute_does_not_rename_its_event(saved):
    nested = '<string key="drug" value="x"><string key="concept:name" value="inner"/></string>'
    path = saved(log(("a", event("outer", more=nested))), "a.xes")
    assert read_traces(path)[0].steps == (Step("outer", 0),)
    assert read_traces(path, Columns(action="drug"))[0].steps == (Step("x", 0),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (log(("a", event("x")))[:-20], "line 3: the file is cut off"),
        (log(), "there are no events"),
        (log(("a", event("x", "10:00"), event("y"))), "line 4: there is no 'time:timestamp'"),
        (log(("a", event("x", "noon"))), "line 3: '2024-10-27Tnoon' is not a date"),
        (log(("a", event("x")), ("a", event("y"))), "line 4: two traces are named 'a'"),
        ("<html></html>", "the document is a 'html'"),
        ('<!DOCTYPE log [<!ENTITY a "b">]><log>&a;</log>', "declares entities"),
        ('<?xml version="1.0" encoding="nothing"?><log/>', "export it again as UTF-8"),
        ("<log>" + "<list>" * 100, "nested over 64 deep"),
        ('<log><string value="' + "x" * 6_000_000, "4 MB for one element"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_broken_log_says_where_and_why(saved, text, cause):
    with pytest.raises(FileError, match=cause):
        read_traces(saved(text, "a.xes"))
