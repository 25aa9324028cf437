from datetime import UTC, datetime, timedelta

import pytest

from forecue.procedure.events import AdvisoryClosed, AdvisoryIssued, SessionEnded
from forecue.streams import Output
from forecue.streams.ordering import GAP_S, Ordering
from forecue.streams.outputs import STALE_AFTER, mark_stale

ISSUED = AdvisoryIssued(time_s=1, concept="shock", kind="due", source="model", text="Now", why="")
CLOSED = AdvisoryClosed(time_s=2, concept="shock", kind="due", outcome="met")


def output(number, event=ISSUED, session="a", **fields):
    usual = {"id": f"{session}/{number}", "mode": "coach", "at": datetime.now(UTC)}
    return Output(session=session, number=number, event=event, **usual | fields)


def stale(*outputs):
    return [each.stale for each in mark_stale(outputs, datetime.now(UTC))]


def test_advice_is_stale_once_closed_and_current_when_issued_again():
    assert stale(output(0), output(1, CLOSED), output(2)) == [True, False, False]


def test_an_end_makes_only_its_own_session_s_advice_stale():
    ended = output(1, SessionEnded(time_s=3))
    assert stale(output(0), output(0, session="b"), ended) == [True, False, False]


def test_advice_from_long_ago_is_stale_though_nothing_closed_it():
    assert stale(output(0, at=datetime.now(UTC) - STALE_AFTER - timedelta(seconds=1))) == [True]


@pytest.mark.parametrize(
    ("fields", "team", "instructor"),
    [
        ({"mode": "coach"}, ISSUED, ISSUED),
        ({"mode": "silent"}, None, ISSUED),
        ({"mode": "exam"}, None, None),
        ({"stale": True}, None, None),
    ],
)
def test_who_may_see_advice(fields, team, instructor):
    each = output(0, **fields)
    assert (each.advice(), each.advice(instructor=True)) == (team, instructor)


def numbers_after(ordering, arrivals, now_s):
    for number in arrivals:
        ordering.add(output(number), now_s)
    return [each.number for each in ordering.take(now_s)]


def test_outputs_come_out_in_order_and_once():
    ordering = Ordering()
    assert numbers_after(ordering, [0, 2, 3, 2], 0) == [0]
    assert numbers_after(ordering, [1, 0, 3], GAP_S / 2) == [1, 2, 3]


def test_a_gap_delays_what_follows_it_but_loses_nothing():
    ordering = Ordering()
    assert numbers_after(ordering, [8, 7], 0) == []
    assert numbers_after(ordering, [], GAP_S) == [7, 8]
    assert numbers_after(ordering, [9, 6, 7], GAP_S) == [6, 9]
