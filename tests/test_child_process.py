import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from forecue.child_process import ChildFailedError, ChildProcess, ChildStoppedError
from forecue.errors import ForecueError
from forecue.models.risk.scoring import check_prevalence


@pytest.fixture
def child():
    with closing(ChildProcess(ROOM="théâtre")) as opened:
        yield opened


def test_calls_share_one_process_and_what_it_prints_is_no_answer(child):
    pid = child.call(os.getpid, timeout_s=60)
    assert child.call(os.write, 1, b"noise", timeout_s=60) == 5
    assert child.call(bytes.upper, b"a\r\n\x1a" * 10**6, timeout_s=60) == b"A\r\n\x1a" * 10**6
    assert child.call(os.getenv, "ROOM", timeout_s=60) == "théâtre"
    assert child.call(os.getpid, timeout_s=60) == pid != os.getpid()


def test_an_error_for_the_user_keeps_its_text_and_any_other_only_its_type(child):
    with pytest.raises(ForecueError, match="between 0 and 1"):
        child.call(check_prevalence, 2, timeout_s=60)
    with pytest.raises(ChildFailedError, match=r"^ValueError$"):
        child.call(int, "a patient's name", timeout_s=60)


@pytest.mark.parametrize(
    ("function", "argument", "limit_s"), [(os._exit, 0, 60), (time.sleep, 60, 0)]
)
def test_after_a_crash_or_a_hang_the_next_call_gets_a_new_process(
    child, function, argument, limit_s
):
    with pytest.raises(ChildStoppedError):
        child.call(function, argument, timeout_s=limit_s)
    assert child.call(abs, -1, timeout_s=60) == 1


def test_closing_ends_the_call_under_way_and_every_later_one(child):
    child.call(abs, -1, timeout_s=60)
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(child.call, time.sleep, 600, timeout_s=600)
        child.close()
        assert isinstance(waiting.exception(), ChildStoppedError)
    with pytest.raises(ChildStoppedError):
        child.call(abs, -1, timeout_s=60)
