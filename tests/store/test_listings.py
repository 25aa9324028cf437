from datetime import timedelta, timezone

import pytest

from forecue.procedure.events import Attendance, Options, SessionEnded
from forecue.store.listings import Search
from tests.store.test_log import NOON, run, started, write

FIVE_PAST = (NOON + timedelta(minutes=5)).astimezone(timezone(timedelta(hours=-7)))


def attended(*learners, room=None, **start):
    attendance = Attendance(learners=learners, room=room, consent=True)
    update = {"attendance": attendance, "options": Options(mode="exam")}
    return started(**start).model_copy(update=update)


def fill(log):
    write(log, "a", attended("Élève A", "Learner B", title="100% oxygen"), SessionEnded(time_s=9))
    write(log, "b", attended("learner  b", "Learner B", room="Ward 3", minute=5))
    write(log, "c", started("bradycardia", minute=10, title="1000 oxygen"))


def test_each_filter_finds_its_sessions(log):
    fill(log)
    expected = {
        Search(): "cba",
        Search(learner=" LEARNER b"): "ba",
        Search(learner="e\u0301le\u0300ve a"): "a",
        Search(learner="Learner"): "",
        Search(scenario="bradycardia"): "c",
        Search(since=FIVE_PAST): "cb",
        Search(before=FIVE_PAST): "a",
        Search(ended=False): "cb",
        Search(ended=True, learner="Learner B"): "a",
        Search(text="100%"): "a",
        Search(text="ÉLÈVE oxygen"): "a",
        Search(text="ward anaph"): "b",
        Search(text="_"): "",
        Search(text="\0'\udc80" + " x" * 5000, scenario="\0", learner="\0"): "",
    }
    found = {s: "".join(each.session for each in log.search(s).listings) for s in expected}
    assert found == expected


def test_a_search_takes_the_beginnings_of_words_with_or_without_their_accents(log):
    for session, name in {"a": "Ann Lee", "b": "Joanna Leeson", "c": "José Møller-Łuk"}.items():
        write(log, session, attended(name, "王小明" if session == "b" else "Rene"))
    wanted = {"Ann Lee": "a", "jose moller luk": "c", "René": "ac", "小明": "b", "(.*": ""}
    found = {text: log.search(Search(text=text)).listings for text in wanted}
    assert {text: "".join(sorted(e.session for e in own)) for text, own in found.items()} == wanted


def test_a_page_knows_how_many_there_are_in_all(log):
    fill(log)
    page = log.search(Search(), limit=1, offset=1)
    [listing] = page.listings
    assert (page.total, listing.session, listing.learners) == (3, "b", ("Learner B",))
    assert (listing.room, listing.mode, listing.consent) == ("Ward 3", "exam", True)


@pytest.mark.parametrize("lost", ["learners", "listings"])
def test_learners_are_known_once_each_and_are_rebuilt(log, lost):
    fill(log)
    listed = log.sessions()
    run(log, f"DELETE FROM {lost}")
    log.rebuild()
    assert (log.learners(), log.sessions()) == (["Learner B", "Élève A"], listed)
