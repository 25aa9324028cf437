"""Prepares to listen for a pack's concepts on another thread, since a large one takes a second."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import lru_cache

from forecue.engine.fitting import ModelPendingError
from forecue.procedure.scenario import Scenario
from forecue.understanding.conversation import Understanding, understanding_for

PATIENCE_S = 0.02  # enough to find one that is prepared already

_threads = ThreadPoolExecutor(4, "packs")  # several, so that a small pack overtakes a large one


@lru_cache(maxsize=32)
def _prepared(scenario: Scenario) -> Future[Understanding]:
    return _threads.submit(understanding_for, scenario)


def prepare_in_background(scenario: Scenario) -> None:
    """Raise ``ModelPendingError`` until ``understanding_for`` would return at once."""
    if wait([_prepared(scenario)], PATIENCE_S).not_done:
        raise ModelPendingError
