from forecue.api.starting import request_start
from forecue.procedure.events import Options


def test_an_option_that_is_not_given_stays_as_it_was():
    start = request_start("anaphylaxis", usual=Options(mode="exam", k=3), k=1, mode=None)
    assert start.options == Options(mode="exam", k=1)


def test_a_name_may_hold_the_spaces_and_joiners_that_rosters_have():
    names = "Bo\N{NO-BREAK SPACE}Quince", "A\N{ZERO WIDTH NON-JOINER}B"
    assert request_start("anaphylaxis", learners=names).attendance.learners == names
