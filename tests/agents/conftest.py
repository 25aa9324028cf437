from tests.agents.turns import engine, intake  # noqa: F401
from tests.agents.workers import port, start_worker, worker  # noqa: F401
from tests.store.databases import log, url  # noqa: F401
from tests.streams.broker import cluster  # noqa: F401
