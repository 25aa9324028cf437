"""A short run of what scripts/soak.py does at length."""

from tests.agents.drill import Drill
from tests.store.databases import shared_postgres
from tests.streams.broker import shared_broker


def test_nothing_is_lost_or_doubled_by_kills_rebalances_and_outages(cluster, tmp_path):
    with Drill(cluster, shared_broker(), shared_postgres(), tmp_path, seed=1) as drill:
        for step in ("written, not committed", "committed", "half published", "published"):
            drill.kill_at(step)
        drill.start_worker()
        drill.rebalance()
        drill.freeze()
        drill.crash_database()
        drill.restart_broker(kill=True)
        drill.check()
    assert drill.faults["duplicate delivery"]
    assert drill.faults["id used again"]
    assert drill.faults["malformed message"]
