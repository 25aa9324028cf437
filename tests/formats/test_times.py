import pytest

from forecue.errors import FileError, ForecueError
from forecue.formats.logs import Columns, read_traces

LONDON = {"time_zone": "Europe/London"}


@pytest.fixture
def starts(saved):
    """Read one session's times, and return them in the order of the rows."""

    def read(cells, heading="start", separator="\t", **choices):
        rows = [f"{at}{separator}{cell}" for at, cell in enumerate(cells)]
        path = saved("\n".join([f"action{separator}{heading}", *rows]))
        [trace] = read_traces(path, Columns(**choices))
        return [step.start_s for step in sorted(trace.steps, key=lambda step: step.action)]

    return read


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["3.300", "1e2", "\uff11\uff12\uff10", "2.5 min"], [3.3, 100, 120, 150]),
        (["1,5", "1,234"], [1.5, 1.234]),
        (["1.5", "1,234"], [1.5, 1234]),
        (["0:05", "1:15.5", "75:00", "1:20:00"], [5, 75.5, 4500, 4800]),
        (["00:00:05", "01:01:15,250"], [5, 3675.25]),
        (["14:00:10", "14:01:25", "14:00:00"], [10, 85, 0]),
        (["23:59:30", "00:00:45"], [0, 75]),
        (["00:00:45", "23:59:30"], [75, 0]),
        (["11:59 am", "12:01 PM", "1:00:30 p.m."], [0, 120, 3690]),
        (["1700000000", "1700000075.5"], [0, 75.5]),
        (["1700000000000", "1700000075500"], [0, 75.5]),
        (["2024-01-31T23:59:30", "2024-02-01 00:00:45"], [0, 75]),
        (["2024/01/31 23:59:30", "2024/2/1 0:00:45"], [0, 75]),
        (["31/01/2024 23:59:30", "01/02/2024 00:00:45"], [0, 75]),
        (["1/31/24 11:59:30 PM", "2/1/24 12:00:45 AM"], [0, 75]),
        (["31.01.2024 23:59", "01.02.2024 00:01"], [0, 120]),
        (["31 Jan 2024 23:59:30", "Thu, February 1st, 2024, 00:00:45"], [0, 75]),
        (["01/02/2024 10:00:00", "01/02/2024 10:01:15"], [0, 75]),
        (["2024-03-31T00:59:30Z", "2024-03-31T02:00:45+01:00"], [0, 75]),
        (["31 Mar 2024 00:59:30 UTC", "30 Mar 2024 20:00:45 -0500"], [0, 75]),
    ],
)
def test_times_become_seconds_of_the_session(starts, cells, seconds):
    assert starts(cells) == seconds


@pytest.mark.parametrize(
    ("heading", "cell", "seconds"),
    [("start_ms", "1500", 1.5), ("Time in minutes", "1.5", 90), ("Time (mm:ss)", "14:05", 845)],
)
def test_a_columns_name_gives_its_unit(starts, heading, cell, seconds):
    assert starts([cell], heading) == [seconds]


@pytest.mark.parametrize(
    ("cells", "choice", "seconds"),
    [
        (["01/02/2024 23:59", "02/02/2024 00:01"], {"date_order": "dmy"}, [0, 120]),
        (["01/02/2024 23:59", "01/03/2024 00:01"], {"date_order": "mdy"}, [0, 120]),
        (["1,234", "2,500"], {"decimal": "comma"}, [1.234, 2.5]),
        (["1,234", "2,500"], {"decimal": "point"}, [1234, 2500]),
        (["14:02", "14:05"], {"time_format": "hh:mm"}, [0, 180]),
        (["14:02", "14:05"], {"time_format": "mm:ss"}, [842, 845]),
        (["00:30:00", "04:15:00"], {"time_format": "mm:ss"}, [30, 255]),
        (["45293.4166782407", "45293.416724537"], {"time_format": "days"}, [0, 4]),
    ],
)
def test_an_ambiguous_time_names_the_option_that_settles_it(starts, cells, choice, seconds):
    [(option, value)] = choice.items()
    with pytest.raises(
        FileError, match=rf"line \d: '.*' could .*--{option} {value}".replace("_", "-")
    ):
        starts(cells)
    assert starts(cells, **choice) == seconds


def test_a_point_between_semicolons_is_read_by_the_files_other_numbers(starts):
    assert starts(["0.570", "1.234"], separator=";") == [0.57, 1.234]
    assert starts(["0,5", "1.234"], separator=";") == [0.5, 1234]
    with pytest.raises(FileError, match=r"line 3: '1.234' could be 1.234 or 1234"):
        starts(["5", "1.234"], separator=";")


def test_a_time_zone_accounts_for_the_clocks_changing(starts):
    assert starts(["2024-03-31 00:59:00", "2024-03-31 02:01:00"], **LONDON) == [0, 120]
    autumn = ["2024-10-27 01:59:00", "2024-10-27 01:01:00", "2024-10-27 01:02:00"]
    assert starts(autumn, **LONDON) == [0, 120, 180]


@pytest.mark.parametrize(
    ("cells", "choices", "cause"),
    [
        (["1", "nan"], {}, "'nan' is not a time"),
        (["1", "1e999"], {}, "'1e999' is not a time"),
        (["1", "1e300"], {}, "too large"),
        (["1", "1_0"], {}, "'1_0' is not a time"),
        (["1", ""], {"separator": ","}, "the row has no time"),
        (["0:05", "90"], {}, "'90' is not a time in the style of the first"),
        (["12:59:00", "1:01:00"], {}, "Add am or pm"),
        (["2024-01-31 10:00Z", "2024-01-31 10:05"], {}, "some have none.*--time-zone"),
        (["2024-03-31 00:59", "2024-03-31 01:30"], LONDON, "never happened in Europe/London"),
        (["1/2/2024", "31/1/2024"], {"date_order": "mdy"}, "not a date in the order mdy"),
        (["1/31/2024", "2/30/2024"], {}, "'2/30/2024' is not a time"),
    ],
)
def test_a_wrong_time_is_named_by_its_line(starts, cells, choices, cause):
    with pytest.raises(FileError, match=f"line 3: .*{cause}"):
        starts(cells, **choices)


def test_an_unknown_time_zone_is_refused(starts):
    with pytest.raises(ForecueError, match="'Atlantis' is not a time zone"):
        starts(["2024-01-31 10:00"], time_zone="Atlantis")


@pytest.mark.parametrize(
    "text",
    [
        "action,start,end\npads,23:59:00,00:00:30\nshock,00:01:00,\n",
        "action,date,start,end\npads,31/1/2024,23:59:00,00:00:30\nshock,1/2/2024,00:01:00,\n",
    ],
)
def test_a_step_may_end_after_midnight(saved, text):
    [trace] = read_traces(saved(text))
    assert [(step.start_s, step.end_s) for step in trace.steps] == [(0, 90), (120, None)]


def test_each_session_has_its_own_clock(saved):
    rows = "case,action,time\na,x,09:00:10\nb,x,23:00:00\na,y,09:00:40\nb,y,23:00:05\n"
    traces = read_traces(saved(rows))
    assert [[step.start_s for step in trace.steps] for trace in traces] == [[0, 30], [0, 5]]
